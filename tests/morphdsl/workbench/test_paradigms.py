import json

from morphdsl import explain_word, parse_rules
from morphdsl.cli.word_pages import word_lines


def page(text, word, words, show_all=False):
    rules = parse_rules("language xx\n" + text, "t.morph")
    return "\n".join(word_lines(explain_word(rules, word, words.split()), show_all)) + "\n"


VERB = """part P = [an]
set gender = {masc: o, fem: a}
set person =
    |   | sg | pl   |
    | 1 | o  | amo  |
    | 2 | i  | -    |
paradigm verb: P~are -> P~ando
    | present    | sg       | pl    |
    |------------|----------|-------|
    | 1          | P~o      | P~iamo, P~emo |
    | past       | P~av${person} |
    | participle | P~at${gender} |
    except anamemo
attract clitic: ~ando -> ~ando{lo, la}
    extends verb
repel negated: ~ -> non~
never anamare anamata
"""


def test_a_paradigm_is_laid_out_as_it_was_written():
    words = "anamare anamo anamemo anamavo anamata anamando anamandolo nonanamavo"
    assert (
        page(VERB, "anamavo", words)
        == """\
anamavo: past 1 sg
  lemma anamare, stem am, P = an, rule `verb`  (t.morph:8:1)

  |                 | anamando  |
  | participle masc | (anamato) |
  | participle fem  | [anamata] |

  | present | sg    | pl                    |
  |---------|-------|-----------------------|
  | 1       | anamo | (anamiamo), [anamemo] |

  | past | sg        | pl          |
  |------|-----------|-------------|
  | 1    | anamavo   | (anamavamo) |
  | 2    | (anamavi) | -           |

  Rule `clitic` adds:
  | anamando | anamandolo, (anamandola) |
  [anamata]: kept apart from anamare by `never`  (t.morph:18:1)
  [anamemo]: kept out by `except anamemo`  (t.morph:14:5)

Opposites, by rule `negated`  (t.morph:17:1)
  nonanamavo

Forms in round brackets are not in the vocabulary.
"""
    )


def test_each_reading_has_its_own_tables_and_they_are_plain_data(cli, write):
    write("r.morph", "language en\nattract noun: ~ -> ~{plural: s}\nparadigm verb: ~e -> ~{es, ed}")
    write("words", "axe\naxes\n")
    found = json.loads(cli("morphdsl explain r.morph axes --vocab words --json").stdout)
    noun, verb = found["readings"]
    assert (noun["lemma"], noun["labels"], verb["stem"]) == ("axe", ["plural"], "ax")
    form = {"form": "axes", "known": True, "kept_out": None}
    assert noun["tables"] == [
        {
            "title": "",
            "columns": [""],
            "rows": [{"label": "plural", "cells": [[form]]}],
            "rule": "noun",
            "is_added": False,
            "is_complete": True,
        }
    ]


def test_a_large_paradigm_shows_known_forms_and_is_cut_short():
    letters = "abcdefghijklmnopqrst"
    slot = ", ".join(f"{letter}: {letter}" for letter in letters)
    text = f"set slot = {{{slot}}}\nparadigm noun: ~ -> ~${{slot}}${{slot}}"
    words = "ev " + " ".join(f"ev{one}{other}" for one in letters[:5] for other in letters)
    short, whole = page(text, "evab", words), page(text, "evab", words, show_all=True)
    assert "41 more lines, which --all shows" in short and "| e t | evet |" not in short
    assert "| e t | evet |" in whole and "evtt" not in whole


def test_right_to_left_words_keep_their_cells():
    text = "paradigm noun: ~\n | | sg | pl |\n | a | ~ | ~ים |"
    assert "| a | \u200eספר\u200e | \u200eספרים\u200e |" in page(text, "ספר", "ספר ספרים")


def test_a_word_that_was_added_to_answer_is_not_shown_as_known():
    assert "Walk, (Walks), (Walked)" in page("paradigm v: ~ -> ~{s, ed}", "Walks", "Walk")


def test_added_forms_leave_out_what_the_paradigm_has_already():
    text = "paradigm a: ~ -> ~s\nparadigm b: ~ -> ~[s, x]\n extends a\n except taken by a"
    shown = page(text, "cat", "cat cats catx")
    assert "| cat | catx |" in shown and "[cats]" not in shown


def test_a_table_of_many_rows_has_only_its_known_forms():
    slot = "{a: a, b: b, c: c, d: d, e: e}"
    shown = page(f"paradigm noun: ~ -> ~{slot}{slot}", "ev", "ev evab")
    assert "| a b | evab |" in shown and "(evac)" not in shown


def test_a_paradigm_that_two_readings_share_is_drawn_once():
    shown = page("paradigm a: ~ -> ~{s, ss}\nparadigm b: ~ -> ~s\n extends a", "ass", "a as ass")
    assert shown.count("a, as, ass") == 1 and "Its paradigm is shown above." in shown
