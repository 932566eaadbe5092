"""The catalogues that are shipped serve every sentence in the source."""

import runpy
from pathlib import Path

ROOT = next(folder for folder in Path(__file__).parents if (folder / "pyproject.toml").exists())
SCRIPT = runpy.run_path(str(ROOT / "scripts/translations"))


def test_every_call_can_be_translated():
    assert list(SCRIPT["source_problems"](ROOT)) == []


def test_the_catalogues_are_current_complete_and_compiled():
    """If not, run `scripts/translations missing`, fill in its output, and `merge` that."""
    assert SCRIPT["catalogue_files"](ROOT).keys() >= {"de", "es"}
    assert list(SCRIPT["catalogue_problems"](ROOT)) == []
