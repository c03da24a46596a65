import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fitter import load_vectors, save_vectors

RULES = "language en\nparadigm verb: ~ -> ~{s, ed}\nrepel negated: ~ -> un~\n expect do undo\n"
FITTER = [sys.executable, "-c", "from fitter.cli import main; main()"]


@pytest.fixture(autouse=True)
def _files(write, random_space):
    write("r.morph", RULES)
    write("words", "walk\nwalks\n")
    save_vectors(random_space("walk walks walked do undo dos"), "v.vec")


def run(cli, flags):
    return json.loads(cli(f"fitter run --json {flags}").stdout)


def test_with_nothing_named_it_runs_on_the_sample_and_says_so(cli):
    done = cli("fitter run")
    assert "bundled sample" in done.stderr
    assert "Wrote   sample-en.fitted.vec" in done.stdout
    assert "before" in cli("fitter run").stdout


def test_the_sample_suits_the_compiled_rules(cli):
    cli("morphdsl compile paper/ru.morph")
    assert run(cli, "")["output"] == "sample-ru.fitted.vec"
    assert "--vectors" in cli("fitter run --rules paper/de.morph", 1).stderr


def test_json_and_the_default_name(cli):
    result = run(cli, "--vectors v.vec --rules r.morph --preset paper")
    assert set(result["seconds"]) == {"read", "compile", "fit", "write"}
    assert (result["attract"], result["repel"], result["pair_visits"]) == (4, 1, 100)
    assert load_vectors("v.fitted.vec").words == load_vectors("v.vec").words


def test_compiling_first_gives_the_same_vectors_whatever_the_word_list(cli):
    cli("morphdsl compile r.morph --vocab words")
    cli("fitter run --vectors v.vec -o a.bin")
    cli("fitter run --vectors v.vec --rules r.morph -o b.bin")
    assert Path("a.bin").read_bytes() == Path("b.bin").read_bytes()


def test_saved_constraints_repeat_the_run(cli, write):
    write("pairs.txt", "other1 other2\nother1 nothing\n")
    done = cli(
        "fitter run --vectors v.vec --rules r.morph --attract pairs.txt "
        "--save-constraints c -o a.bin"
    )
    assert "skipped 1 of 2 entries with unknown words, such as nothing" in done.stderr
    cli("fitter run --vectors v.vec --constraints c -o b.bin")
    assert Path("a.bin").read_bytes() == Path("b.bin").read_bytes()
    as_lists = run(cli, "--vectors v.vec --attract c/attract.tsv --repel c/repel.tsv")
    assert (as_lists["attract"], as_lists["repel"]) == (5, 1)


def test_saved_paradigms_are_whole_though_the_fit_samples_them(cli, write):
    write("r.morph", "language en\nparadigm all: walk, walks, walked, do, dos")
    assert run(cli, "--vectors v.vec --rules r.morph --save-constraints c")["attract"] == 5
    assert len(Path("c/attract.tsv").read_text().splitlines()) == 10


def test_dropped_pairs_are_saved_with_their_reason(cli, write):
    write("r.morph", RULES + "never do undo\n")
    cli("fitter run --vectors v.vec --rules r.morph --save-constraints c")
    assert Path("c/dropped.tsv").read_text() == "do\tundo\tnegated\tnever\n"


def test_attract_pairs_that_never_removes_are_saved_too(cli, write):
    write("r.morph", RULES + "never walk walks\n")
    cli("fitter run --vectors v.vec --rules r.morph --save-constraints c")
    assert Path("c/dropped.tsv").read_text() == "walk\twalks\tverb\tnever\n"


def test_a_saved_gold_paradigm_repeats_its_run(cli, write, random_space):
    forms = "be am is are was were been".split()
    save_vectors(random_space(forms), "v.vec")
    write("gold", "".join(f"be\t{form}\tV;PST\n" for form in forms))
    first = run(cli, "--vectors v.vec --attract gold --save-constraints c -o a.bin")
    again = run(cli, "--vectors v.vec --constraints c -o b.bin")
    assert (first["attract"], again["attract"]) == (7, 7)
    assert Path("a.bin").read_bytes() == Path("b.bin").read_bytes()


def test_edited_tables_stop_the_run(cli, write):
    cli("morphdsl compile r.morph --vocab words")
    write("constraints/attract.tsv", "walk\twalks\tverb\r\n")
    cli("fitter run --vectors v.vec")
    write("constraints/attract.tsv", "walk\tdo\tverb\n")
    assert "--attract constraints/attract.tsv" in cli("fitter run --vectors v.vec", 1).stderr


@pytest.mark.parametrize("version", ["1", "2"])
def test_files_stored_in_each_format_still_open(cli, version):
    shutil.copytree(Path(__file__).parents[2] / "stored" / version, ".", dirs_exist_ok=True)
    result = run(cli, "")
    assert (result["attract"], result["repel"], result["settings"]["epochs"]) == (5, 1, 2)


