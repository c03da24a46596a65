"""How often the first lemma of `morphdsl lemmas` is right, beside simplemma's.

    python benchmarks/lemmas.py [--split dev] [LANGUAGE...]

The vocabulary is wordfreq's list with the treebank's words after it. "Forms" are the treebank's
noun, verb and adjective types that are no lemma themselves, and "lemmas" are those that it has as
their own lemma. A word with no reading counts as its own lemma. Both sides are compared in the
rules' spelling, so that ё is е and ß is ss.
"""

import argparse
from collections import defaultdict

import numpy as np
import simplemma
from common import LANGUAGES, print_markdown

import morphdsl
from fitter.datasets import find_dataset


def accuracies(language, split):
    """Ours and simplemma's on the forms, and then on the lemmas."""
    rules = morphdsl.load_rules(f"{language}.morph")
    lower = rules.spelling.lower
    gold = defaultdict(set)
    for entry in morphdsl.read_gold(find_dataset(f"ud-{language}-{split}")):
        gold[lower(entry.form)].add(lower(entry.lemma))
    lemmas = set().union(*gold.values())

    words = morphdsl.load_word_list(language).words
    words += sorted(lemmas.union(gold).difference(words))
    ours = {row.form: row.lemma for row in reversed(morphdsl.list_lemmas(rules, words))}
    theirs = {form: simplemma.lemmatize(form, lang=language) for form in gold}
    fold = rules.with_alike(words.spelling.alike).spelling.fold

    def accuracy(found, forms):
        return np.mean([fold(found.get(form, form)) in map(fold, gold[form]) for form in forms])

    figures = []
    for forms in (gold.keys() - lemmas, [form for form in gold if form in gold[form]]):
        figures += [accuracy(ours, forms), accuracy(theirs, forms)]
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("languages", nargs="*", default=LANGUAGES)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    table = {language: accuracies(language, arguments.split) for language in arguments.languages}
    table["mean"] = np.mean(list(table.values()), axis=0)
    print_markdown(
        ["", "forms: ours", "forms: simplemma", "lemmas: ours", "lemmas: simplemma"],
        ([name, *(f"{figure:.3f}" for figure in row)] for name, row in table.items()),
    )


if __name__ == "__main__":
    main()
