"""The text board's words. The English ones work in every language."""

from knights.offers import Action
from knights.text.language import _, pgettext

_SYNONYMS = {"takeback": "undo", "unpause": "resume", "exit": "quit", "?": "help"}


def _translated() -> dict[str, str]:
    return {
        Action.UNDO: pgettext("a word to type", "undo"),
        Action.REDO: pgettext("a word to type", "redo"),
        Action.DRAW: pgettext("a word to type", "draw"),
        Action.PAUSE: pgettext("a word to type", "pause"),
        Action.RESUME: pgettext("a word to type", "resume"),
        Action.ADJOURN: pgettext("a word to type", "adjourn"),
        Action.ABORT: pgettext("a word to type", "abort"),
        Action.RESIGN: pgettext("a word to type", "resign"),
        Action.REMATCH: pgettext("a word to type", "rematch"),
        "accept": pgettext("a word to type", "accept"),
        "decline": pgettext("a word to type", "decline"),
        "withdraw": pgettext("a word to type", "withdraw"),
        "board": pgettext("a word to type", "board"),
        "help": pgettext("a word to type", "help"),
        "quit": pgettext("a word to type", "quit"),
    }


def english_word(typed: str) -> str:
    """The word that the text board knows for `typed`; anything else comes back in lower case."""
    english = {shown: word for word, shown in _translated().items()} | _SYNONYMS
    return english.get(typed.lower(), typed.lower())


def help_text() -> str:
    words = _translated()
    offers = ", ".join(words[action] for action in Action)
    meanings = {
        f"{words['accept']}, {words['decline']}": _("answer your opponent's offer"),
        words["withdraw"]: _("take back your own offer"),
        f"{words['board']}, fen": _("show the position"),
    }
    width = max(map(len, meanings))
    return "\n  ".join(
        [
            _("Type a move (e4, Nf3, O-O, g1f3, e8=Q), or:"),
            offers + "   " + _("make that offer"),
            *(f"{typed:{width}}   {meaning}" for typed, meaning in meanings.items()),
            f"{words['help']}, {words['quit']}",
        ]
    )