def test_flags_beat_the_settings_file(cli, write):
    write(
        "fitter.toml",
        "\ufeffvectors = 'v.vec'\r\nconstraints = 'none'\r\n"
        "epochs = 2\r\nbatch-size = 7\r\nkeep = 1\r\n",
    )
    settings = run(cli, "--rules r.morph --epochs 3")["settings"]
    assert (settings["epochs"], settings["batch_size"], settings["keep"]) == (3, 7, 1)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("epoch = 2", "did you mean `epochs`"),
        ("epochs = 'two'", "whole number"),
        ("epochs = 0", "from 1"),
        ("keep = nan", "number"),
        ("vet = 'no'", "true or false"),
        ("vectors = 3", "quotes"),
        ("preset = 'best'", "paper"),
        ("format = 'gensim'", "pickles"),
        ("[run]", "section"),
        ("vectors = v.vec", "quotes"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(cli, write, line, said):
    write("fitter.toml", f"# mine\n{line}\n")
    message = cli("fitter run", 1).stderr
    assert all(part in message for part in ("fitter.toml", "line 2", said))


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--vectors none.vec --rules r.morph", "none.vec: cannot be read"),
        ("--vectors cut.vec --rules r.morph", "cut.vec: line"),
        ("--vectors v.vec --rules bad.morph", "bad.morph:2:18"),
        ("--vectors v.vec --rules paper/ru.morph", "matches nothing"),
        ("--vectors v.vec --attract words", "line 1"),
        ("--vectors v.vec", "--rules"),
        ("--vectors v.vec --constraints .", "not a constraints folder"),
        ("--vectors out.vec --rules r.morph", "also an input"),
        ("--vectors v.vec --rules r.morph --report r.morph", "also an input"),
        ("--vectors v.vec --rules r.morph --report bad.morph", "rule file"),
        ("--vectors v.vec --rules r.morph --report none/r.html", "no folder"),
        ("--rules r.morph", "not a sample's result"),
    ],
)
def test_bad_input_leaves_earlier_output_whole(cli, write, flags, said):
    earlier = Path("v.vec").read_bytes()
    write("out.vec", earlier)
    write("cut.vec", earlier[:-100])
    write("bad.morph", "language en\nattract a: ~ -> ~${x}")
    assert said in cli(f"fitter run -o out.vec {flags}", 1).stderr
    assert Path("out.vec").read_bytes() == earlier


@pytest.mark.parametrize("flags", ["--epochs 0", "--rules a --constraints b", "--method best"])
def test_bad_usage_exits_2(cli, flags):
    assert "Usage:" in cli(f"fitter run {flags}", 2).stderr


def test_tagged_keys_get_a_hint_that_works(cli, random_space):
    save_vectors(random_space("walk_VERB walks_VERB walks_NOUN", others=0), "v.vec")
    assert (
        "--key-pattern '{word}_{tag}'"
        in cli("fitter run --vectors v.vec --rules r.morph", 1).stderr
    )
    assert run(cli, "--vectors v.vec --rules r.morph --key-pattern {word}_{tag}")["attract"] == 1


@pytest.mark.parametrize("method", ["morph-fix", "stem", "retrofit", "counter-fit"])
def test_baselines_run(cli, write, method):
    write("counts", "walk 1\nwalks 9\n")
    flags = f"--vectors v.vec --rules r.morph --method {method} --counts counts --report r.html"
    assert run(cli, f"{flags} --save-constraints c")["fitted_words"] >= 3
    assert Path("v.fitted.vec").read_bytes() != Path("v.vec").read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
def test_a_full_disk_leaves_earlier_output_whole(cli, write):
    import resource

    cli("fitter run")
    earlier = sorted(Path().iterdir()), Path("sample-en.fitted.vec").read_bytes()

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    done = subprocess.run(
        [*FITTER, "run", "--seed", "1"], preexec_fn=small_disk, capture_output=True, text=True
    )
    assert (done.returncode, "cannot be written" in done.stderr) == (1, True)
    assert (sorted(Path().iterdir()), Path("sample-en.fitted.vec").read_bytes()) == earlier


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
def test_the_first_run_says_that_it_compiles_and_can_be_interrupted(write):
    write("v.fitted.vec", "1 1\nearlier 1.0\n")
    line = [*FITTER, "run", "--vectors", "v.vec", "--rules", "r.morph"]
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    with subprocess.Popen(line, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert "Compiling" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "interrupted; any earlier output is unchanged\n"
    assert (process.returncode, Path("v.fitted.vec").read_text()) == (1, "1 1\nearlier 1.0\n")


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_a_list_may_be_a_pipe(cli):
    reading, writing = os.pipe()
    os.write(writing, b"walk do\nwalks dos\n")
    os.close(writing)
    assert run(cli, f"--vectors v.vec --attract /dev/fd/{reading}")["attract"] == 2
    os.close(reading)


def test_a_folder_that_is_older_than_its_rules_is_pointed_out(cli, write):
    cli("morphdsl compile r.morph --vocab words")
    assert "has changed" not in cli("fitter run --vectors v.vec").stderr
    write("r.morph", RULES + "never do undo\n")
    assert "r.morph has changed" in cli("fitter run --vectors v.vec").stderr


def test_a_run_with_no_pair_left_writes_nothing(cli, write):
    write("pairs", "do undo\n")
    assert (
        "no repel pairs" in cli("fitter run --vectors v.vec --repel pairs --attract-only", 1).stderr
    )
    assert not Path("v.fitted.vec").exists()
