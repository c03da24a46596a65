"""The bundled rules on treebanks, beside a stemmer, a dictionary and the paper's rules.

    python benchmarks/rules.py [--split dev] [--earlier FOLDER] [LANGUAGE...]

A cell is precision / recall / F1, and "common" is the recall among the 5,000 commonest words. The
vocabulary is wordfreq's list with the treebank's words after it, so rare forms count. Snowball and
simplemma link the words that they give one stem or lemma.

All are judged on the same lower-cased words. `morphdsl score` instead compares words as the rules
spell them, which would let an `alike` line change the test.
"""

import argparse
from pathlib import Path

import simplemma
from common import print_markdown

import morphdsl
from fitter.datasets import find_dataset
from morphdsl.files.gold import without_points
from morphdsl.language.loader import bundled_folder
from morphdsl.workbench.gold_index import GoldIndex, gold_words

EVERY_LANGUAGE = "en de it ru es fr pl fi tr ar el he hr id nl pt".split()
SIMPLEMMA_CODES = {"hr": "hbs"}
LOWERCASE = {"tr": (("I", "ı"), ("İ", "i"))}


def indexed_gold(language, split):
    spelling = morphdsl.Spelling(lowercase=LOWERCASE.get(language, ()))
    gold = morphdsl.read_gold(find_dataset(f"ud-{language}-{split}"))
    words = morphdsl.load_word_list(language).words
    own_words = set(map(without_points, gold_words(gold, spelling)))
    words += sorted(own_words.difference(words))
    return GoldIndex(gold, morphdsl.Vocabulary(words, spelling), language)


def accuracy_of_rules(gold, path):
    if not path.exists():
        return None
    constraints = morphdsl.compile_rules(morphdsl.load_rules(path), gold.vocabulary.keys)
    return gold.accuracy(path.name, gold.numbered(gold.linked_rows(constraints)))


def accuracy_of_simplemma(gold):
    code = SIMPLEMMA_CODES.get(gold.language, gold.language)
    lemmas = [simplemma.lemmatize(word, lang=code) for word in gold.words]
    return gold.accuracy_of_stems("simplemma", map(gold.vocabulary.spelling.lower, lemmas))


def cell(found):
    return f"{found.precision or 0:.3f} / {found.recall:.3f} / {found.f1:.3f}" if found else ""


def common_cell(found):
    return f"{found.common_recall:.3f}" if found else ""


def row(language, split, earlier):
    gold, name = indexed_gold(language, split), f"{language}.morph"
    ours = accuracy_of_rules(gold, bundled_folder() / name)
    papers = accuracy_of_rules(gold, bundled_folder() / "paper" / name)
    cells = [language, cell(ours), common_cell(ours)]
    cells += map(cell, (gold.snowball, accuracy_of_simplemma(gold), papers))
    if earlier:
        old = accuracy_of_rules(gold, earlier / name)
        cells += [cell(old), common_cell(old)]
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("languages", nargs="*", default=EVERY_LANGUAGE)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--earlier", type=Path, metavar="FOLDER", help="rule files to compare with")
    arguments = parser.parse_args()
    headings = ["", "our rules", "common", "Snowball", "simplemma", "the paper's rules"]
    if arguments.earlier:
        if not arguments.earlier.is_dir():
            parser.error(f"{arguments.earlier} is not a folder")
        headings += ["earlier rules", "common"]
    rows = (row(code, arguments.split, arguments.earlier) for code in arguments.languages)
    print_markdown(headings, rows)


if __name__ == "__main__":
    main()
