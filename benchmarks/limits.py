"""Rule files at the stated limits, compiled under a 2 GB cap. Name some to run only those.

Each must finish, or be refused with a message, within a few seconds.
"""

import resource
import subprocess
import sys
import tempfile
import time
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

from common import print_markdown

import morphdsl

WORDS = [word for word in morphdsl.load_word_list("de").words if word.isalpha()]
LETTERS = ", ".join(ascii_lowercase)
ENDINGS = ["".join(letters) for letters in islice(product(ascii_lowercase, repeat=3), 0, None, 8)]


def listed(first, count):
    return ", ".join(f'"{word}"' for word in WORDS[first : first + count])


def rules(line, count=2000):
    return "".join(line.replace("#", str(n)).replace("@", ENDINGS[n]) + "\n" for n in range(count))


FILES = {
    "words-by-words": f"attract r: {{{listed(0, 30_000)}}} -> {{{listed(30_000, 30_000)}}}",
    "huge-paradigm": f"paradigm r: {listed(0, 70_000)}",
    "large-paradigm": f"paradigm r: {listed(0, 6000)}",
    "transitive-product": f"paradigm r: {listed(0, 4000)}\n"
    f"repel s: {{{listed(0, 1000)}}} -> {{{listed(4000, 1000)}}}\nrepel transitively",
    "unknown-names": rules("set ending-# = a") + rules("attract r#: ~ -> ~${endnig-#}"),
    "many-rules": rules("attract r#: ~ -> ~@"),
    "many-rules-with-tests": rules(
        "attract r#: ~ -> ~@\n expect haus haus@\n reject a a@\n if stem longer than 1"
    ),
    "many-broad-rules": rules("attract r#: ~ -> ~{e, en, s, @}"),
    "many-maps": "map m = last {a: ä}\n"
    + rules("attract r#: ~ -> m(~)@\n unless taken by earlier rules"),
    "many-entries": "attract r: " + "~ -> ~e; " * 4999,
    "many-word-entries": "paradigm r: " + "; ".join(listed(2 * n, 2) for n in range(4999)),
    "many-conditions": "attract r: ~ -> ~e\n" + "unless stem contains qq\n" * 9990,
    "many-exceptions": rules("attract r#: ~e -> ~@") + rules("ignore ~@, q~"),
    "suffix-slots": "paradigm r: ~ -> ~" + f"[{LETTERS}]" * 4,
    "prefix-slots": "paradigm r: ~ -> " + f"[{LETTERS}]" * 4 + "~",
    "prefix-letters": "letter A = after last {a: a} else e\nattract r: ~ -> "
    + f"[{LETTERS}]" * 4
    + "~A",
    "optional-slots": "paradigm r: " + "[e]" * 9 + "~" + "[e]" * 10,
    "open-parts": f"part X = any letters\nparadigm r: X~ -> ~X[{LETTERS}]",
    "closed-parts": f"part C = [{LETTERS}]\nparadigm r: "
    + "".join(f"C{n}" for n in range(30))
    + " -> C1",
    "huge-class": "class r(<a>, <b>): ~<a> -> ~<b>\nr: "
    + "; ".join(f'e "{word}"' for word in WORDS[:20_000]),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))


def row(name, command, folder):
    (folder / "r.morph").write_text(f"language de\n{FILES[name]}\n", encoding="utf-8")
    line = [Path(sys.executable).with_name("morphdsl"), command, "r.morph"]
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    try:
        done = subprocess.run(
            line, cwd=folder, capture_output=True, text=True, preexec_fn=cap_memory, timeout=40
        )
        said = (done.stderr or done.stdout).partition("\n")[0][:110] if done.returncode else "done"
    except subprocess.TimeoutExpired:
        said = "STOPPED"
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return name, command, f"{time.perf_counter() - start:.1f} s", f"{processor:.1f} s", said


if __name__ == "__main__":
    commands = [name for name in ("compile", "check") if name in sys.argv] or ["compile", "check"]
    names = [name for name in FILES if name in sys.argv] or FILES
    with tempfile.TemporaryDirectory() as scratch:
        rows = (row(name, command, Path(scratch)) for name in names for command in commands)
        print_markdown(["file", "command", "time", "processor time", "outcome"], rows)
