import json
import subprocess
import sys
from pathlib import Path

import pytest

from morphdsl.language.loader import bundled_names

RULES = "language en\nparadigm verb: ~ -> ~{s, ed}\n  expect walk walks\nrepel negated: ~ -> un~\n"


@pytest.fixture(autouse=True)
def _files(write):
    write("r.morph", RULES)
    write("words", "walks\nwalk\nwalked\nnew\nnews\ntie\nuntie\ntied\n")


def test_compile_writes_sorted_tables_and_a_summary(cli):
    assert "tie–untie" in cli("morphdsl compile r.morph --vocab words").stdout
    assert Path("constraints/attract.tsv").read_text() == (
        "new\tnews\tverb\nwalk\twalked\tverb\nwalk\twalks\tverb\nwalked\twalks\tverb\n"
    )
    assert Path("constraints/repel.tsv").read_text() == "tie\tuntie\tnegated\n"
    summary = json.loads(cli("morphdsl compile r.morph --vocab words --json").stdout)
    assert summary == json.loads(Path("constraints/summary.json").read_text())
    assert [(rule["rule"], rule["pairs"]) for rule in summary["rules"]] == [
        ("verb", 4),
        ("negated", 1),
    ]


@pytest.mark.parametrize(
    ("rule", "said"),
    [("attract a ~ -> ~s", "r.morph:2:9"), ("attract a: ~ -> ~zz", "matches nothing")],
)
def test_a_failed_compile_leaves_the_earlier_folder(cli, write, rule, said):
    cli("morphdsl compile r.morph --vocab words")
    earlier = {path: path.read_bytes() for path in Path("constraints").iterdir()}
    write("r.morph", f"language en\n{rule}")
    assert said in cli("morphdsl compile r.morph --vocab words", 1).stderr
    assert {path: path.read_bytes() for path in Path("constraints").iterdir()} == earlier


def test_compile_spares_files_that_are_not_its_own(cli, write):
    write("mine/attract.tsv", "a\tb\n")
    assert "--force" in cli("morphdsl compile r.morph --vocab words -o mine", 1).stderr
    cli("morphdsl compile r.morph --vocab words")
    write("constraints/resolved.morph", RULES + "# my edit\n")
    assert "rule file" in cli("morphdsl compile r.morph --vocab words", 1).stderr


def test_tagged_words_get_a_hint(cli, write):
    write("words", "en_walk\nen_walks\n")
    assert "--key-pattern 'en_{word}'" in cli("morphdsl compile r.morph --vocab words", 1).stderr


def test_strict_fails_on_warnings(cli, write):
    write("r.morph", RULES + "set spare = {a}\n")
    assert "1 test, 0 errors, 1 warning" in cli("morphdsl check r.morph --vocab words").stdout
    said = json.loads(cli("morphdsl check r.morph --vocab words --strict --json", 1).stdout)
    assert said["files"][0]["diagnostics"][0]["code"] == "unused"


@pytest.mark.parametrize("name", bundled_names())
def test_bundled_rules_pass_a_strict_check(cli, name):
    assert "0 errors, 0 warnings" in cli(f"morphdsl check --strict {name}").stdout


def test_a_starter_file_checks_and_is_not_overwritten(cli):
    cli("morphdsl new cy")
    assert "--vocab" in cli("morphdsl check --strict cy.morph").stderr
    assert "rule file" in cli("morphdsl new cy", 1).stderr


def test_score(cli, write):
    write(
        "gold",
        "walk\twalks\tV;3\nwalk\twalked\tV;PST\ntie\ttied\tV;PST\nnew\tnew\tADJ;\nnews\tnews\tN;SG\n",
    )
    result = json.loads(cli("morphdsl score r.morph --gold gold --vocab words --json").stdout)
    assert (result["overall"]["precision"], result["overall"]["recall"]) == (3 / 4, 2 / 3)
    assert result["snowball"]["recall"] == 1
    assert result["wrong"][0]["examples"] == [["new", "news"]]
    assert "~ -> ~d" in cli("morphdsl score r.morph --gold gold --vocab words").stdout


def test_diff(cli, write):
    write("new.morph", RULES.replace("ed}", "ed, d}\n  except news"))
    lines = cli("morphdsl diff r.morph new.morph --vocab words").stdout.splitlines()[1:]
    assert [line.split() for line in lines] == [
        ["verb", "attract", "+1", "tie–tied"],
        ["verb", "attract", "-1", "new–news"],
    ]


def test_explain_prints_the_rule_and_its_line(cli):
    assert "r.morph:2:1" in cli("morphdsl explain r.morph walks --vocab words").stdout
    assert "r.morph:4:1" in cli("morphdsl explain r.morph tie untie --vocab words").stdout


@pytest.mark.parametrize("package", ["morphdsl", "fitter"])
def test_help_loads_no_heavy_library(package):
    code = (
        f"import sys; from {package}.cli import main; main(['--help'], standalone_mode=False);"
        "print({'numba', 'scipy', 'numpy', 'torch'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.endswith("set()\n")


def test_compiling_again_keeps_an_edited_table(cli, write):
    cli("morphdsl compile r.morph --vocab words")
    write("constraints/repel.tsv", "my\tedit\n")
    assert "kept as" in cli("morphdsl compile r.morph --vocab words").stderr
    assert [path.read_text() for path in Path("constraints").glob("repel.edited-*")] == [
        "my\tedit\n"
    ]
