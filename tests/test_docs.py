import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
# An example, and the output if the page shows it.
EXAMPLE = re.compile(r"```python\n(.*?)```(?:\s+```text\n(.*?)```)?", re.DOTALL)
EXAMPLES = [
    pytest.param(*found.groups(), id=f"{page.name}-{number}")
    for page in [*PAGES, ROOT / "tests/released/examples.md"]
    for number, found in enumerate(EXAMPLE.finditer(page.read_text()), 1)
]


@pytest.mark.parametrize(("code", "output"), EXAMPLES)
def test_each_python_example_runs_and_prints_what_the_page_says(code, output, tmp_path):
    script = tmp_path / "example.py"  # A file, since a match's workers import it again.
    script.write_text(code)
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")
    if output is not None:
        assert done.stdout == output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_a_section_find_its_heading(page):
    def sections(path):
        headings = re.findall(r"^#+ (.+)", path.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text())
    lost = [link for link in links if link[1] not in sections(page.parent / (link[0] or page.name))]
    assert lost == []
