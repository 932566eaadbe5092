"""One test or more for each row of docs/offers.md."""

import chess
import pytest

from knights.game import Game, Terms
from knights.game.result import Ending, Result
from knights.game.thought import Thought
from knights.game.timecontrol import TimeControl
from knights.offers import Action, State
from knights.offers.policy import (
    ACCEPT_ALL,
    ENGINE_IN_MATCH,
    ENGINE_ONLINE,
    Answer,
    engine_takes_draw,
)
from tests.doubles.seats import Scene

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"
FOOLS_MATE = "f3 e5 g4 Qh4#"


def scene_for(action, white, black):
    """A game in which `action` is possible."""
    scene = Scene(white, black)
    if action is Action.REMATCH:
        scene.play(FOOLS_MATE)
        return scene
    scene.play("e4 e5 Nf3 Nc6")
    if action is Action.REDO:
        undo = scene.manager.offer(Action.UNDO, scene.white, 2)
        undo.accept(scene.black)
        scene.forget_offers()
    if action is Action.RESUME:
        scene.manager.set_paused(True)
    return scene


NEGOTIATED = [action for action in Action if action is not Action.RESIGN]


class TestRouting:
    @pytest.mark.parametrize("action", Action)
    def test_between_two_local_players_it_is_accepted_at_once(self, action):
        scene = scene_for(action, "local", "local")
        assert scene.manager.offer(action).state is State.ACCEPTED

    @pytest.mark.parametrize("action", NEGOTIATED)
    def test_the_applications_offer_goes_to_the_other_protocol(self, action):
        scene = scene_for(action, "network", "local")
        offer = scene.manager.offer(action)
        assert offer.sender is scene.black
        assert (scene.white.calls, scene.black.calls) == ([("make", offer)], [])
        assert not offer.asks_application

    @pytest.mark.parametrize("action", NEGOTIATED)
    def test_a_protocols_offer_goes_to_the_application(self, action):
        scene = scene_for(action, "local", "network")
        offer = scene.manager.offer(action, scene.black)
        assert scene.app.offers == [offer]
        assert offer.asks_application
        assert scene.white.calls == []

    @pytest.mark.parametrize("action", NEGOTIATED)
    def test_with_nobody_local_it_goes_to_the_opposing_protocol(self, action):
        scene = scene_for(action, "network", "network")
        offer = scene.manager.offer(action, scene.white)
        assert scene.black.calls == [("make", offer)]
        offer.accept(scene.black)
        assert scene.white.calls == [("accept", offer)]
        assert scene.black.calls == [("make", offer)]

    def test_a_spectator_needs_both_protocols(self):
        scene = Scene("network", "network", "e4 e5")
        offer = scene.manager.offer(Action.UNDO)
        offer.accept(scene.white)
        offer.accept(scene.white)
        assert offer.state is State.PENDING
        offer.accept(scene.black)
        assert scene.moves == "e4"

    def test_one_refusal_declines_a_spectator(self):
        scene = Scene("engine", "network")
        offer = scene.manager.offer(Action.PAUSE)
        offer.decline(scene.black)
        assert (offer.state, scene.manager.paused) == (State.DECLINED, False)

    @pytest.mark.parametrize("action", [Action.DRAW, Action.RESIGN])
    def test_a_spectator_cannot_draw_or_resign(self, action):
        scene = Scene("engine", "engine")
        assert scene.manager.offer(action).state is State.DECLINED
        assert scene.game.result is None

    def test_an_operator_offers_to_the_server_in_the_engines_name(self):
        scene = Scene("server", "engine")
        offer = scene.manager.offer(Action.DRAW)
        assert offer.sender is scene.black
        assert (scene.white.calls, scene.black.calls) == ([("make", offer)], [])

    def test_a_sender_cannot_answer_its_own_offer(self):
        scene = Scene("network", "network")
        offer = scene.manager.offer(Action.DRAW, scene.white)
        offer.accept(scene.white)
        assert offer.state is State.PENDING

    def test_an_unsupported_action_is_disabled_with_the_reason(self):
        scene = scene_for(Action.REDO, "local", "network")
        scene.black.unsupported = {Action.REDO: "no redo here"}
        assert scene.manager.why_not(Action.REDO) == "no redo here"
        assert scene.manager.offer(Action.REDO).reason == "no redo here"


