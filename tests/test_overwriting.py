"""No command loses a file of the user's, and a run's outputs appear together."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

import morphdsl
from fitter import save_vectors
from morphdsl.constraints import load_constraints

RULES = 'language en\nparadigm verb: ~ -> ~{s, ed}\nignore from "names.txt"\n'
COMPILE = "morphdsl compile r.morph --vocab words"
RUN = "fitter run --vectors v.bin --rules r.morph --method morph-fix"
RUN_ALL = f"{RUN} -o out.bin --report r.html --save-constraints c"
EXTEND = "fitter extend v.bin --words words --rules r.morph"


@pytest.fixture(autouse=True)
def _files(write, random_space):
    write("r.morph", RULES)
    write("names.txt", "news\n")
    write("words", "walk\nwalks\nwalking\n")
    save_vectors(random_space("walk walks walked do dos"), "v.bin")


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(cli, line, cause):
    earlier = files()
    assert cause in cli(line, 1).stderr
    assert files() == earlier


@pytest.mark.parametrize(
    "line",
    [
        f"{RUN} -o mine.txt",
        f"{RUN} --report mine.txt",
        f"{EXTEND} -o mine.txt",
        f"{EXTEND} --save-model mine.txt",
        "fitter convert v.bin mine.txt",
        "fitter induce v.bin --language en -o mine.txt",
        "morphdsl new sv -o mine.txt",
    ],
)
def test_no_command_replaces_a_file_of_another_kind(cli, write, line):
    write("mine.txt", "My thesis\n")
    assert_refused(cli, line, "add --force")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("counts.txt", "walk 12\nwalks 3\n"),
        ("numbers.txt", "2 1\n3 4\n"),
        ("glove.txt", "walk 0.1 0.2\n"),
        ("scores.tsv", "walk\t0.5\n"),
        ("ratings.tsv", "walk\trun\t7.5\t0.3\n"),
        ("program.bin", "\x7fELF\0\0"),
    ],
)
def test_other_tables_are_not_taken_for_vectors(cli, write, name, text):
    write(name, text)
    assert_refused(cli, f"fitter convert v.bin {name}", "is not a vector file")


@pytest.mark.parametrize("flag", ["-o", "--save-model"])
def test_extend_spares_the_lists_of_its_rules(cli, flag):
    assert_refused(cli, f"{EXTEND} {flag} names.txt", "also an input")


def test_only_the_flag_forces(cli, write):
    write("mine.html", "<!DOCTYPE html>\n<title>Fitting in</title>")
    write("fitter.toml", "report = 'mine.html'\nforce = true\n")
    assert_refused(cli, RUN, "`force` is ignored")
    cli(f"{RUN} --force")
    assert "Fitting v.bin" in Path("mine.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "line",
    [
        RUN_ALL,
        f"{EXTEND} -o out.bin --save-model model",
        *(f"fitter convert v.bin out.{end}" for end in ("vec", "tsv", "txt.gz", "bin.xz")),
    ],
)
def test_a_command_replaces_its_own_output(cli, line):
    cli(line)
    names = set(files())
    cli(line)
    assert set(files()) == names


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_stored_folder_is_an_earlier_output(cli, version):
    shutil.copytree(Path(__file__).parent / "stored" / version / "constraints", "constraints")
    cli(COMPILE)
    names = sorted(path.name for path in Path("constraints").iterdir())
    assert names == ["attract.tsv", "repel.tsv", "resolved.morph", "summary.json"]


@pytest.mark.parametrize("flags", ["-o c/repel.tsv", "--report c", "--report v.fitted.bin"])
def test_two_outputs_cannot_share_a_name(cli, flags):
    assert_refused(cli, f"{RUN} --save-constraints c {flags}", "named for both")


def test_a_folder_keeps_the_users_own_files(cli, write):
    cli(COMPILE)
    mine = [write(f"constraints/{name}", "mine") for name in ("dropped.tsv", "lists.jsonl")]
    cli(COMPILE)
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert_refused(cli, f"{RUN} --save-constraints constraints", "not written by morphdsl")


def test_edited_tables_are_kept_as_are_their_edited_copies(cli, write):
    cli(f"{RUN} --save-constraints c")
    write("c/dropped.tsv", "my notes")
    cli(f"{RUN} --save-constraints c")
    (copy,) = Path("c").glob("dropped.edited*")
    write(copy, "more notes")
    write("c/dropped.tsv", "my notes")
    cli(f"{COMPILE} -o c")
    assert {path.read_text() for path in Path("c").glob("dropped*")} == {"my notes", "more notes"}


@pytest.mark.parametrize("name", ["attract.tsv", "resolved.morph", "summary.json"])
@pytest.mark.parametrize("target", ["words", "nothing"])
def test_a_link_in_the_folder_is_never_written_through(cli, name, target):
    cli(COMPILE)
    link = Path("constraints", name)
    link.unlink()
    link.symlink_to(Path("..", target))
    assert_refused(cli, COMPILE, "constraints/")
    cli(f"{COMPILE} --force")
    assert not link.is_symlink()
    assert (Path("words").read_text(), Path("nothing").exists()) == (
        "walk\nwalks\nwalking\n",
        False,
    )


def test_a_folder_is_saved_from_its_own_rules_but_not_over_included_ones(cli, write):
    cli(COMPILE)
    cli("fitter run --vectors v.bin --method morph-fix --save-constraints constraints")
    write("r.morph", 'include "constraints/resolved.morph"\nnever do dos\n')
    assert_refused(cli, COMPILE, "also an input")


def press_ctrl_c(*_):
    signal.raise_signal(signal.SIGINT)


@pytest.fixture
def changed_run(cli, write):
    """A command line that would change every output of an earlier run."""
    cli(RUN_ALL)
    write("r.morph", RULES + "never do dos\n")
    return RUN_ALL


def test_ctrl_c_during_the_report_changes_nothing(cli, monkeypatch, changed_run):
    monkeypatch.setattr("fitter.report.charts.histogram", press_ctrl_c)
    assert_refused(cli, changed_run, "any earlier output is unchanged")


def test_ctrl_c_while_extending_leaves_no_model(cli, monkeypatch):
    monkeypatch.setattr("fitter.subwords.job.save_vectors", lambda *_, **__: press_ctrl_c())
    assert_refused(cli, f"{EXTEND} --save-model model", "any earlier output is unchanged")


def test_ctrl_c_waits_until_every_output_has_its_place(cli, monkeypatch, changed_run):
    earlier, replace = files(), Path.replace

    def interrupted_replace(source, target):
        press_ctrl_c()
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupted_replace)
        assert "had already been written" in cli(changed_run, 1).stderr
    later = files()
    assert set(later) == set(earlier)
    for name in ("out.bin", "r.html", "c/attract.tsv", "c/summary.json"):
        assert later[Path(name)] != earlier[Path(name)]


def test_an_output_that_cannot_take_its_place_brings_the_others_back(cli, monkeypatch, changed_run):
    replace = Path.replace

    def replace_unless_open_elsewhere(source, target):
        if source.name == "repel.tsv":
            raise PermissionError(13, os.strerror(13))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open_elsewhere)
    assert_refused(cli, changed_run, "repel.tsv: cannot be written")


def test_saves_at_the_same_time_leave_one_whole_folder():
    start = Barrier(4)

    def save(name):
        rules = morphdsl.parse_rules(f"language en\nattract {name}: ~ -> ~s\n")
        constraints = morphdsl.compile_rules(rules, ["walk", "walks"])
        start.wait()
        for _ in range(20):
            morphdsl.save_constraints(constraints, "c", rules, with_dropped=name == "a")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save, "abcd"))
    (rule,) = load_constraints(Path("c")).rules.rules
    assert Path("c/attract.tsv").read_text() == f"walk\twalks\t{rule.name}\n"
    assert len(list(Path("c").iterdir())) == (5 if rule.name == "a" else 4)
