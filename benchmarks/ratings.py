"""How often the 95% intervals of a joint fit hold the true ratings, on uneven schedules.

python -m benchmarks.ratings
"""

import random
from collections import Counter
from itertools import combinations, product

from knights.tournament.estimates import Evidence
from knights.tournament.ratings import fit_ratings

ADVANTAGE = 35


def schedule(kind, players, chance):
    """How many results each two players have."""
    if kind == "random":
        chain = {(player, player + 1): 10 for player in range(players - 1)}
        pairs = combinations(range(players), 2)
        return chain | {
            pair: chance.choice([4, 20, 100]) for pair in pairs if chance.random() < 0.3
        }
    if kind == "gauntlet":
        return {(0, player): chance.choice([20, 50, 200]) for player in range(1, players)}
    return {(player, player + 1): chance.choice([20, 50, 200]) for player in range(players - 1)}


def white_halves(lead, draws, luck):
    """`draws` is the share of the possible draws that happen, and `luck` lies between 0 and 1."""
    score = 1 / (1 + 10 ** (-(lead + ADVANTAGE) / 400))
    drawn = draws * 2 * min(score, 1 - score)
    return 2 if luck < score - drawn / 2 else 1 if luck < score + drawn / 2 else 0


def tournament(truth, kind, draws, paired, chance):
    evidence = Counter()
    for (one, other), results in schedule(kind, len(truth), chance).items():
        for _ in range(results):
            white, black = chance.sample([one, other], 2)
            lead, luck = truth[white] - truth[black], chance.random()
            halves = [white_halves(lead, draws, luck)]
            if paired:  # An opening often decides both of its games.
                again = luck if chance.random() < 0.5 else chance.random()
                halves.append(white_halves(-lead, draws, again))
            evidence[Evidence(white, black, *halves)] += 1
    return evidence


def coverage(kind, draws, paired, tournaments, seed=1, players=8):
    """Of the ratings, and of White's advantage."""
    chance, held, advantages = random.Random(seed), [], []
    for _ in range(tournaments):
        truth = [chance.gauss(0, 100) for _ in range(players)]
        fit = fit_ratings(players, tournament(truth, kind, draws, paired, chance))
        rated = [each for each in range(players) if fit.groups[each] == 1 and fit.players[each].elo]
        mean = sum(truth[each] for each in rated) / len(rated)
        held += [fit.players[i].low <= truth[i] - mean <= fit.players[i].high for i in rated]
        advantages.append(fit.white_advantage.low <= ADVANTAGE <= fit.white_advantage.high)
    return sum(held) / len(held), sum(advantages) / tournaments


def main():
    for kind, draws, paired in product(("random", "gauntlet", "chain"), (0, 0.5, 0.9), (0, 1)):
        ratings, advantage = coverage(kind, draws, paired, tournaments=1000)
        games = "pairs" if paired else "single games"
        print(
            f"{kind:9} draws {draws:3} {games:13} {ratings:.1%}  White's advantage {advantage:.1%}"
        )


if __name__ == "__main__":
    main()
