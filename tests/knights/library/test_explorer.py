"""The explorer's counts equal those of a plain replay, whatever has happened to the games."""

import io
import random
from collections import Counter
from contextlib import closing
from itertools import islice

import chess
import chess.pgn
import pytest

from knights.game.variant import VARIANTS
from knights.library import indexer
from knights.library.explorer import Explorer, Scope
from knights.library.indexer import catch_up, index_games
from knights.library.library import Library
from knights.library.repair import repair_games
from knights.offers import Action
from knights.pgn.write import game_text
from knights.store import Store, positions, segments
from knights.store.backlog import Backlog
from knights.store.listing import Query
from knights.text.errors import KnightsError
from protocols.engines.guard import GUARD
from protocols.exploring import explore
from tests.doubles.library import play, start_game, take_in
from tests.doubles.stores import ask, released_store

NAMES = ["Ann", "Smith, Ann", "Müller, Bo", "Li", "Lisa"]
RESULTS = ["1-0", "0-1", "1/2-1/2", "*"]
FEW_MOVES = {"e4", "e5", "d4", "d5", "Nf3", "Nf6", "Nc3", "Nc6", "Ng1", "Ng8", "exd5", "dxe4"}


def after(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board


def counts(library, moves="", **scope):
    found = explore(Explorer(library), after(moves), Scope(**scope))
    return found.games, {move.san: move.games for move in found.moves}


def game(moves, result="*", **tags):
    return game_text({"Result": result, **tags}, moves.split())


def random_game(chance):
    """From few moves, so that games transpose and repeat positions."""
    board, sans = chess.Board(), []
    for _ in range(chance.randrange(9)):
        if choices := sorted(FEW_MOVES.intersection(map(board.san, board.legal_moves))):
            sans.append(board.san_and_push(board.parse_san(chance.choice(choices))))
    white, black = chance.sample(NAMES, 2)
    tags = {"White": white, "Black": black, "Round": str(chance.random())}
    tags[chance.choice(["WhiteElo", "BlackElo"])] = str(chance.randrange(1000, 3000))
    return game(" ".join(sans), chance.choice(RESULTS), **tags)


def replayed(library, ids):
    """By position, each game's id, first move there, and result."""
    reached = {}
    for game_id in ids:
        tree = chess.pgn.read_game(io.StringIO(library.text(game_id)))
        if next(library.describe([game_id])).kind == "analysis" and tree.headers["Result"] == "*":
            continue
        board = tree.board()
        for move in [*tree.mainline_moves(), None]:
            visit = move and board.san(move), tree.headers["Result"]
            reached.setdefault(board.epd(), {}).setdefault(game_id, visit)
            if move:
                board.push(move)
    return reached


def assert_as_replayed(library, explorer, scope):
    expected = replayed(library, library.find(Query(**scope._asdict())))
    for epd in [chess.Board().epd(), *expected]:
        games = expected.get(epd, {})
        found = explore(explorer, chess.Board(epd), scope)
        tally = Counter(games.values())
        moves = Counter(san for san, _result in games.values() if san)
        assert (found.games, found.ids) == (len(games), sorted(games, reverse=True))
        assert {move.san: move[2:6] for move in found.moves} == {
            san: (total, tally[san, "1-0"], tally[san, "1/2-1/2"], tally[san, "0-1"])
            for san, total in moves.items()
        }
        # Where it need name no games, a crowded position is answered from its stored totals.
        assert explore(explorer, chess.Board(epd), scope, 0) == found._replace(ids=[])


@pytest.mark.parametrize("seed", range(4))
def test_counts_follow_imports_edits_deletions_and_kills(library, monkeypatch, seed):
    monkeypatch.setattr(indexer, "BATCH_GAMES", 3)
    monkeypatch.setattr(indexer, "FOLD_WHILE_BUSY", 6)
    monkeypatch.setattr(indexer, "FOLD_AT_REST", 4)
    monkeypatch.setattr(segments, "CROWDED", 2)
    chance, explorer = random.Random(seed), Explorer(library)
    take_in(library, random_game(chance), collection="Kept")
    ask(library.store.path, "UPDATE sqlite_sequence SET seq = 32755")  # Near a segment's end.
    for _ in range(25):
        ids = [each for each in library.find() if each != 1]
        step = chance.choice(["import", "import", "index", "kill", "edit", "analyse", "delete"])
        if step == "import" or not ids:
            games = "".join(random_game(chance) for _ in range(4))
            take_in(library, games, collection=chance.choice(["", "kept"]))
        elif step == "index":
            catch_up(library)
        elif step == "kill":
            with (
                closing(Store(durable=False)) as other,
                closing(index_games(Library(other))) as work,
            ):
                list(islice(work, chance.randrange(1, 4)))
        elif step == "edit":
            tags = {"White": chance.choice(NAMES), "Result": chance.choice(RESULTS)}
            library.set_tags(chance.choice(ids), tags)
        elif step == "analyse":
            analysis = library.save(random_game(chance))
            catch_up(library)
            library.save(random_game(chance), analysis)
        else:
            library.delete(chance.sample(ids, min(3, len(ids))))
        player, color = chance.choice(NAMES), chance.choice([None, True, False])
        scope = chance.choice([Scope(), Scope("Kept"), Scope("", player, color)])
        assert_as_replayed(library, explorer, scope)
    catch_up(library)
    assert ask(library.store.path, "SELECT count(*) FROM segments")[0][0] > 0
    assert_as_replayed(library, explorer, Scope())


def test_a_game_counts_once_with_its_first_move_and_transpositions_meet(library):
    take_in(library, game("Nf3 Nf6 Ng1 Ng8 e4") + game("d4 Nf6 Nf3 g6") + game("Nf3 Nf6 d4"))
    catch_up(library)
    assert counts(library) == (3, {"Nf3": 2, "d4": 1})
    assert counts(library, "Nf3 Nf6 d4") == (2, {"g6": 1})


def test_a_move_has_its_players_average_rating_and_score(library):
    take_in(library, game("e4 c5", "1-0", WhiteElo="2000", BlackElo="1500"))
    take_in(library, game("e4 c5", "1/2-1/2", WhiteElo="2400") + game("e4 c5", WhiteElo="?"))
    [white], [black] = (explore(Explorer(library), after(moves)).moves for moves in ("", "e4"))
    assert (white.rating, white.score(chess.WHITE)) == (2200, 0.75)
    assert (black.rating, black.score(chess.BLACK)) == (1500, 0.25)


def test_stored_totals_outlast_a_folding_and_follow_a_deletion(library, monkeypatch):
    monkeypatch.setattr(indexer, "FOLD_AT_REST", 1)
    monkeypatch.setattr(segments, "CROWDED", 2)

    def after_e4():
        catch_up(library)
        return explore(Explorer(library), after("e4"), limit=0).games

    take_in(library, game("e4 c5") + game("e4 e5"))
    assert after_e4() == 2
    ask(library.store.path, "DELETE FROM buckets")  # So only the totals can answer.
    assert after_e4() == 2
    library.delete([1, 2])
    assert after_e4() == 0


def test_an_analysis_counts_once_it_has_players_and_a_result(library):
    take_in(library, f"{after('e4').epd()} bm c5;")
    library.save(game("e4 e5", "1-0"))
    entered = library.save(game("e4 c5", White="Ann", Black="Bo"))
    for _ in ("waiting", "indexed"):
        assert counts(library, "e4") == (0, {})
        catch_up(library)
    assert library.find(Query("sicilian")) == [entered]
    library.set_tags(entered, {"Result": "0-1"})
    assert counts(library, "e4") == (1, {"c5": 1})


def test_a_name_means_its_owner_before_others_who_share_it(library):
    for name, move in zip(NAMES, ["a3", "b3", "c3", "d3", "e3"], strict=True):
        take_in(library, game(move, White=name))
    catch_up(library)
    for typed, move in {"ann": "a3", "Ann Smith": "b3", "muller": "c3", "Li": "d3"}.items():
        assert counts(library, player=typed) == (1, {move: 1})
    assert counts(library, player="Ann", color=chess.BLACK) == (0, {})
    library.delete([1])
    assert counts(library, player="ann") == (1, {"b3": 1})
    take_in(library, game("g3", White="Jones, Smith"))
    assert counts(library, player="smith") == (1, {"b3": 1})
    take_in(library, game("f3", White="Smith"))
    assert counts(library, player="smith") == (2, {"b3": 1, "f3": 1})


def test_it_follows_a_game_as_it_is_played_and_taken_back(library):
    manager = start_game(library.store, "e4 e5")
    catch_up(library)
    assert counts(library, "e4") == (1, {"e5": 1})
    manager.offer(Action.UNDO, plies=1)
    assert counts(library, "e4 e5") == (0, {})
    play(manager, "c5")
    assert counts(library, "e4") == (1, {"c5": 1})


def test_a_game_that_changes_while_it_is_replayed_is_indexed_again(library):
    manager = start_game(library.store, "e4")

    def slowly(batches):
        for batch in batches:
            play(manager, "c5")
            yield indexer.index_batch(batch)

    list(index_games(library, slowly))
    assert counts(library, "e4") == (1, {"c5": 1})


def test_variants_never_mix(library):
    for variant in VARIANTS:
        board = variant.board()
        move = board.san(next(iter(board.legal_moves)))
        take_in(library, game(move, Variant=variant.pgn))
    catch_up(library)
    for game_id, variant in enumerate(VARIANTS, 1):
        assert explore(Explorer(library), variant.board()).ids == [game_id]
        assert library.find(Query(variant=variant.name)) == [game_id]


def test_the_second_stage_mends_and_names_an_illegal_move(library):
    text = game("e4") + game("e4 e5 Ke3 d6", White="Bo")
    take_in(library, text)
    [progress] = index_games(library)
    assert progress.notices == ["games.pgn, game 2, line 19: 2. Ke3 is not a legal move"]
    assert "1. e4 e5 {Unreadable: 2. Ke3 d6} *" in library.text(2)
    assert next(library.describe([2])).length == 2
    assert (take_in(library, text).added, Backlog(library.store).size()) == (0, 0)


def test_it_says_how_many_games_it_has_not_counted(library, monkeypatch):
    monkeypatch.setattr(positions, "MOST_REPLAYED", 1)
    take_in(library, game("e4") + game("d4") + game("c4"))
    found = explore(Explorer(library), chess.Board())
    assert (found.games, found.unindexed) == (1, 2)


def test_a_released_store_becomes_searchable():
    released_store()
    with closing(Store()) as store:
        library = Library(store)
        catch_up(library)
        games = list(library.describe(library.find()))
        assert all(each.variant for each in games) and any(each.opening for each in games)
        standard = library.find(Query(variant="standard"))
        expected = replayed(library, standard)[chess.Board().epd()]
        assert explore(Explorer(library), chess.Board()).ids == sorted(expected, reverse=True)


def test_a_repair_keeps_collections_and_makes_the_index_anew(monkeypatch):
    monkeypatch.setattr(indexer, "FOLD_AT_REST", 1)
    with closing(Store()) as store:
        take_in(Library(store), game("e4") + game("d4"), collection="Club")
        catch_up(Library(store))
    [(page,)] = ask(store.path, "SELECT rootpage FROM sqlite_master WHERE name = 'buckets'")
    with store.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    with closing(Store()) as store, pytest.raises(KnightsError, match="damaged"):
        counts(Library(store))
    assert "No game was lost." in repair_games()
    with closing(Store()) as store:
        assert counts(Library(store), collection="club") == (2, {"e4": 1, "d4": 1})


def test_a_repair_keeps_collections_when_the_list_of_tables_is_lost():
    with closing(Store()) as store:
        many = "".join(game("e4", Round=str(number)) for number in range(300))
        take_in(Library(store), many, collection="A name that fills several pages")
        take_in(Library(store), game("d4"), collection="Club")
    with store.path.open("r+b") as file:
        file.write(bytes(4096))
    repair_games()
    with closing(Store()) as store:
        library = Library(store)
        found = [library.find(Query(collection=name)) for name in library.collections.names()]
        assert list(map(len, found)) == [300, 1]


def test_it_is_off_while_a_person_plays_online(library):
    GUARD.hold("game")
    try:
        with pytest.raises(KnightsError, match="off while you are playing online"):
            counts(library)
    finally:
        GUARD.release("game")
