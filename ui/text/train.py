"""Training in the terminal."""

from collections.abc import AsyncIterator

from knights.library.training.exercise import Attempt, Feedback
from knights.library.training.trainer import Trainer
from knights.text.errors import KnightsError
from knights.text.language import _, pgettext
from protocols.engines.review import Reviewer
from protocols.training import answer, reveal
from ui.text.console import say, typed_lines
from ui.text.diagram import diagram
from ui.text.words import english_word
from ui.wording import training as words
from ui.wording.moves import read_typed_move


async def train_in_text(trainer: Trainer, deck: int | None, reviewer: Reviewer) -> None:
    lines = typed_lines()
    solved = tried = 0
    say(_help())
    async with reviewer:
        while attempt := trainer.next(deck):
            going_on = await _drill(trainer, attempt, reviewer, lines)
            tried += attempt.over or attempt.failed
            solved += attempt.over and not attempt.failed
            if not going_on:
                break
        else:
            say(words.nothing_due(trainer.next_due(deck)))
    if trainer.unsound:
        say(words.unsound_removed(trainer.unsound))
    if tried:
        say(_("Solved at the first try: {solved} of {tried}.").format(solved=solved, tried=tried))


async def _drill(
    trainer: Trainer, attempt: Attempt, reviewer: Reviewer, lines: AsyncIterator[str]
) -> bool:
    """False if the user has left."""
    say("")
    _show(attempt)
    async for line in lines:
        word = english_word(line)
        try:
            if word == "quit":
                return False
            if word in ("remove", _remove_word()):
                trainer.drop()
                return True
            if word in ("solution", _solution_word()):
                say(words.solution_in_words(attempt.board, await reveal(reviewer, attempt)))
            elif word == "board":
                _show(attempt)
            elif word == "help":
                say(_help())
            elif word:
                feedback = await answer(reviewer, attempt, read_typed_move(attempt.board, line))
                say(words.feedback_in_words(attempt, feedback))
                if feedback is Feedback.GO_ON:
                    _show(attempt)
        except KnightsError as error:
            say(str(error))
        if attempt.over:
            if attempt.exercise.origin:
                say(attempt.exercise.origin)
            return True
    return False


def _show(attempt: Attempt) -> None:
    say(diagram(attempt.board, attempt.color))
    if attempt.board.move_stack:
        before = attempt.board.copy()
        last = before.pop()
        say(_("Last move: {move}").format(move=words.line_in_words(before, [last])))
    say(f"{words.to_move(attempt)}. {words.question(attempt)}")


def _solution_word() -> str:
    return pgettext("a word to type", "solution")


def _remove_word() -> str:
    return pgettext("a word to type", "remove")


def _help() -> str:
    known = (
        _solution_word(),
        _remove_word(),
        pgettext("a word to type", "board"),
        pgettext("a word to type", "quit"),
    )
    return _("Type a move, or one of: {words}").format(words=", ".join(known))
