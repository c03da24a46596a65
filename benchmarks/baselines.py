"""What morphdsl is compared with: the paper's rules as plain loops, and the fit in PyTorch."""

from collections import defaultdict
from itertools import combinations

import numpy as np

RUSSIAN_VERB = "у ю ешь ишь ет ит ем им ете ите ут ют ат ят нный нная"


def russian_rules():
    pairs = [("", "и ы"), ("а я ь", "и ы"), ("о", "а"), ("е", "я")]
    paradigms = [
        ("ти ть", RUSSIAN_VERB), ("ить", RUSSIAN_VERB), ("а", "е у ой"), ("я", "е ю ей"),
        ("ы", "ам ами ах"), ("и", "ь ям ями ях"), ("ый ой ий", "ь ее ые"), ("ая", "ее ые ый"),
        ("ое", "ый ые ая"),
    ]  # fmt: skip
    pairs, paradigms = (
        [(old, new.split()) for olds, new in table for old in olds.split(" ")]
        for table in (pairs, paradigms)
    )

    def forms(word):
        def swapped(table):
            for old, endings in table:
                if word.endswith(old) and len(word) > len(old):
                    stem = word[: len(word) - len(old)]
                    yield [stem + ending for ending in endings]

        return swapped(pairs), swapped(paradigms), ["не" + word, "анти" + word]

    return forms


def german_rules():
    def forms(word):
        pairs = []
        paradigms = [[word + ending for ending in ("e", "em", "en", "er", "es")]]
        opposites = [prefix + word for prefix in ("un", "nicht", "anti", "ir", "in", "miss")]
        if word.endswith("en") and len(word) > 2:
            stem, e = word[:-2], "e" * word.endswith("ten")
            endings = ["e", "st", e + "te", e + "test", e + "tet", e + "ten", *([] if e else ["t"])]
            paradigms.append([*(stem + ending for ending in endings), f"ge{stem}{e}t"])
        if word.endswith(("ei", "heit", "keit", "schaft", "ung")):
            pairs.append(word + "en")
        if word.endswith("in"):
            pairs.append(word + "nen")
        if word.endswith(("a", "i", "o", "u", "y")):
            pairs.append(word + "s")
        if word.endswith("e"):
            pairs.append(word + "n")
        if (at := max(word.rfind("a"), word.rfind("o"), word.rfind("u"))) >= 0:
            pairs.append(word[:at] + "äöü"["aou".index(word[at])] + word[at + 1 :] + "er")
        if word.endswith("voll") and len(word) > 4:
            opposites.append(word[:-4] + "los")
        return [pairs], paradigms, opposites

    return forms


def plain_python_rules(words, language):
    """The paper's attract and repel pairs, by loops over a set."""
    forms = {"ru": russian_rules, "de": german_rules}[language]()
    known, attract, repel = set(words), set(), set()
    for word in words:
        pairs, paradigms, opposites = forms(word)
        for group in pairs:
            for form in group:
                if form in known and form != word:
                    attract.add((word, form) if word < form else (form, word))
        for group in paradigms:
            if found := known.intersection(group):
                attract.update(combinations(sorted({word, *found}), 2))
        for form in opposites:
            if form in known:
                repel.add((word, form) if word < form else (form, word))
    partners = defaultdict(list)
    for left, right in attract:
        partners[left].append(right)
        partners[right].append(left)
    for pair in list(repel):
        for word, opposite in (pair, pair[::-1]):
            for form in partners.get(opposite, ()):
                if form != word:
                    repel.add((word, form) if word < form else (form, word))
    return attract - repel, repel


def pytorch_fit(matrix, attract, repel, threads, epochs=10, most_batches=None):
    """The paper preset in eager PyTorch, touching only a batch's rows.

    `attract` and `repel` are arrays of row pairs. Returns the unit vectors, the pair visits,
    and the seconds spent on them, without setting up.
    """
    import time

    import torch
    from torch.nn.functional import normalize, relu

    torch.set_num_threads(threads)
    random = np.random.default_rng(0)
    initial = normalize(torch.from_numpy(matrix))
    weights = initial.clone()
    accumulators = torch.full((2, len(matrix), 1), 0.1)
    kinds = [np.r_[pairs, pairs[:, ::-1]] for pairs in (attract, repel)]
    visits, start = 0, time.perf_counter()
    for _ in range(epochs):
        batches = [
            (kind, batch)
            for kind, pairs in enumerate(kinds)
            for batch in torch.from_numpy(random.permutation(pairs)).split(50)
        ]
        if most_batches:
            start = time.perf_counter()  # a part of an epoch must not pay for all of its shuffle
        for index in random.permutation(len(batches))[:most_batches]:
            kind, batch = batches[index]
            sign, margin = (-1, 0.0) if kind else (1, 0.6)
            words, partners = batch.flatten(), batch.flip(1).flatten()
            rows, places = words.unique(return_inverse=True)
            raw = weights.index_select(0, rows).requires_grad_()
            units = normalize(raw)
            x = units.index_select(0, places)
            with torch.no_grad():
                hard = torch.rand(len(words), 1) < 0.5
                scores = torch.where(hard, sign * x @ x.T, torch.rand(len(words), len(words)))
                scores.masked_fill_((words == words[:, None]) | (words == partners[:, None]), -2)
            t = x.index_select(0, scores.argmax(1))
            y = x.view(len(batch), 2, -1).flip(1).flatten(0, 1)
            loss = relu(margin + sign * (x * (t - y)).sum(1)).sum()
            loss += 1e-9 / 2 * (units - initial.index_select(0, rows)).square().sum()
            (gradient,) = torch.autograd.grad(loss, raw)
            sums = accumulators[kind].index_select(0, rows) + gradient.square().mean(1, True)
            accumulators[kind].index_copy_(0, rows, sums)
            weights.index_copy_(0, rows, raw.detach().addcdiv_(gradient, sums.sqrt(), value=-0.05))
            visits += len(batch)
    seconds = time.perf_counter() - start
    return normalize(weights).numpy(), visits, seconds


def pytorch_rate(matrix, attract, repel, batches=3000):
    """Pair visits a second on PyTorch's best thread count, and that count."""
    from fitter.parallel import usable_cores

    def rate(threads):
        _, visits, seconds = pytorch_fit(matrix, attract, repel, threads, 1, batches)
        return visits / seconds

    return max((rate(threads), threads) for threads in {1, usable_cores()})
