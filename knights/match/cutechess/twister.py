"""cutechess-cli's random numbers, so that `-srand` shuffles a book the same way here."""

from collections.abc import Iterator

_SIZE = 624


def twister(seed: int) -> Iterator[int]:
    """MT19937, except that it joins a word's lowest bit, not its highest, to the next word."""
    state = [seed]
    for index in range(1, _SIZE):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + index) % 2**32)
    while True:
        for index in range(_SIZE):
            joined = (state[index] & 1) + (state[(index + 1) % _SIZE] & 0x7FFFFFFF)
            state[index] = state[(index + 397) % _SIZE] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
        for word in state:
            word ^= word >> 11
            word ^= word << 7 & 0x9D2C5680
            word ^= word << 15 & 0xEFC60000
            yield word ^ word >> 18
