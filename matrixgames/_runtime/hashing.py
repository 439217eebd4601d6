"""Hashing 64-bit words, for tables that compare whole keys. No stored file depends on it."""

from matrixgames._runtime.jit import kernel

_MIXER = 0x2545F4914F6CDD1D


@kernel(inline="always")
def mix_in(hashed: int, word: int) -> int:
    """The hash of some words and one more. That of no words is 0."""
    product = (hashed ^ word) * _MIXER
    return product ^ ((product >> 32) & 0xFFFFFFFF)


@kernel(inline="always")
def spread(hashed: int, bits: int) -> int:
    """A place below `2**bits`, which every bit of the hash has a say in."""
    return ((hashed * _MIXER) >> (64 - bits)) & ((1 << bits) - 1)
