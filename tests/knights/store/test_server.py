import json
from contextlib import closing

from knights.store import Store
from knights.store.server import SERVER, Records
from knights.tournament.tournament import System, Tournament, TournamentConfig


def stored_ids(path):
    records = Records(path)
    with closing(records.store):
        return {each.name: each.id for each in records.tournaments()}


def test_version_3s_tournaments_each_get_an_id_that_lasts(tmp_path):
    path = tmp_path / "server.sqlite"
    plan = json.dumps({"organiser": "Ann", "system": "swiss", "clock": "5+3"})
    with closing(Store(path, extension=SERVER._replace(migrations=SERVER.migrations[:3]))) as old:
        for name in ("Cup", "Open"):
            old.database.execute(
                "INSERT INTO tournaments VALUES (?, ?, 'open', '[]', '{}')", (name, plan)
            )
    ids = stored_ids(path)
    assert list(ids) == ["Cup", "Open"] and len(set(ids.values()) - {""}) == 2
    assert stored_ids(path) == ids


def test_a_new_tournament_keeps_its_id(tmp_path):
    cup = Tournament("Cup", TournamentConfig("Ann", System.SWISS, "5+3"))
    records = Records(tmp_path / "server.sqlite")
    with closing(records.store):
        records.save_tournament(cup)
    assert stored_ids(tmp_path / "server.sqlite") == {"Cup": cup.id}
