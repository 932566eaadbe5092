"""fastchess's random numbers. Workers share out a book by shuffling it with one `-srand`."""

from collections.abc import Iterator

_SIZE = 312


def twister64(seed: int) -> Iterator[int]:
    """MT19937-64."""
    state = [seed]
    for index in range(1, _SIZE):
        state.append((6364136223846793005 * (state[-1] ^ state[-1] >> 62) + index) % 2**64)
    while True:
        for index in range(_SIZE):
            joined = state[index] & 0xFFFFFFFF80000000 | state[(index + 1) % _SIZE] & 0x7FFFFFFF
            twisted = joined >> 1 ^ (joined & 1) * 0xB5026F5AA96619E9
            state[index] = state[(index + 156) % _SIZE] ^ twisted
        for word in state:
            word ^= word >> 29 & 0x5555555555555555
            word ^= word << 17 & 0x71D67FFFEDA60000
            word ^= word << 37 & 0xFFF7EEE000000000
            yield word ^ word >> 43
