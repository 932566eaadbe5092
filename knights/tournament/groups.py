"""Which players can be given ratings on one scale."""

from collections.abc import Mapping


def score_groups(players: int, points: Mapping[tuple[int, int], int]) -> list[list[int]]:
    """Groups in which a chain of scored points leads from each player to each other.

    Between two groups, one won every game or they never met, so no finite difference fits. A group
    comes before those that it beat, and otherwise the better share of `points` comes first.
    """
    reach = [1 << player for player in range(players)]  # A bit for each who can be reached.
    won, played = [0] * players, [0] * players
    for (player, opponent), scored in points.items():
        reach[player] |= bool(scored) << opponent
        won[player] += scored
        played[player] += scored
        played[opponent] += scored
    for between in range(players):
        for player in range(players):
            if reach[player] >> between & 1:
                reach[player] |= reach[between]
    groups: dict[int, list[int]] = {}
    for player, reached in enumerate(reach):
        groups.setdefault(reached, []).append(player)

    def share(group: list[int]) -> float:
        games = sum(played[player] for player in group)
        return sum(won[player] for player in group) / games if games else -1.0

    waiting = sorted(groups, key=lambda reached: -share(groups[reached]))
    ranked = []
    while waiting:
        beaten = 0
        for reached in waiting:
            beaten |= reached & ~sum(1 << player for player in groups[reached])
        best = next(each for each in waiting if not beaten >> groups[each][0] & 1)
        waiting.remove(best)
        ranked.append(groups[best])
    return ranked
