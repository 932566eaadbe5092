"""Results of a match, without playing it."""

from knights.game.result import Result
from knights.match.fixture import Played, ScheduledGame
from knights.match.stats.sample import Sample
from knights.match.stats.tally import Tally


def played(number, white, black, score, ending=None, pair=None, digest=None, overrun=0.0):
    end = ending and Result(ending, {"1-0": True, "0-1": False}.get(score), overrun=overrun)
    fixture = ScheduledGame(number, 1, white, black, pair=pair)
    return Played(fixture, score, end, 40, number if digest is None else digest)


def pair_of(number, first, second, digests=(None, None)):
    return [
        played(number, 0, 1, first, pair=number, digest=digests[0]),
        played(number + 1, 1, 0, second, pair=number, digest=digests[1]),
    ]


def tally_of(*games, names=("a", "b")):
    tally = Tally(names)
    for game in games:
        tally.add(game)
    return tally


def sample_of(counts):
    return Sample(singles=list(counts)) if len(counts) == 3 else Sample(pairs=list(counts))
