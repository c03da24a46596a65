"""The examples in the docs work as written.

A page's blocks run in order in one folder. A block that starts with `# NAME.ext` is saved under
that name, `morph` blocks pass their own tests, `sh` and `python` blocks run, and every line of
a `text` block that follows an `sh` block is in its output.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import morphdsl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    text, output, names = page.read_text(encoding="utf-8"), None, {}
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
    for link in re.findall(r"\]\((?!http)([^)#]+)", BLOCK.sub("", text)):
        assert (page.parent / link).exists(), link
