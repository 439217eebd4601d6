import numpy as np

from matrixgames._runtime.splitmix import next_bits


def test_the_first_words_from_seed_zero():
    state, first = next_bits(np.uint64(0))
    assert (first, next_bits(np.uint64(state))[1]) == (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4)
