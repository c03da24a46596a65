"""`explain`."""

from typing import TYPE_CHECKING, Any

import click

from fitter.cli.common import progress_bar
from fitter.cli.run_options import chosen_options, run_options
from morphdsl.cli.console import print_json, print_table, say

if TYPE_CHECKING:
    from fitter.running.explaining import Explanation, Link

_MOST_LINKS = 30


@click.command()
@click.argument("word")
@run_options(writes=False)
def explain(word: str, as_json: bool, **values: Any) -> None:
    """Show why a word moves in a fit: its partners, opposites and neighbours.

    This fits as `fitter run` does with the same options, and writes nothing.
    """
    options = chosen_options(values)
    from fitter.running.explaining import explain

    with progress_bar() as progress:
        explanation = explain(word, options, progress)
    if as_json:
        print_json(explanation)
        return
    say(_headline(explanation))
    _print_links("partner", explanation.partners)
    _print_links("opposite", explanation.opposites)
    say()
    rows = zip(explanation.neighbours_before, explanation.neighbours_after, strict=True)
    print_table(
        ["neighbours before", "cosine", "neighbours after", "cosine"],
        ([old.word, f"{old.cosine:.2f}", new.word, f"{new.cosine:.2f}"] for old, new in rows),
    )


def _headline(explanation: "Explanation") -> str:
    word, links = explanation.word, explanation.partners + explanation.opposites
    is_fitted = any(link.dropped is None for link in links)
    if is_fitted and explanation.generalised:
        return f"{word} was moved by its own pairs, and by the maps that move every word."
    if is_fitted:
        return f"{word} was moved by its own pairs."
    if explanation.generalised:
        return f"{word} is in no fitted pair, so only the maps that move every word moved it."
    return f"{word} is in no fitted pair, so it did not move."


def _print_links(heading: str, links: list["Link"]) -> None:
    if not links:
        return
    say()
    print_table(
        [heading, "rule", "cosine before", "after", ""],
        (
            [
                link.word,
                link.rule,
                f"{link.before:.2f}",
                f"{link.after:.2f}",
                f"dropped: {link.dropped}" if link.dropped else "",
            ]
            for link in links[:_MOST_LINKS]
        ),
    )
    if len(links) > _MOST_LINKS:
        say(f"and {len(links) - _MOST_LINKS:,} rarer ones, which --json lists")
