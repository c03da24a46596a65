import json
import re
import sys
from pathlib import Path

from click.testing import CliRunner

from morphdsl.cli.console import Commands
from morphdsl.cli.serving import lsp
from morphdsl.language.keywords import USAGE

EXTENSION = Path(__file__).parents[3] / "grammar" / "vscode"


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls.lsp.server", None)
    result = CliRunner().invoke(Commands(commands=[lsp]), ["lsp"])
    assert result.exit_code == 1
    assert "pip install '.[lsp]'" in result.stderr


def test_the_manifest_names_files_that_exist():
    manifest = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    (language,), (grammar,) = (manifest["contributes"][key] for key in ("languages", "grammars"))
    for name in (manifest["main"], language["configuration"], grammar["path"]):
        assert (EXTENSION / name).is_file()


def test_the_textmate_grammar_knows_every_statement():
    grammar = json.loads((EXTENSION / "morph.tmLanguage.json").read_text(encoding="utf-8"))
    rules = [
        rule
        for entry in grammar["repository"].values()
        for rule in ([entry] if "begin" in entry else entry.get("patterns", [entry]))
    ]
    expressions = [rule.get("match") or rule.get("begin", "") for rule in rules]
    openers = [re.compile(text) for text in expressions if text.startswith("^")]
    for keyword, usage in USAGE.items():
        for example in re.findall("`(.*?)`", usage):
            assert keyword in [found[1] for opener in openers if (found := opener.match(example))]
        assert not any(opener.match(f"  {keyword}, word") for opener in openers)
