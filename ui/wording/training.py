"""What training says, in the window and in the terminal."""

from collections.abc import Sequence
from datetime import datetime

import chess

from knights.game.variant import STANDARD, variant_of
from knights.library.training.exercise import Attempt, Feedback
from knights.library.training.reading import DeckImport
from knights.library.training.repertoire import Departure
from knights.store.training import Deck, DeckKind
from knights.text.language import N_, _, ngettext
from ui.wording.moves import shown_move

_FEEDBACK = {
    Feedback.GO_ON: N_("Right. Keep going."),
    Feedback.SOLVED: N_("Right."),
    Feedback.AS_GOOD: N_("Right: the engine finds that as good."),
    Feedback.WRONG: N_("There is a better move. Try again."),
    Feedback.AS_BEFORE: N_("That is the move to avoid. Try again."),
}


def deck_title(deck: Deck) -> str:
    if deck.kind is DeckKind.MISTAKES:
        return _("My mistakes")
    if deck.kind is DeckKind.PUZZLES:
        return deck.name
    return (_("{name}, as White") if deck.white else _("{name}, as Black")).format(name=deck.name)


def deck_counts(due: int, new: int) -> str:
    return _("{due:,} due, {new:,} new").format(due=due, new=new)


def to_move(attempt: Attempt) -> str:
    words = _("White to move") if attempt.color else _("Black to move")
    variant = variant_of(attempt.board)
    return words if variant is STANDARD else f"{words} · {_(variant.title)}"


def question(attempt: Attempt) -> str:
    if attempt.kind is DeckKind.REPERTOIRE:
        return _("Play the move of your repertoire.")
    if attempt.kind is DeckKind.MISTAKES and attempt.avoid:
        played = line_in_words(attempt.board, attempt.avoid[:1])
        return _("{move} was played. Find a better move.").format(move=played)
    return _("Find the best move.")


def feedback_in_words(attempt: Attempt, feedback: Feedback) -> str:
    if feedback is Feedback.WRONG and attempt.kind is DeckKind.REPERTOIRE:
        return _("That is not in your repertoire. Try again.")
    return _(_FEEDBACK[feedback])


def solution_in_words(board: chess.Board, line: Sequence[chess.Move]) -> str:
    return _("The solution: {moves}").format(moves=line_in_words(board, line))


def line_in_words(board: chess.Board, line: Sequence[chess.Move]) -> str:
    return shown_move(board.variation_san(line))


def nothing_due(next_due: datetime | None) -> str:
    if next_due is None:
        return _(
            "There is nothing to train yet. Review your games, or import puzzles or a repertoire."
        )
    when = f"{next_due:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return _("Done for now. The next exercise is due at {when}.").format(when=when)


def unsound_removed(count: int) -> str:
    return ngettext(
        "{count:,} exercise was not legal chess, and has been removed.",
        "{count:,} exercises were not legal chess, and have been removed.",
        count,
    ).format(count=count)


def deck_import_summary(done: DeckImport) -> str:
    words = _("{name}: {added:,} added, {known:,} already there, {skipped:,} with problems")
    known = done.found - done.added
    return words.format(name=done.name, added=done.added, known=known, skipped=done.skipped)


def departure_in_words(left: Departure, own_color: chess.Color) -> str:
    words = (
        _("You played {move}; your repertoire has {prepared}")
        if left.board.turn == own_color
        else _("Your opponent played {move}; your repertoire has {prepared}")
    )
    prepared = ", ".join(shown_move(left.board.san(move)) for move in left.prepared)
    return words.format(move=line_in_words(left.board, [left.played]), prepared=prepared)


def games_counted(count: int) -> str:
    return ngettext("{count:,} game", "{count:,} games", count).format(count=count)
