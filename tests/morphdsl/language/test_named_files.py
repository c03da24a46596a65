from pathlib import Path

import pytest

from morphdsl import load_rules

RULES = "language en\nattract plural: ~ -> ~s\n"
PRIVATE = [
    "PASSWORD=swordfish\n",
    "notes\nplans\nideas\nPASSWORD=swordfish\n",
    "[default]\nsecret = swordfish\n",
    "password: swordfish7\n",
    "swordfish:x:0:0:root:/root:/bin/sh\n",
    "https://me:swordfish@example.org\n",
    "-----BEGIN PRIVATE KEY-----\nswordfish\n-----END PRIVATE KEY-----\n",
    "swordfish_0123456789abcdefghij\n",
    "swordfish is what we ate that night\nand nobody must know\n",
    '{"token": "swordfish"}\n',
]


@pytest.fixture(autouse=True)
def _words(write):
    write("words", "walk\nwalks\n")


def assert_refused_unquoted(cli, rules, cause):
    said = cli(f"morphdsl compile {rules} --vocab words", 1).output
    assert cause in said
    assert "swordfish" not in said
    assert not Path("constraints").exists()


@pytest.mark.parametrize("text", PRIVATE)
@pytest.mark.parametrize("keyword", ["ignore", "except", "never"])
def test_a_private_file_is_not_taken_for_a_list(cli, write, keyword, text):
    write("private", text)
    write("sent/r.morph", f'{RULES}{keyword} from "../private"\n')
    assert_refused_unquoted(cli, "sent/r.morph", "private: is not a word list")


@pytest.mark.parametrize("text", [*PRIVATE, "# swordfish\n", "swordfish\n"])
def test_a_private_file_is_not_taken_for_rules(cli, write, text):
    write("private", text)
    write("sent/r.morph", f'{RULES}include "../private"\n')
    assert_refused_unquoted(cli, "sent/r.morph", "private: is not a rule file")
    assert_refused_unquoted(cli, "private", "private: is not a rule file")


@pytest.mark.parametrize("line", ['include "link.morph"', 'ignore from "link.morph"'])
def test_a_link_does_not_disguise_a_private_file(cli, write, line):
    write("sent/r.morph", f"{RULES}{line}\n")
    Path("sent/link.morph").symlink_to(write("private", "swordfish7\n").resolve())
    assert_refused_unquoted(cli, "sent/r.morph", "link.morph: is not a")


@pytest.mark.parametrize(("name", "text"), [(".pin", "swordfish7\n"), ("env", "KEY=swordfish\n")])
def test_a_private_file_beside_the_rules_is_refused_too(cli, write, name, text):
    write(name, text)
    write("r.morph", f'{RULES}ignore from "{name}"\n')
    assert_refused_unquoted(cli, "r.morph", "is not a word list")


@pytest.mark.parametrize(
    "text",
    [
        "# names\nnews\nNew York\no'clock\nR2D2\nहिन्दी\n",
        "news 1200\nseries 7\n",
        "word,note\nnews,it is a mass noun\n",
        "news  # it is a mass noun\n",
    ],
)
def test_a_list_may_lie_outside_the_folder(write, text):
    write("shared/names", text)
    rules = load_rules(write("en/r.morph", f'{RULES}ignore from "../shared/names"\n'))
    assert '"news"' in rules.text


def test_a_list_beside_the_rules_may_hold_odd_words(write):
    write("odd", "mp3\nc++\n=1+1\n")
    assert '"=1+1"' in load_rules(write("r.morph", f'{RULES}ignore from "odd"\n')).text


def test_rules_may_have_any_name(write):
    write("plural.txt", RULES)
    assert len(load_rules(write("en/main", 'include "../plural.txt"\n')).rules) == 1
