import pytest

from morphdsl import MorphError, RuleError, compile_rules, load_rules, parse_rules

WORDS = ["walk", "walks", "new", "news", "tent", "intent", "happy", "unhappy"]


def pairs(rules):
    constraints = compile_rules(rules, WORDS)
    return {
        pair[:2]
        for kind in (constraints.attract, constraints.repel)
        for pair in constraints.named(kind)
    }


def test_includes_and_lists_are_found_beside_the_file_and_written_in(write):
    write("rules/parts/plural.morph", 'attract plural: ~ -> ~s\n  except from "keep.txt"\n')
    write("rules/parts/keep.txt", "\ufeffNews\r\n\r\nfrom\r\n")
    write("rules/never.csv", "word1,word2\ntent,intent\n")
    main = 'language en\ninclude "parts/plural.morph"\ninclude "parts/plural.morph"\n'
    main += 'repel negated: ~ -> {un, in}~\nnever from "never.csv"\n'
    rules = load_rules(write("rules/main.morph", main))
    assert pairs(rules) == {("walk", "walks"), ("happy", "unhappy")}
    assert pairs(parse_rules(rules.text)) == pairs(rules)


def test_a_file_hides_the_bundled_one_of_its_name(write):
    assert len(load_rules("en.morph").rules) > 1
    write("en.morph", "language en\nattract mine: ~ -> ~s")
    assert [rule.name for rule in load_rules("en.morph").rules] == ["mine"]


def test_a_missing_file_suggests_a_bundled_one():
    with pytest.raises(MorphError, match=r"did you mean `ru\.morph`"):
        load_rules("ru.morf")


def test_include_cycles_are_refused(write):
    write("b.morph", '\ninclude "a.morph"')
    with pytest.raises(RuleError, match=r"b\.morph:2:1: .* a\.morph -> b\.morph -> a\.morph"):
        load_rules(write("a.morph", 'language en\ninclude "b.morph"'))


def test_deep_includes_are_refused(write):
    for depth in range(30):
        write(f"{depth}.morph", f'language en\ninclude "{depth + 1}.morph"')
    with pytest.raises(RuleError, match="nested more than 20 deep"):
        load_rules("0.morph")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_files_from_other_systems_read_the_same(write, line_end):
    text = "\ufefflanguage en\n\n\tattract plural:\u00a0~ -> ~s  # note\n\texcept news\n"
    assert pairs(load_rules(write("a.morph", text.replace("\n", line_end)))) == {("walk", "walks")}


@pytest.mark.parametrize("encoding", ["utf-16-le", "cp1251"])
def test_other_encodings_are_named(write, encoding):
    with pytest.raises(MorphError, match=r"a\.morph: line \d is not UTF-8"):
        load_rules(write("a.morph", "language ru\nattract a: ~ -> ~ами\n".encode(encoding)))


def test_keywords_are_words_inside_a_list():
    rules = parse_rules("language en\nparadigm a: sets,\n  set, if,\n  never\n  expect set if\n")
    assert len(compile_rules(rules, ["set", "sets", "if", "never"]).attract) == 6
