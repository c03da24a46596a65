"""What lemmas, capitals, marks, punctuation and exclusive rules do to a few words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphdsl import Analysis, Spelling, check_rules, compile_rules, parse_rules


def links(text, words):
    constraints = compile_rules(parse_rules(f"language xx\n{text}"), words.split())
    pairs = [*constraints.named(constraints.attract), *constraints.named(constraints.repel)]
    return sorted(f"{left} {right}" for left, right, _ in pairs)


NOUNS = "attract noun: ~ -> ~e\n    if capitalised or known ~es"


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        # Capitals
        (NOUNS, "Tag Tage lauf laufe", ["Tag Tage"]),
        (NOUNS, "Tag TAG TAGE TAGES LAUF LAUFE", ["TAG TAGE"]),
        (NOUNS, "tag tage tages lauf laufe", ["tag tage"]),
        ("attract noun: ~ -> ~e\n    if capitalised", "tag tage", ["tag tage"]),
        ("attract verb: ~ -> ~e\n    unless capitalised", "Tag Tage lauf laufe", ["lauf laufe"]),
        ("attract r: ~ -> ~s\n  if stem is a\n  or stem is b", "a as b bs c cs", ["a as", "b bs"]),
        # Punctuation is matched only where a pattern spells it.
        ('attract case: ~ -> ~":"n', "eu eu:n a:b a:b:n", ["eu eu:n"]),
        ('attract case: ~":"n -> ~":"ssa', "eu:n eu:ssa 3:n 3:ssa", ["eu:n eu:ssa"]),
        ("attract plural: ~ -> ~s", "a.b a.bs 3 3s", []),
        ("alike {’: '}\nattract case: ~ -> ~'de", "izmir izmir’de", ["izmir izmir’de"]),
        ("attract plural: ~ -> ~-~", "a- a--a- a a-a", ["a a-a"]),
        (
            "attract r: ~ -> ~\u200fים\u200e\nnever \u200fמ מים\u200e",
            "ספר ספרים מ מים",
            ["ספר ספרים"],
        ),
        # Marks and decomposed letters
        ("alike without marks\nattract plural: ~ -> ~ים", "סֵפֶר ספרים", ["סֵפֶר ספרים"]),
        (
            "decompose\nmap plain = last {◌́: }\nattract r: ~ -> plain(~)es",
            "avión aviones",
            ["avión aviones"],
        ),
        ("decompose\nalike {◌̈: }\nattract r: ~ -> ~e", "gast gäste", ["gast gäste"]),
        ("decompose\nattract r: ~ㄹ다 -> ~ㄴ다", "살다 산다 사다", ["살다 산다"]),
        # An exclusive rule keeps its words from the rules below, unless they list them.
        (
            "paradigm we: us, we\n    exclusive\nparadigm noun: ~ -> ~{s, x}",
            "we us u ux wes wex",
            ["u ux", "we us"],
        ),
        (
            "paradigm be: sein, ist\n    exclusive\nparadigm his: sein, seine",
            "sein ist seine",
            ["sein ist", "sein seine"],
        ),
        (
            "paradigm we: we, us\n    exclusive\nattract c: ~ -> ~q\n    extends we",
            "we us usq",
            ["us usq", "we us", "we usq"],
        ),
        (
            "ignore k\nparadigm n: ~ -> ~{s, t}\nattract c: ~ -> ~q\n    extends n",
            "k ks kt ksq",
            ["ks ksq", "ks kt"],
        ),
        (
            "paradigm n: ~ -> ~s\nparadigm p: ~ -> re~\n    extends n\n    except cats",
            "cat cats recat",
            ["cat cats", "cat recat"],
        ),
        # A line under a listing sees only the rules above its class.
        (
            "class c(<a>, <b>): <a> -> <b>\nattract n: ~ -> ~s\nc: go went\n"
            "    unless taken by earlier rules\n    except forms of x",
            "go went gos",
            ["go gos", "go went"],
        ),
        # A spare semicolon or line of dashes swallows nothing.
        (
            "class c(<a>, <b>): <a> -> <b>;\nc: go went;\nc: do did;\nexclusive",
            "do did",
            ["do did"],
        ),
        ("paradigm be: be\n| | sg |\n| 1 | am |\n|--|--|\n| 3 | is |\n|--|--|", "be am", ["be am"]),
        ("paradigm be: be\n| | sg |\n| 1 | am |\n|--|--|\n| 3 | is |\n|--|--|", "be is", ["be is"]),
        # Two rules that extend one lexeme share it.
        (
            "attract n: ~ -> ~s\nparadigm a: ~ -> x~\nextends n\nparadigm b: ~ -> ~y\nextends n",
            "k ks xk ksy",
            ["k ks", "k ksy", "k xk", "ks ksy", "ks xk", "xk ksy"],
        ),
        # `never forms of` also holds for opposites, and for what they pass on.
        (
            "attract a: ~ -> ~t\nrepel r: ~ -> o~\nrepel transitively\nnever forms of rolig orolig",
            "rolig roligt orolig oroligt",
            ["orolig oroligt", "rolig roligt"],
        ),
        # Words that are keywords now are still words where they were before.
        ("attract r: ~ -> ~y\nnever an any,\n    part party,\n    class classy", "part party", []),
        ("attract r: ~ -> ~ {a} or, ~if", "t taor tif", ["t taor", "t tif"]),
        ("attract r: ~ -> ~s\nnever forms of", "form forms of", ["form forms"]),
        ("class r(<a>, <b>): <a> -> <b>\nr: go went;\n    set sat", "set sat", ["set sat"]),
    ],
)
def test_links(text, words, expected):
    assert links(text, words) == expected


def test_a_test_keeps_its_capitals_only_if_the_file_asks_about_them():
    tests = "\n    expect Tag Tage\n    reject lauf laufe given Tag"
    assert check_rules(parse_rules(f"language de\n{NOUNS}{tests}")).diagnostics == []
    plain = parse_rules("language de\nattract noun: ~ -> ~e\n    expect Tag tage")
    assert check_rules(plain).diagnostics == []


@pytest.mark.parametrize(
    ("words", "lemma"), [("ninasoma anasoma", "kusoma"), ("Ninasoma Anasoma Kusoma", "Kusoma")]
)
def test_a_lemma_line_names_the_lemma_whether_it_is_known_or_not(words, lemma):
    rules = parse_rules("language sw\nparadigm verb: {ni, a}na~a\n    lemma ku~a")
    assert [reading.lemma for reading in Analysis(rules, words.split()).readings(1)] == [lemma]


def test_the_lemma_is_the_form_that_was_written_first():
    rules = parse_rules("language it\nparadigm good: buon{masculine: o, feminine: a}, buon")
    (reading,) = Analysis(rules, ["buon", "buona", "buono"]).readings(0)
    assert reading.lemma == "buono"


def test_an_including_file_adds_words_to_a_class(write):
    write("base.morph", "language en\nclass strong(<base>, <past>): <base> -> <past>\n")
    rules = parse_rules('include "base.morph"\nstrong: dive dove\n    expect dive dove', "my.morph")
    result = check_rules(rules)
    assert (result.tests, result.diagnostics) == (1, [])


@pytest.mark.parametrize(
    "table",
    [
        "| | sg | pl |\n| nom | ~a | ~e |\n| gen | ~e | - |",
        "|     | sg | pl\n| nom | ~a | ~e\n| gen | ~e | —",
        "\n|\t|sg|pl|  # a comment\n|:--|:--|--:|\n\n|nom|~a|~e|\n|---+---+---|\n|gen|~e||",
    ],
)
def test_a_table_is_read_however_it_is_drawn(table):
    def labelled(table):
        (rule,) = parse_rules(f"language xx\nparadigm noun: ~a\n{table}").rules
        return rule.entries[0].labelled

    assert labelled(table) == labelled("| | sg | pl |\n| nom | ~a | ~e |\n| gen | ~e | |")


@given(st.text(st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3) | st.sampled_from("éüa")))
def test_a_decomposed_spelling_is_shown_as_it_was_written(word):
    spelling = Spelling(decomposed=True)
    assert spelling.shown(spelling.fold(word)) == word