class TestPolicies:
    @pytest.mark.parametrize("action", NEGOTIATED)
    def test_an_engine_accepts_all_but_a_draw(self, action):
        scene = scene_for(action, "local", "engine")
        offer = scene.manager.offer(action)
        asked = action is Action.DRAW
        assert offer.state is (State.PENDING if asked else State.ACCEPTED)
        assert scene.black.calls == ([("make", offer)] if asked else [])

    @pytest.mark.parametrize("action", [Action.UNDO, Action.PAUSE, Action.ABORT, Action.ADJOURN])
    def test_an_engine_online_declines(self, action):
        scene = scene_for(action, "network", "engine")
        scene.black.policy = ENGINE_ONLINE
        offer = scene.manager.offer(action, scene.white)
        assert scene.white.calls == [("decline", offer)]

    def test_a_match_draw_needs_both_engines(self):
        scene = Scene("engine", "engine")
        scene.white.policy = scene.black.policy = ENGINE_IN_MATCH
        scene.manager.offer(Action.DRAW, scene.white)
        assert scene.game.result is None
        scene.manager.offer(Action.DRAW, scene.black)
        assert scene.game.result.ending is Ending.AGREEMENT

    def test_a_local_policy_can_be_overridden(self):
        scene = Scene("local", "local")
        scene.black.policy = {**ACCEPT_ALL, Action.DRAW: Answer.ASK}
        assert scene.manager.offer(Action.DRAW).asks_application

    @pytest.mark.parametrize(
        ("first_move", "scores", "takes"),
        [
            (26, [900, 10, 0, -5, 10, 10], True),
            (24, [900, 10, 0, -5, 10, 10], False),
            (26, [0, 11, 0, 0, 0, 0], False),
            (26, [0, 0, None, 0, 0, 0], False),
            (40, [0, 0, 0, 0], False),
        ],
    )
    def test_scores_answer_for_an_engine_that_cannot(self, first_move, scores, takes):
        game = Game(Terms(chess.STARTING_FEN.replace(" 0 1", f" 0 {first_move}")))
        for file, score in zip("abcdef", scores, strict=False):
            game.push(game.board.parse_san(f"{file}3")).thought = Thought(500, 1)
            ply = game.push(game.board.parse_san(f"{file}6"))
            ply.thought = None if score is None else Thought(score, 1)
        assert engine_takes_draw(game, chess.BLACK) is takes

    def test_resignation_belongs_to_the_asker_whoever_is_to_move(self):
        scene = Scene("local", "network", "e4")
        scene.manager.offer(Action.RESIGN)
        assert scene.game.result.score == "0-1"
        assert scene.black.calls == []

    def test_of_two_local_players_the_side_to_move_resigns(self):
        scene = Scene("local", "local", "e4")
        scene.manager.offer(Action.RESIGN)
        assert scene.game.result.score == "1-0"


class TestMatching:
    def test_crossing_draw_offers_agree(self):
        scene = Scene("network", "network")
        offer = scene.manager.offer(Action.DRAW, scene.white)
        assert scene.manager.offer(Action.DRAW, scene.black) is offer
        assert scene.white.calls == [("accept", offer)]
        assert scene.app.results == [Result(Ending.AGREEMENT)]

    def test_equal_takebacks_agree(self):
        scene = Scene("network", "network", "e4 e5 d4")
        scene.manager.offer(Action.UNDO, scene.white, 2)
        scene.manager.offer(Action.UNDO, scene.black, 2)
        assert scene.moves == "e4"

    def test_another_count_is_a_counter_offer(self):
        scene = Scene("network", "network", "e4 e5 d4")
        first = scene.manager.offer(Action.UNDO, scene.white, 1)
        second = scene.manager.offer(Action.UNDO, scene.black, 2)
        assert first.state is State.DECLINED
        assert list(scene.manager.offers) == [second]
        assert scene.moves == "e4 e5 d4"

    def test_repeating_an_offer_changes_nothing(self):
        scene = Scene("local", "network")
        offer = scene.manager.offer(Action.DRAW)
        assert scene.manager.offer(Action.DRAW) is offer
        assert (scene.black.calls, scene.app.offers) == ([("make", offer)], [offer])

    def test_with_a_server_an_acceptance_is_one_command_and_stays_pending(self):
        scene = Scene("local", "server")
        offer = scene.manager.offer(Action.DRAW, scene.black)
        offer.accept()
        offer.accept()
        scene.manager.offer(Action.DRAW)
        assert scene.black.calls == [("accept", offer)]
        assert (offer.state, scene.game.result) == (State.PENDING, None)
        scene.mirror.end(Result(Ending.AGREEMENT))
        assert offer.state is State.ACCEPTED

    def test_with_a_server_a_crossing_offer_sends_nothing_more(self):
        scene = Scene("local", "server")
        offer = scene.manager.offer(Action.PAUSE)
        scene.manager.offer(Action.PAUSE, scene.black)
        assert scene.black.calls == [("make", offer)]
        assert not scene.manager.paused


