"""The site's speeds and clocks, and our wishes as its forms."""

import re
from dataclasses import replace

import chess

from knights.game.variant import STANDARD, VARIANTS, Variant
from knights.text.errors import UsageError
from knights.text.language import _
from protocols.lichess import wire
from protocols.online.lobby import OnlineTerms, Wish

SPEEDS = ("ultraBullet", "bullet", "blitz", "rapid", "classical", "correspondence")
BOT_SPEEDS = SPEEDS[1:]
WEBSITE_SPEEDS = SPEEDS[:2]  # A person can play these nowhere else.
DAYS = (1, 2, 3, 5, 7, 10, 14)
AI_LEVELS = 8
FROM_POSITION = "fromPosition"
COLORS = {"white": chess.WHITE, "black": chess.BLACK}
SHARED_VARIANTS = tuple(variant for variant in VARIANTS if variant.lichess)
USER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{1,29}")

_BULLET, _BLITZ, _RAPID = 30, 180, 480  # Seconds: the base and 40 increments.
_MOST_MINUTES = 180
_SHORT_LIMITS = (0, 15, 30, 45, 90)


def variant_for(key: str) -> Variant | None:
    known = {variant.lichess: variant for variant in SHARED_VARIANTS}
    return STANDARD if key == FROM_POSITION else known.get(key)


def speed_named(name: str) -> str:
    for speed in BOT_SPEEDS:
        if speed.lower() == name.strip().lower():
            return speed
    words = _("Lichess has no speed {name} for bots; it has {known}")
    raise UsageError(words.format(name=repr(name[:40]), known=", ".join(BOT_SPEEDS)))


def challenge_terms(challenge: wire.ChallengeData) -> OnlineTerms:
    clock, key = challenge.time_control, challenge.variant.key
    variant = variant_for(key)
    return OnlineTerms(
        clock.limit / 60,
        clock.increment,
        challenge.rated,
        variant,
        challenge.speed if variant else key,
        clock.days_per_turn,
        from_position=key == FROM_POSITION,
    )


def game_terms(full: wire.GameFull, variant: Variant) -> OnlineTerms:
    clock = full.clock or wire.GameClock(0, 0)
    return OnlineTerms(
        clock.initial / 60_000,
        clock.increment // 1000,
        full.rated,
        variant,
        full.speed,
        full.days_per_turn or 0,
        from_position=full.variant.key == FROM_POSITION,
    )


def wished_terms(wish: Wish) -> OnlineTerms:
    wish = replace(wish, minutes=0, increment=0) if wish.days else wish
    speed = "rapid" if _length(wish) < 1500 else "classical"
    speed = "correspondence" if wish.days else speed
    return OnlineTerms(wish.minutes, wish.increment, wish.rated, wish.variant, speed, wish.days)


def seek_form(wish: Wish) -> dict[str, str]:
    """Raises `UsageError` with the reason where the Board API allows no such seek."""
    if wish.days and wish.color is not None:
        raise UsageError(_("Lichess gives out the colours by lot after a correspondence seek"))
    if wish.days:
        return _common(wish) | _days(wish)
    if not _length(wish):
        raise UsageError(_("a seek on Lichess needs a clock, or days for each move"))
    if _length(wish) < _RAPID:
        raise UsageError(
            _(
                "Lichess lets other programs seek only rapid and slower games, such as 8+0 or "
                "5+5. For blitz, challenge a player or the computer."
            )
        )
    _check_clock(wish, most_increment=180)
    return _common(wish) | {"time": f"{wish.minutes:g}", "increment": str(wish.increment)}


def challenge_form(wish: Wish, bot: bool) -> dict[str, str]:
    """For a player or the site's AI. Raises `UsageError`, as `seek_form` does."""
    if wish.days:
        return _common(wish) | _days(wish)
    if not _length(wish):
        return _common(wish)
    if _length(wish) < _BLITZ and not bot:
        raise UsageError(
            _("Lichess allows no bullet in other programs. The fastest clocks are 3+0 and 2+2.")
        )
    if _length(wish) < _BULLET:
        raise UsageError(_("Lichess lets no bot play ultraBullet"))
    _check_clock(wish, most_increment=60)
    limit = round(wish.minutes * 60)
    if limit % 60 and limit not in _SHORT_LIMITS:
        raise UsageError(_("Lichess takes whole minutes, or 15, 30, 45 or 90 seconds"))
    return _common(wish) | {"clock.limit": str(limit), "clock.increment": str(wish.increment)}


def _length(wish: Wish) -> float:
    return wish.minutes * 60 + 40 * wish.increment


def _check_clock(wish: Wish, most_increment: int) -> None:
    if wish.minutes > _MOST_MINUTES or wish.increment > most_increment:
        words = _("Lichess takes at most {minutes} minutes and {seconds} seconds of increment here")
        raise UsageError(words.format(minutes=_MOST_MINUTES, seconds=most_increment))


def _days(wish: Wish) -> dict[str, str]:
    if wish.days not in DAYS:
        words = _("Lichess takes these numbers of days for a move: {days}")
        raise UsageError(words.format(days=", ".join(map(str, DAYS))))
    return {"days": str(wish.days)}


def _common(wish: Wish) -> dict[str, str]:
    color = "random" if wish.color is None else chess.COLOR_NAMES[wish.color]
    return {"rated": str(wish.rated).lower(), "variant": wish.variant.lichess, "color": color}
