import pytest

from morphdsl import MorphError
from morphdsl.keys import Keys

HARMONY = "letter A = after last {{a, o, u}: a, {e, i}: e}\n"
HARMONY += "letter I = after last {a: ı, {o, u}: u, {e, i}: i}\n"


@pytest.mark.parametrize(
    ("rules", "words", "expected"),
    [
        ("attract r: ~ -> ~{s, ed}", "a as aed", "a as, a aed"),
        ("paradigm r: ~ -> ~{s, ed}", "a as aed bs bed", "a as, a aed, as aed"),
        ("paradigm r: ~{s, ed}", "a as aed bs", "as aed"),
        ("paradigm r: ~{a, b} -> ~c", "xa xb xc", "xa xc, xb xc"),
        ("attract r: ~en -> ge~t", "machen gemacht en get", "machen gemacht"),
        ("attract r: un~ed -> ~", "unasked ask", "unasked ask"),
        ("attract r: ~e -> ~{, [n]s}", "ae a as ans an", "ae a, ae as, ae ans"),
        ("paradigm r: go, went; be, am", "go went be am", "go went, be am"),
        ("attract r: ~ -> ~s\nif stem starts b", "ab abs ba bas", "ba bas"),
        ("attract r: ~e -> ~s\nif stem ends with a", "abe abs bae bas", "bae bas"),
        ("attract r: ~ -> ~s\nunless word contains bc", "abcd abcds ab abs", "ab abs"),
        ("attract r: ~ -> ~s\nif stem is {ab, c}", "ab abs cab cabs", "ab abs"),
        (
            "attract r: ~ -> ~s\nif stem longer than 1\nif stem shorter than 3",
            "a as bb bbs ccc cccs",
            "bb bbs",
        ),
        ("attract r: ~ -> ~s\nif known ~ing", "a as aing b bs", "a as"),
        ("attract r: ~ -> ~s\nif known 2 of ~{x, y, z}", "a as ax az b bs bx", "a as"),
        ("paradigm r: ~{x, y, z}\nif known 3 forms", "ax ay az bx by", "ax ay, ax az, ay az"),
        ("attract q: ~ -> ~x\nattract r: ~ -> ~s\nunless taken by q", "a ax as b bs", "a ax, b bs"),
        (
            "attract q: ~ -> ~x\nattract r: ~ -> ~xs\nif taken by earlier rules",
            "a ax axs b bxs",
            "a ax, a axs",
        ),
        ("attract q: ~s -> ~x\nattract r: ~ -> ~s\nexcept taken by q", "a as ax", "as ax"),
        ("paradigm r: ~{, s, ed}\nunless word is as", "a as aed b bs", "b bs"),
        ("paradigm r: ~{x, y, z}\nunless word ends z", "ax ay az bx by", "bx by"),
        ("paradigm r: ~{x, y}\nif word is ax", "ax ay bx by", "ax ay"),
        ("paradigm r: go, went, gone; be, am\nunless word is go", "go went gone be am", "be am"),
        (
            "map m = last {a: e}\nparadigm r: ~{, s}, m(~)\nunless word is men",
            "man mans men b bs",
            "b bs",
        ),
        (
            "attract q: ~ -> ~x\nparadigm r: ~{, s, ed}\nunless taken by q",
            "a ax as aed b bs",
            "a ax, b bs",
        ),
        ("paradigm r: ~ -> ~{s, ed}\nexcept a", "a as aed", "as aed"),
        ("attract r: ~ -> ~s\nexcept a, ~ss", "a as bs bss c cs", "c cs"),
        ("ignore as\nattract r: ~ -> ~s", "a as c cs", "c cs"),
        (
            "map m = last {au: äu, a: ä, u: ü}\nattract r: ~ -> m(~)er",
            "rathaus rathäuser räthauser rathaüser",
            "rathaus rathäuser",
        ),
        ("map m = first {a: oo}\nattract r: ~ -> m(~)", "baba booba baboo", "baba booba"),
        ("map m = initial {p: b}\nattract r: ~ -> m(~)", "pen ben apen aben", "pen ben"),
        ("map m = final {ец: ц}\nattract r: ~ -> m(~)а", "отец отца стол стола", "отец отца"),
        (
            "map m = final {kk: k} else ~\nattract r: ~a -> m(~)an",
            "kukka kukan kala kalan",
            "kukka kukan, kala kalan",
        ),
        (
            "map m = final {p: ~~}\nmap n = first {o: u}\nattract r: ~ -> n(m(~))ed",
            "stop stupped stopped",
            "stop stupped",
        ),
        (
            HARMONY + "attract r: ~ -> ~[lAr]I",
            "kol kolu kolı kolları kollaru",
            "kol kolu, kol kolları",
        ),
        (HARMONY + "attract r: ~mAk -> ~", "gelmek gelmak gel", "gelmek gel"),
        (
            'letter Y = after {a: y} else ""\nattract r: ~ -> ~Yi',
            "a ayi ai ab abi abyi",
            "a ayi, ab abi",
        ),
        ("attract r: ~ -> ~s", "Bush bushes bush Bushs BUSH BUSHS", "Bush Bushs, BUSH BUSHS"),
        ("attract r: ~ -> ~s", "a1 a1s . .s a- a-s o'k-a o'k-as", "o'k-a o'k-as"),
        ("attract r: ~ -> ~s", "é e\u0301 és", "é és, e\u0301 és"),
        (
            "alike {ё: е}\nparadigm r: ~ -> ~ём",
            "кон конём конем",
            "кон конём, кон конем, конём конем",
        ),
        ("lowercase {I: ı, İ: i}\nattract r: ı~ -> ı~lar", "Irk Irklar İrk İrklar", "Irk Irklar"),
    ],
)
def test_what_a_rule_links(links, rules, words, expected):
    assert links(rules, words)[0] == set(expected.split(", "))


def test_a_million_stacked_forms_are_matched_without_listing_them(links):
    rules = "set s = {a, b, c, d, e, f, g, h, i}\nattract r: ~ -> ~" + "[${s}]" * 6
    assert links(rules, "x xab xabcdef xabcdefg xz")[0] == {
        "x xab", "x xabcdef", "xab xabcdef", "xab xabcdefg", "xabcdef xabcdefg",
    }  # fmt: skip


def test_tagged_keys_link_within_a_tag(links):
    words = "walk_V walks_V walks_N en_walk en_walks de_walks"
    assert links("attract r: ~ -> ~s", words, key_pattern="{word}_{tag}")[0] == {"walk_V walks_V"}
    assert links("attract r: ~ -> ~s", words, key_pattern="en_{word}")[0] == {"en_walk en_walks"}
    with pytest.raises(MorphError, match="needs"):
        links("attract r: ~ -> ~s", words, key_pattern="{tag}")


@pytest.mark.parametrize(
    ("keys", "pattern"),
    [
        ("de_a de_b en_c", "en_{word}"),
        ("слово_NOUN идти_VERB", "{word}_{tag}"),
        ("/c/en/a /c/ru/б", "/c/en/{word}"),
        ("walk new_york walks", None),
    ],
)
def test_tagged_keys_are_recognised(keys, pattern):
    assert Keys(keys.split()).likely_pattern("en") == pattern