class TestLifetime:
    def test_a_move_by_the_recipient_declines(self):
        scene = Scene("network", "network")
        offer = scene.manager.offer(Action.DRAW, scene.white)
        scene.play("e4")
        assert offer.state is State.PENDING
        scene.play("e5")
        assert scene.white.calls == [("decline", offer)]

    def test_a_held_draw_offer_outlives_the_move(self):
        scene = Scene("local", "engine", "e4")
        offer = scene.manager.offer(Action.DRAW)
        offer.held = True
        scene.play("e5")
        offer.held = False
        scene.play("d4")
        assert offer.state is State.PENDING
        scene.play("d5")
        assert offer.state is State.DECLINED

    def test_the_sender_can_withdraw_all_but_a_draw(self):
        scene = Scene("local", "network")
        pause, draw = scene.manager.offer(Action.PAUSE), scene.manager.offer(Action.DRAW)
        pause.withdraw()
        draw.withdraw()
        assert (pause.state, draw.state) == (State.WITHDRAWN, State.PENDING)
        assert scene.black.ended_offers == [pause]

    def test_offers_lapse_when_the_game_ends(self):
        scene = Scene("network", "network")
        offer = scene.manager.offer(Action.DRAW, scene.white)
        scene.manager.offer(Action.RESIGN, scene.black)
        assert offer.state is State.LAPSED

    @pytest.mark.parametrize("action", [Action.UNDO, Action.REDO])
    def test_offers_lapse_when_moves_are_undone_or_redone(self, action):
        scene = scene_for(action, "local", "engine")
        draw = scene.manager.offer(Action.DRAW)
        scene.manager.offer(action)
        assert draw.state is State.LAPSED

    @pytest.mark.parametrize("action", [Action.UNDO, Action.REDO])
    def test_an_undo_or_redo_lapses_when_its_sender_moves(self, action):
        scene = scene_for(action, "local", "network")
        offer = scene.manager.offer(action)
        scene.play("a3")
        assert offer.state is State.LAPSED

    def test_a_late_answer_does_nothing(self):
        scene = Scene("local", "network")
        offer = scene.manager.offer(Action.DRAW)
        offer.decline(scene.black)
        offer.accept(scene.black)
        assert (offer.state, scene.game.result) == (State.DECLINED, None)
        assert scene.app.ended_offers == [offer]

    def test_no_late_answer_rescues_a_fallen_flag(self):
        scene = Scene("local", "network", clock=TimeControl.of(10))
        offer = scene.manager.offer(Action.DRAW)
        scene.timers.now += 11  # The timer has not had its turn.
        offer.accept(scene.black)
        assert (offer.state, scene.game.result.ending) == (State.LAPSED, Ending.FLAG)


