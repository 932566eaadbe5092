"""Asks the site which games of the account are in progress."""

from protocols.lichess import wire
from protocols.lichess.link import LichessLink

MOST_LISTED = 50  # By the site.
_THE_REST = "ongoing=true&finished=false&moves=false&lastFen=true"


async def most_urgent(link: LichessLink) -> list[wire.GameSummary]:
    body = await link.web.call("GET", "playing", f"/api/account/playing?nb={MOST_LISTED}")
    return wire.read(body, wire.NowPlaying).now_playing


async def all_ongoing(link: LichessLink) -> list[wire.GameSummary]:
    """From the export, which has no limit. It may be a few moves behind."""
    path = f"/api/games/user/{link.profile.id}?{_THE_REST}"
    async with link.web.stream("GET", "export", path, quiet=True) as lines:
        games = [wire.read(line, wire.ExportedGame) async for line in lines if line]
    return [_summary(game, link.profile.id) for game in games if game.status in wire.LIVE]


def _summary(game: wire.ExportedGame, own_id: str) -> wire.GameSummary:
    white, black = (game.players.get(side, wire.ExportedPlayer()) for side in ("white", "black"))
    color, other = ("white", black) if white.user and white.user.id == own_id else ("black", white)
    name = other.user.name if other.user else None
    opponent = wire.LichessUser(name=name, rating=other.rating, ai_level=other.ai_level)
    variant, our_turn = wire.Keyed(game.variant), game.last_fen.split()[1:2] == [color[0]]
    return wire.GameSummary(game.id, color, game.last_fen, our_turn, opponent, variant, game.speed)
