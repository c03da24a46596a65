import json
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from fitter.cli.probing import probe
from morphdsl.cli.console import Commands


def run(line):
    return CliRunner().invoke(Commands(commands=[probe]), ["probe", *line.split()])


@pytest.fixture
def with_torch(folder):
    pytest.importorskip("torch", reason="the probes need the extra `probe`")


def test_dst_lists_each_space_in_json(with_torch):
    files = "--train train.json --test test.json"
    done = run(f"dst space.vec space.vec {files} --seeds 2 --rounds 1 --json")
    first, second = json.loads(done.stdout)["results"]
    assert first["joint_goal"] == sum(each["joint_goal"] for each in first["runs"]) / 2
    assert first["runs"] == second["runs"]
    assert second["gains"]["joint_goal"] == {"mean": 0, "interval": [0, 0]}


def test_tagging_prints_only_the_tables_that_apply(with_torch):
    files = "--train train.conllu --test test.conllu"
    done = run(f"tagging space.vec {files} --seeds 1 --rounds 1 --unknown random --unknown mimick")
    assert "attribute F1, unknown words" in done.stdout
    assert "space.vec, mimick" in done.stdout
    assert "held-out" not in done.stdout
    assert "a tenth of it" in done.stderr


@pytest.mark.parametrize(
    "task",
    [
        "dst --train train.json --test test.json",
        "tagging --train train.conllu --test test.conllu --unknown random",
    ],
)
def test_spaces_are_read_as_by_every_other_command(with_torch, cli, task):
    rows = Path("space.vec").read_text().splitlines()[1:]
    with ZipFile("spaces.zip", "w") as archive:
        archive.writestr("tagged.txt", "".join(f"en_{row}\n" for row in [*rows, rows[0]]))
        archive.writestr("other.txt", "word 1 2\n")
    member, quickly = "spaces.zip/tagged.txt", "--seeds 1 --rounds 1 --json"
    warning = cli(f"fitter words {member}").stderr
    assert "thai" in warning
    tagged = cli(f"fitter probe {task} {member} --key-pattern en_{{word}} {quickly}")
    assert warning in tagged.stderr
    plain = cli(f"fitter probe {task} space.vec {quickly}")
    scores = [json.loads(done.stdout)["results"][0]["runs"] for done in (tagged, plain)]
    assert scores[0] == scores[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dst space.vec", "no data are named"),
        ("dst space.vec --language ru", "one of de, en, it"),
        ("dst space.vec lost.vec --train train.json --test test.json", "lost.vec: No such file"),
        ("dst space.vec --train train.json --test test.json --ontology test.json", "not an onto"),
        ("tagging space.vec --train train.json --test test.conllu", "train.json: line 1"),
    ],
)
def test_bad_input_is_explained(with_torch, line, message):
    done = run(line)
    assert done.exit_code == 1
    assert message in done.stderr


def test_without_torch_it_says_how_to_install(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("fitter.probes")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "pip install '.[probe]'" in run("dst space.vec --language en").stderr
