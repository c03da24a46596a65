"""What each tab beside the editor shows. A panel asks the library, and fills in its template."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attrs import frozen

from fitter.evaluation.neighbours import neighbours
from fitter.formats.writing import marked_name
from fitter.ui.rendering import render
from fitter.ui.workspace import Workspace
from morphdsl import Results, explain_pair_in, explain_word_in, judge_edit
from morphdsl.errors import MorphError

_NEIGHBOURS = 10
_SUGGESTIONS = 12
_MISTAKES = 8

Values = dict[str, Any]


@frozen
class Question:
    """What the user has typed or chosen in the tabs."""

    words: list[str]
    is_finished: bool  # If it is not, the last word may be half typed.
    rule: str
    count: int  # A list shows this many pairs.


def render_panel(name: str, workspace: Workspace, question: Question) -> str:
    results = workspace.session.results
    if results is None:
        return render("waiting")
    with results.lock:
        values = PANELS[name](workspace, results, question)
    path = str(workspace.file.path)
    return render(name, path=path, results=results, question=question, **values)


def _word(workspace: Workspace, results: Results, question: Question) -> Values:
    analysis, words = results.analysis, question.words
    values: Values = {"word": None, "pair": None, "unknown": [], "suggestions": []}
    if len(words) > 2:
        raise MorphError("type one word, or two")
    unknown = [word for word in words if analysis.row_of(word) is None]
    if unknown and not question.is_finished:
        # For an unknown word all the keys are indexed again, which is too slow for typing.
        suggestions = []
        for key in results.words_that_start(unknown[0], _SUGGESTIONS):
            suggestions.append([key if word == unknown[0] else word for word in words])
        values |= {"unknown": unknown, "suggestions": suggestions}
    elif len(words) == 2:
        values["pair"] = explain_pair_in(analysis, words[0], words[1])
    elif words:
        values["word"] = explain_word_in(analysis, words[0])
    else:
        tested = [rule.examples[0].words[-1] for rule in analysis.rules.rules if rule.examples]
        values["suggestions"] = [[word] for word in dict.fromkeys(tested)][:_SUGGESTIONS]
    return values


def _misses(workspace: Workspace, results: Results, question: Question) -> Values:
    if len(question.words) != 1:
        return {"misses": []}
    return {"misses": results.near_misses(question.words[0])}


def _pairs(workspace: Workspace, results: Results, question: Question) -> Values:
    rules = results.revision.rules.rules
    if not rules:
        return {"chosen": None}
    chosen = next((rule for rule in rules if rule.name == question.rule), rules[0])
    pairs = results.pairs(chosen.name, question.count, workspace.similarity)
    return {"chosen": chosen, "pairs": pairs}


def _changes(workspace: Workspace, results: Results, question: Question) -> Values:
    gained, lost, gold = results.gained(question.count), results.lost(question.count), None
    if workspace.scorer and results.earlier and (gained or lost):
        with suppress(MorphError):  # The Score tab says what is wrong with the gold.
            gold = judge_edit(results.earlier.analysis, results.analysis, workspace.scorer)
    return {"gained": gained, "lost": lost, "gold": gold}


def _score(workspace: Workspace, results: Results, question: Question) -> Values:
    if workspace.scorer is None:
        return {"score": None}
    score = workspace.scorer.score(results.analysis, _MISTAKES, causes=False)
    return {"score": score, "gold": [path.name for path in workspace.gold_paths]}


def _causes(workspace: Workspace, results: Results, question: Question) -> Values:
    if workspace.scorer is None:
        return {"missing": None}
    return {"missing": workspace.scorer.score(results.analysis, _MISTAKES).why_missing}


def _fit(workspace: Workspace, results: Results, question: Question) -> Values:
    comparison = workspace.comparison
    return {
        "vectors": workspace.vectors_for(results.revision.rules.language),
        "is_sample": workspace.vectors is None,
        "comparison": comparison,
        "output": marked_name(comparison.path, "fitted") if comparison else None,
    }


def _neighbours(workspace: Workspace, results: Results, question: Question) -> Values:
    comparison = workspace.comparison
    if comparison is None or not (question.words or comparison.examples):
        return {"word": None}
    word = " ".join(question.words) or comparison.examples[0]
    return {
        "word": word,
        "before": neighbours(comparison.original, word, _NEIGHBOURS)[word],
        "after": neighbours(comparison.fit.vectors, word, _NEIGHBOURS)[word],
    }


PANELS: dict[str, Callable[[Workspace, Results, Question], Values]] = {
    "word": _word,
    "misses": _misses,
    "pairs": _pairs,
    "changes": _changes,
    "score": _score,
    "causes": _causes,
    "fit": _fit,
    "neighbours": _neighbours,
}
