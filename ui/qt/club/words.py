"""A tournament's records as sentences."""

from knights.game.timecontrol import MINUTES, TimeControl
from knights.game.variant import STANDARD, find_variant
from knights.lobby.news import ApplicantNews, PairingNews, RatingNews, TournamentNews
from knights.tournament.tournament import VOID, Phase, System
from protocols.fics.club import ClubMirror
from ui.qt.translation import tr

SCORES = {"1-0": "1–0", "1/2-1/2": "½–½", "0-1": "0–1", "0-0": "0–0"}


def system_titles() -> dict[System, str]:
    return {System.SWISS: tr("Swiss"), System.ROUND_ROBIN: tr("Round robin")}


def points_in_words(points: float) -> str:
    return f"{int(points) or ''}½" if points % 1 == 0.5 else f"{points:g}"


def score_in_words(pairing: PairingNews) -> str:
    if pairing.score == VOID:
        return tr("void")
    return tr("bye") if pairing.black is None else SCORES.get(pairing.score or "", "")


def summary(event: TournamentNews) -> str:
    stage = {
        Phase.OPEN: tr("Open for entries"),
        Phase.RUNNING: tr("Round {round} of {rounds}").format(
            round=event.round, rounds=event.rounds
        ),
        Phase.FINISHED: tr("Finished"),
    }[event.stage]
    parts = [stage, system_titles()[event.system], str(TimeControl.parse(event.clock, MINUTES))]
    if (variant := find_variant(event.variant)) is not STANDARD:
        parts.append(tr(variant.title) if variant else event.variant)
    return " · ".join([*parts, tr("Rated") if event.rated else tr("Casual")])


def what_next(club: ClubMirror, event: TournamentNews) -> str:
    """For the user. Empty where they have no part in it."""
    own = club.own_standing(event.name)
    if event.paused:
        return tr("The director has paused all clocks.")
    if any(each.handle == club.handle for each in club.all(ApplicantNews, event.name)):
        return tr("You have asked the director to let you in.")
    if not own or own.withdrawn:
        return ""
    if event.stage is Phase.OPEN:
        return tr("You are in. Your first game opens by itself when the tournament starts.")
    if event.stage is Phase.FINISHED:
        words = tr("The tournament is over. Your place: {place}. Points: {points}.")
        return words.format(place=own.place, points=points_in_words(own.points))
    unfinished = [each for each in club.pairings(event.name) if each.score is None]
    for pairing in unfinished:
        if pairing.black and club.handle in (pairing.white, pairing.black):
            if club.handle == pairing.white:
                words, other = tr("Round {round}: you have White against {name}."), pairing.black
            else:
                words, other = tr("Round {round}: you have Black against {name}."), pairing.white
            return words.format(round=pairing.round, name=club.name_of(other))
    if event.round >= event.rounds:
        words = tr("You have played your last game. Games still on: {count}.")
    elif event.held:
        words = tr("Next: round {round}, when the director starts it. Games still on: {count}.")
    elif unfinished:
        words = tr("Next: round {round}, when this one is over. Games still on: {count}.")
    else:
        words = tr("Round {round} starts in a moment.")
    return words.format(round=event.round + 1, count=len(unfinished))


def rating_in_words(change: RatingNews) -> str:
    difference = f"{change.after - change.before:+}".replace("-", "−")
    return tr("Your rating: {rating} ({change})").format(rating=change.after, change=difference)
