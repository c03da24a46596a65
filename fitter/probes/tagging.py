"""The tagging probe: train a tagger for each space and unknown-word method, and score it."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import torch
from attrs import frozen
from torch import Tensor
from torch.nn import functional

from fitter.probes.comparing import Result, Scores, Spaces, coverage_of, over_seeds, untagged_spaces
from fitter.probes.embedding import Embedding, numbered
from fitter.probes.tagger import Tagger, Tagset
from fitter.probes.training import Report, Schedule, batches_by_length, padded, train
from fitter.probes.treebanks import Sentence, Treebank
from fitter.probes.unknown import METHODS, guess_unknown, is_word, look_up_forms
from fitter.progress import Progress, silent
from morphdsl import RuleSet
from morphdsl.errors import MorphError
from morphdsl.files import Token

SCHEDULE = Schedule(batch_size=16, learning_rate=6e-3, rounds=30, batches=100, patience=3)

Tagged = tuple[Token, str, set[str]]  # with the predicted part of speech and attributes


def probe_tagging(
    spaces: Spaces,
    treebank: Treebank,
    *,
    methods: Sequence[str] = METHODS,
    hold_out: float = 0.0,
    rules: RuleSet | None = None,
    seeds: int = 3,
    schedule: Schedule = SCHEDULE,
    progress: Progress = silent,
) -> list[Result]:
    """`pos` accuracy and `attributes` F1, and both again over `unknown_` and `held_out_` words.

    `hold_out` is the share of each space's words to remove first. `rules` are for `extend`.
    """
    for method in methods:
        if method not in METHODS:
            raise MorphError(f"there is no method `{method}`; choose from {', '.join(METHODS)}")
    tokens = _tokens(treebank.train + treebank.dev + treebank.test)
    forms = sorted({token.form for token in tokens})
    tested = [token.form for token in _tokens(treebank.test) if is_word(token.form)]
    inputs = []
    for name, vectors in untagged_spaces(spaces):
        lookup = look_up_forms(vectors, forms, hold_out)
        coverage = coverage_of(name, tested, lookup.unknown)
        forms_by_prefix = {
            "": set(forms),
            "unknown_": set(lookup.unknown),
            "held_out_": set(lookup.held_out),
        }
        for method in dict.fromkeys(methods):
            embedding = guess_unknown(lookup, method, rules, progress)
            inputs.append((name, method, coverage, forms_by_prefix, embedding))
        del vectors, lookup
    tagset = Tagset.of(_tokens(treebank.train))
    results = []
    for name, method, coverage, forms_by_prefix, embedding in inputs:
        run = partial(_run, treebank, tagset, embedding, forms_by_prefix, schedule)
        runs = over_seeds(run, seeds, f"{name}, {method}", progress)
        results.append(Result(name, method, coverage, runs))
    return results


def score_tags(tagged: Sequence[Tagged]) -> dict[str, float | None]:
    """Accuracy of the parts of speech, and micro F1 of the attribute values."""
    right = sum(pos == token.upos for token, pos, _ in tagged)
    shared = sum(len(features.intersection(token.features)) for token, _, features in tagged)
    given = sum(len(features) + len(token.features) for token, _, features in tagged)
    return {
        "pos": right / len(tagged) if tagged else None,
        "attributes": 2 * shared / given if any(token.features for token, *_ in tagged) else None,
    }


@frozen(eq=False)
class _Examples:
    """A part of the data as tensors, with the vectors that they point to."""

    sentences: list[Sentence]
    words: list[Tensor]  # a row of the table for each word, and whether it has a capital
    lengths: Tensor
    table: Tensor

    @classmethod
    def of(cls, sentences: list[Sentence], rows: dict[str, int], table: Tensor) -> "_Examples":
        words = []
        for sentence in sentences:
            encoded = [(rows[token.form], token.form[:1].isupper()) for token in sentence]
            words.append(torch.tensor(encoded))
        return cls(sentences, words, torch.tensor(list(map(len, words))), table)

    def logits(self, tagger: Tagger, batch: Tensor) -> Sequence[Tensor]:
        rows, capitals = padded(self.words, batch).unbind(dim=2)
        return tagger.forward(self.table[rows], capitals, self.lengths[batch])

    def tokens(self, batch: Tensor) -> Iterator[Token]:
        return _tokens([self.sentences[at] for at in batch.tolist()])

    def tag(self, tagger: Tagger, tagset: Tagset, batch_size: int) -> Iterator[Tagged]:
        for batch in batches_by_length(self.lengths, batch_size):
            best = torch.stack([logits.argmax(dim=1) for logits in self.logits(tagger, batch)], 1)
            for token, numbers in zip(self.tokens(batch), best.tolist(), strict=True):
                yield token, *tagset.decode(numbers)


def _run(
    data: Treebank,
    tagset: Tagset,
    embedding: Embedding,
    forms_by_prefix: dict[str, set[str]],
    schedule: Schedule,
    seed: int,
    report: Report,
) -> Scores:
    table, rows = embedding.table(seed), numbered(embedding.words)
    training, dev, test = (
        _Examples.of(part, rows, table) for part in (data.train, data.dev, data.test)
    )
    encode = cache(tagset.encode)

    def loss(tagger: Tagger, batch: Tensor) -> Tensor:
        gold = torch.tensor(list(map(encode, training.tokens(batch))))
        columns = zip(training.logits(tagger, batch), gold.T, strict=True)
        # Losses are summed, so that a word counts the same in a short sentence as in a long one.
        losses = [functional.cross_entropy(*column, reduction="sum") for column in columns]
        return torch.stack(losses).sum()

    def dev_score(tagger: Tagger) -> float:
        scores = score_tags(list(dev.tag(tagger, tagset, schedule.batch_size)))
        return sum(score or 0 for score in scores.values())

    network = Tagger(table.shape[1], tagset)
    best = train(network, training.lengths, loss, dev_score, schedule, report)
    tagged = list(test.tag(best, tagset, schedule.batch_size))
    scores = {}
    for prefix, forms in forms_by_prefix.items():
        chosen = [(token, pos, features) for token, pos, features in tagged if token.form in forms]
        for name, score in score_tags(chosen).items():
            scores[prefix + name] = score
    return scores


def _tokens(sentences: list[Sentence]) -> Iterator[Token]:
    return (token for sentence in sentences for token in sentence)
