from threading import Event

import pytest

from matrixgames.lp._waiting import wait_for


def test_an_interruption_cancels_the_work():
    cancelled = Event()

    def interrupt(message):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wait_for(lambda: cancelled.wait(60), interrupt, "working", cancelled.set)
    assert cancelled.is_set()


def test_an_error_in_the_work_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        wait_for(lambda: 1 / 0, print, "working")
