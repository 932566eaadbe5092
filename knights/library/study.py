"""A game open for analysis: the tree, the place in it, and the edits that can be made."""

from collections import deque
from collections.abc import Iterable, Mapping
from datetime import date

import chess
import chess.pgn
from chess.pgn import Arrow, ChildNode, GameNode

from knights.game import Terms
from knights.library.details import checked_details, forced_result
from knights.library.library import Library
from knights.library.review import MOVE_NAGS, REVIEW_TAGS, take_review
from knights.pgn.split import MAX_VARIATION_DEPTH, split_games
from knights.pgn.tags import position_tags
from knights.pgn.tree import commands, parse_game, prose, tree_text
from knights.pgn.write import ROSTER
from knights.text.errors import KnightsError
from knights.text.language import _

UNDO_STEPS = 50
PLACE = "Knights"


class Study:
    def __init__(self, game: chess.pgn.Game | None = None, stored_as: int | None = None) -> None:
        self.game = game or chess.pgn.Game()
        self.stored_as = stored_as
        self.unsaved = False
        self.node: GameNode = self.game
        self.board = self.game.board()
        self._earlier: deque[tuple[str, list[int]]] = deque(maxlen=UNDO_STEPS)
        self._stored_text = ""
        self._entering = False  # The result was given first, as on a scoresheet; the moves follow.
        self._described = False  # Its details were typed here, so it is a game being entered.
        self._reviewed_copy: chess.pgn.Game | None = None  # An undo must not take its review away.

    @classmethod
    def at(cls, board: chess.Board) -> "Study":
        """A new analysis of this position, with the moves that led to it."""
        game = chess.pgn.Game()
        game.headers.update(position_tags(Terms.of(board.root())))
        study = cls(game)
        study.go(game.add_line(board.move_stack))
        return study

    @classmethod
    def from_library(cls, library: Library, game_id: int) -> "Study":
        study = cls(parse_game(library.raw(game_id), notices=[]), game_id)
        study._stored_text = library.text(game_id)
        return study

    def is_outdated(self, library: Library) -> bool:
        """Whether the stored game has changed elsewhere, as by a review, while this one has not."""
        return not self.unsaved and self._changed_copy(library) is not None

    @property
    def has_players(self) -> bool:
        return self.game.headers["White"] != "?" or self.game.headers["Black"] != "?"

    def text(self) -> str:
        return tree_text(self.game)

    def take_stored_review(self, library: Library) -> bool:
        """If the stored game has gained one since it was read."""
        copy = self._changed_copy(library)
        if copy is None or not take_review(self.game, copy):
            return False
        self._reviewed_copy = copy
        return True

    def save(self, library: Library) -> None:
        self.take_stored_review(library)
        self.game.headers.update(self.missing_details())
        self.stored_as = library.save(self.text(), self.stored_as)
        self._stored_text = library.text(self.stored_as)
        self.unsaved = False

    def missing_details(self) -> dict[str, str]:
        """A new analysis was made here and today. That cannot be said of anybody's game."""
        tags = self.game.headers
        if self.stored_as or self.has_players:
            return {}
        here_and_now = {"Site": PLACE, "Date": f"{date.today():%Y.%m.%d}"}
        return {name: value for name, value in here_and_now.items() if tags[name] == ROSTER[name]}

    # Moving about.

    def go(self, node: GameNode) -> None:
        self.node, self.board = node, node.board()

    def step(self, plies: int) -> None:
        node = self.node
        for _ply in range(abs(plies)):
            following = node.next() if plies > 0 else node.parent
            if following is None:
                break
            node = following
        self.go(node)

    def find(self, board: chess.Board) -> None:
        """Goes to where the main line first has this position, if it does."""
        here = self.game.board()
        for node in (self.game, *self.game.mainline()):
            if node.move is not None:
                here.push(node.move)
            if here.occupied == board.occupied and here.epd() == board.epd():
                self.go(node)
                return

    def switch_line(self, places: int) -> None:
        """To another move from the same position, at the nearest point where there is a choice."""
        for node in self._path_back():
            choices = node.parent.variations
            if len(choices) > 1:
                self.go(choices[(choices.index(node) + places) % len(choices)])
                return

    # Editing.

    def play(self, move: chess.Move) -> bool:
        """Goes to the move, and says whether it had to be added."""
        node = self.node
        if node.has_variation(move):
            self.go(node.variation(move))
            return False
        if sum(step.starts_variation() for step in self._path_back()) + 1 >= MAX_VARIATION_DEPTH:
            message = _("variations can be nested at most {limit} deep")
            raise KnightsError(message.format(limit=MAX_VARIATION_DEPTH))
        self.checkpoint()
        if isinstance(node, ChildNode) and self._ends_finished_game(node):
            # PGN's only way to go on from the last move without making the game longer.
            twins = (twin for twin in node.parent.variations[1:] if twin.move == node.move)
            node = next(twins, None) or node.parent.add_variation(node.move)
        self.go(node.variation(move) if node.has_variation(move) else node.add_variation(move))
        entered = self._entering or (self._described and self.has_players)
        if entered and not any(self.board.legal_moves):
            self.game.headers["Result"] = forced_result(self.game) or self.game.headers["Result"]
        return True

    def browse(self, move: chess.Move) -> None:
        """Plays a move that is only looked at: a new analysis is not kept for its sake."""
        unsaved = self.unsaved
        self.play(move)
        if not self.stored_as:
            self.unsaved = unsaved

    def delete(self) -> None:
        """The current move and all that follows it."""
        if isinstance(node := self.node, ChildNode):
            self.checkpoint()
            if node.is_mainline():
                self._forget_outcome()
            node.parent.remove_variation(node)
            self.go(node.parent)

    def promote(self) -> None:
        """Makes the current variation the main one where it branches off."""
        if first := next((node for node in self._path_back() if node.starts_variation()), None):
            self.checkpoint()
            if first.parent.is_mainline():
                self._forget_outcome()
            first.parent.promote_to_main(first)

    @property
    def comment(self) -> str:
        """PGN keeps no line breaks, so each line is a comment of its own there."""
        return "\n".join(filter(None, map(prose, self.node.comments)))

    def set_comment(self, text: str) -> None:
        """Replaces the words. Clocks, scores and arrows stay."""
        self.checkpoint()
        lines = map(str.strip, text.splitlines())
        self.node.comments = list(filter(None, [commands(self.node.comments), *lines]))

    def toggle_mark(self, nag: int) -> None:
        """A move has at most one of `!`, `?`, `!!`, `??`, `!?` and `?!`."""
        if isinstance(node := self.node, ChildNode):
            self.checkpoint()
            node.nags = (node.nags - MOVE_NAGS) | ({nag} - node.nags)

    def set_details(self, typed: Mapping[str, str]) -> None:
        """Tags as a person typed them. Raises `UsageError`, and then changes nothing."""
        tags, headers = checked_details(typed, self.game), self.game.headers
        self.checkpoint()
        self._described = True
        if "Date" in self.missing_details():  # The form offered today's.
            headers["Date"] = self.missing_details()["Date"]
        if tags.get("Result", headers["Result"]) != headers["Result"]:
            self._entering = not self.game.variations
            headers.pop("Termination", None)
        for name, value in tags.items():
            if value:
                headers[name] = value
            else:
                headers.pop(name, None)
        if headers["Result"] == "*":
            headers["Result"] = forced_result(self.game) or "*"

    def set_arrows(self, arrows: Iterable[Arrow]) -> None:
        self.checkpoint()
        self.node.set_arrows(arrows)

    def checkpoint(self) -> None:
        """Call before each change."""
        path = [node.parent.variations.index(node) for node in self._path_back()]
        self._earlier.append((self.text(), path[::-1]))
        self.unsaved = True

    def undo(self) -> None:
        if self._earlier:
            text, path = self._earlier.pop()
            node: GameNode
            node = self.game = parse_game(next(split_games(text)))
            for index in path:
                node = node.variations[index]
            if self._reviewed_copy:
                take_review(self.game, self._reviewed_copy)
            self.go(node)
            self.unsaved = True

    def _changed_copy(self, library: Library) -> chess.pgn.Game | None:
        if not (self.stored_as and any(library.describe([self.stored_as]))):
            return None
        if library.text(self.stored_as) == self._stored_text:
            return None
        return parse_game(library.raw(self.stored_as), notices=[])

    def _ends_finished_game(self, node: ChildNode) -> bool:
        finished = self.game.headers["Result"] != "*" and not self._entering
        return finished and node.is_end() and node.is_mainline()

    def _forget_outcome(self) -> None:
        """Another main line is another game, which did not end as this one did."""
        if not self._entering:
            self.game.headers["Result"] = "*"
        for name in ("Termination", "PlyCount", *REVIEW_TAGS):
            self.game.headers.pop(name, None)

    def _path_back(self) -> Iterable[ChildNode]:
        node = self.node
        while isinstance(node, ChildNode):
            yield node
            node = node.parent
