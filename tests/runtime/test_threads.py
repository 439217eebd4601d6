import threading
from functools import partial

import pytest

from matrixgames._runtime.threads import run_jobs, run_threads
from matrixgames._runtime.ticks import Throttle


def interrupt(*_):
    raise KeyboardInterrupt


def test_jobs_answer_in_order():
    assert run_jobs([partial(pow, n, 2) for n in range(50)], 3, bool) == [n * n for n in range(50)]
    assert run_jobs([], 3, interrupt) == []


def test_an_interruption_leaves_the_other_jobs_undone():
    done = []
    with pytest.raises(KeyboardInterrupt):
        run_jobs([partial(done.append, n) for n in range(50)], 1, interrupt)
    assert done == [0]


@pytest.mark.parametrize(("other", "tick"), [(int, interrupt), (interrupt, int)])
def test_any_exception_stops_every_thread(other, tick):
    stop, before = threading.Event(), threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        run_threads([partial(stop.wait, 60), other], tick, stop.set)
    assert stop.is_set() and threading.active_count() <= before


def test_a_throttle_skips_what_comes_too_soon():
    heard = []
    for throttle in Throttle(60), Throttle(60, at_once=True), Throttle(0):
        for word in "ab":
            throttle(heard.append, word)
    assert heard == ["a", "a", "b"]
