"""The examples in the docs work as written, and their links lead somewhere.

A page's blocks run in order in one folder. A block that starts with `# NAME.ext` is saved under
that name, `morph` blocks pass their own tests, `sh` and `python` blocks run, and every line of
a `text` block that follows an `sh` block is in its output. A page that links to the English sample
asks the reader to copy it, so its folder starts with that file.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import morphdsl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
SAMPLE = "fitter/sample/sample-en.bin"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    text, output, names = page.read_text(encoding="utf-8"), None, {}
    if SAMPLE in text:
        shutil.copy(ROOT / SAMPLE, ".")
    for kind, code in BLOCK.findall(text):
        if named := re.match(r"# (\S+\.\w+)\n", code):
            Path(named[1]).write_text(code, encoding="utf-8")
        elif kind == "morph":
            assert morphdsl.check_rules(morphdsl.parse_rules(code)).diagnostics == []
        elif kind == "python":
            exec(code, names)
        elif kind == "text" and output is not None:
            assert [
                line for line in code.splitlines() if line not in output and line != "..."
            ] == []
        output = None
        if kind == "sh":
            done = subprocess.run(["sh", "-ec", code], capture_output=True, encoding="utf-8")
            # A page may show a failure, if it marks the command so.
            assert done.returncode == ("# fails" in code), done.stderr
            output = done.stdout + done.stderr


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_links_lead_to_files_and_headings():
    others = ["CHANGELOG.md", "fitter/sample/README.md", "grammar/vscode/README.md"]
    broken = []
    for page in [*PAGES, *(ROOT / name for name in others)]:
        for link in re.findall(r"\]\((?!http)([^)]+)", prose(page)):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert broken == []
