import re
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_no_code_outside_the_store_touches_its_connection():
    sources = (
        file for top in ("knights", "protocols", "ui") for file in (ROOT / top).rglob("*.py")
    )
    touching = {
        file.parent
        for file in sources
        if re.search(
            r"\w\.(database\.|transaction\(|snapshot\(|failing_as\()", file.read_text("utf-8")
        )
    }
    assert touching == {ROOT / "knights" / "store"}