class TestEffects:
    @pytest.mark.parametrize(("moves", "left"), [("e4 e5 d4", "e4 e5"), ("e4 e5 d4 d5", "e4 e5")])
    def test_undo_goes_to_the_askers_previous_turn(self, moves, left):
        scene = Scene("local", "engine", moves)
        scene.manager.offer(Action.UNDO)
        assert scene.moves == left

    @pytest.mark.parametrize("kind", ["local", "engine"])
    def test_undo_is_one_ply_for_two_people_or_a_spectator(self, kind):
        scene = Scene(kind, kind, "e4 e5")
        scene.manager.offer(Action.UNDO)
        assert scene.moves == "e4"

    def test_undo_and_redo_restore_the_clocks(self):
        scene = Scene("local", "engine", clock=TimeControl.of(60, 2))
        scene.play("e4 e5", seconds=5)
        scene.play("d4 d5", seconds=10)
        clock = scene.manager.clock
        scene.manager.offer(Action.UNDO)
        assert [clock.left(color) for color in chess.COLORS] == [57, 57]
        scene.manager.offer(Action.REDO)
        assert [clock.left(color) for color in chess.COLORS] == [49, 49]

    def test_an_impossible_undo_is_declined(self):
        scene = Scene("engine", "local", "e4")
        assert scene.manager.offer(Action.UNDO).state is State.DECLINED

    def test_undo_keeps_a_pause(self):
        scene = Scene("local", "engine", "e4 e5", clock=TimeControl.of(60))
        scene.manager.offer(Action.PAUSE)
        scene.manager.offer(Action.UNDO)
        assert (scene.moves, scene.manager.paused, scene.manager.clock.running) == ("", True, None)

    @pytest.mark.parametrize(
        ("white", "black", "reopens"),
        [("local", "engine", True), ("local", "network", False), ("engine", "engine", False)],
    )
    def test_undo_reopens_only_a_game_played_here(self, white, black, reopens):
        scene = Scene(white, black, FOOLS_MATE)
        scene.manager.offer(Action.UNDO)
        assert (scene.game.result is None) is reopens

    def test_redo_lasts_until_a_different_move(self):
        scene = Scene("local", "engine", "e4 e5 d4 d5")
        scene.manager.offer(Action.UNDO, plies=4)
        scene.play("e4 e5")
        scene.manager.offer(Action.REDO)
        assert scene.moves == "e4 e5 d4 d5"
        scene.manager.offer(Action.UNDO)
        scene.play("c4")
        assert scene.manager.offer(Action.REDO).state is State.DECLINED

    def test_redoing_a_mate_ends_the_game_again(self):
        scene = Scene("local", "engine", FOOLS_MATE)
        scene.manager.offer(Action.UNDO)
        scene.manager.offer(Action.REDO)
        assert scene.game.result.ending is Ending.CHECKMATE

    def test_a_draw_offer_claims_a_repetition(self):
        scene = Scene("network", "network", f"{SHUFFLE} Ng8")
        assert scene.game.result is None
        scene.manager.offer(Action.DRAW, scene.white)
        assert (scene.game.result.ending, scene.black.calls) == (Ending.REPETITION, [])

    def test_a_draw_offer_claims_once_the_senders_move_is_played(self):
        scene = Scene("network", "network", SHUFFLE)
        offer = scene.manager.offer(Action.DRAW, scene.black)
        scene.play("Ng8")
        assert (offer.state, scene.game.result.ending) == (State.ACCEPTED, Ending.REPETITION)

    def test_a_draw_offer_claims_fifty_moves(self):
        scene = Scene("network", "network", fen="4k3/8/8/8/8/8/8/R3K3 w - - 100 80")
        scene.manager.offer(Action.DRAW, scene.black)
        assert scene.game.result.ending is Ending.FIFTY_MOVES

    def test_a_pause_stops_clocks_moves_and_searching(self):
        scene = Scene("local", "engine", "e4", clock=TimeControl.of(60))
        scene.timers.advance(10)
        scene.manager.offer(Action.PAUSE)
        scene.play("e5", seconds=100)
        assert (scene.moves, scene.black.turns) == ("e4", 1)
        scene.manager.offer(Action.RESUME)
        scene.timers.advance(5)
        assert (scene.manager.clock.left(chess.BLACK), scene.black.turns) == (45, 2)

    @pytest.mark.parametrize(
        ("action", "ending"), [(Action.ADJOURN, Ending.ADJOURNED), (Action.ABORT, Ending.ABORTED)]
    )
    def test_adjourn_and_abort_leave_no_result(self, action, ending):
        kept = []
        scene = Scene("local", "engine", "e4", keeper=lambda m: kept.append(m.game.result))
        scene.manager.offer(action)
        assert (kept[-1].ending, kept[-1].score) == (ending, "*")

    def test_a_rematch_begins_when_the_game_is_over_and_happens_once(self):
        scene = Scene("local", "engine")
        assert scene.manager.offer(Action.REMATCH).state is State.DECLINED
        scene.play(FOOLS_MATE)
        scene.manager.offer(Action.REMATCH)
        scene.manager.offer(Action.REMATCH)
        assert scene.app.rematches == 1
