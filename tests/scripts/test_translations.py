"""The script that keeps the catalogues, on a small project of its own."""

import gettext
import json
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts/translations"))
SOURCE = """
KINDS = {1: N_("&Open (Ctrl+O)")}

def words(count):
    return tr(KINDS[count]), pgettext("result", "Draw"), ngettext("a game", "{count} games", count)
"""
GERMAN = {
    "&Open (Ctrl+O)": "Ö&ffnen (Strg+O)",
    "Draw": "Remis",
    "a game": ["{count} Partie", "{count} Partien"],
}


class Project:
    def __init__(self, root):
        self.root, self.source = root, root / "ui/page.py"
        self.catalogue = root / "knights/text/locale/de/LC_MESSAGES/knights.po"
        for path, text in ((self.source, SOURCE), (self.catalogue, "")):
            path.parent.mkdir(parents=True)
            path.write_text(text)

    def run(self, *arguments, given=None):
        arguments = ["--root", str(self.root), *arguments]
        return CliRunner().invoke(SCRIPT["main"], arguments, given, catch_exceptions=False)

    def edit(self, path, old, new):
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    rows = json.loads(project.run("missing").output)
    assert [row["files"] for row in rows] == [["ui/page.py"]] * 3
    for row in rows:
        row["de"] = GERMAN[row["id"] if isinstance(row["id"], str) else row["id"][0]]
    project.run("merge", "-", given=json.dumps(rows))
    return project


def test_merged_translations_reach_gettext_and_an_update_changes_nothing(project):
    german = gettext.translation("knights", project.catalogue.parents[2], ["de"])
    assert german.pgettext("result", "Draw") == "Remis"
    assert german.ngettext("a game", "{count} games", 2) == "{count} Partien"
    assert (project.run("check").exit_code, project.run("missing").output) == (0, "[]\n")
    before = project.catalogue.read_bytes()
    project.edit(project.source, "def words", "\n\ndef words")
    project.run("update")
    assert project.catalogue.read_bytes() == before and b"Model-translated" in before


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("source", '"Draw"', '"Drawn"', "out of date for 'Drawn'"),
        ("source", 'pgettext("result", "Draw"), ', "", "out of date for 'Draw'"),
        ("source", "{count} games", "{count} more", "out of date for 'a game'"),
        ("catalogue", '"Remis"', '""', "not translated"),
        ("catalogue", '"{count} Partien"', '""', "not translated"),
        ("catalogue", "msgctxt", "#, fuzzy\nmsgctxt", "fuzzy"),
        ("catalogue", "{count} Partien", "{Zahl} Partien", "other placeholders"),
        ("catalogue", "{count} Partien", "{count Partien", "other placeholders"),
        ("catalogue", "Ö&ffnen", "Öffnen", "other accelerators"),
        ("catalogue", "Strg+O", "Strg+F", "other accelerators"),
        ("catalogue", "Remis", "Unentschieden", "knights.mo is stale"),
        ("source", "tr(KINDS[count])", 'tr(f"{count} games")', "neither a literal"),
        ("source", "tr(KINDS[count])", 'tr("{} games".format(count))', "neither a literal"),
        ("source", "tr(KINDS[count])", 'tr("a" if count else "b")', "neither a literal"),
        ("source", 'N_("&Open (Ctrl+O)")', '"Open"', "neither a literal"),
        ("source", '"result", "Draw"', '"result", count', "neither a literal"),
        ("source", "tr(KINDS[count])", "f'{tr(\"Open\")}!'", "inside an f-string"),
        ("source", "N_(", "tr(", "translated at import"),
    ],
)
def test_the_check_names_each_kind_of_fault(project, file, old, new, problem):
    project.edit(getattr(project, file), old, new)
    checked = project.run("check")
    assert checked.exit_code == 1 and problem in checked.output
