"""How long `fitter ui` takes from a keystroke to its results, beside a cold `morphdsl check`.

Each rule of ru.morph in turn gets a condition that changes its pairs. The clock runs in Chromium,
from the edit until the tests, the counts, the gains and losses and the rule's pairs are on the
page. It needs the extra `ui`, Playwright and Chromium. An argument gives the number of repeats.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import command, print_markdown
from playwright.sync_api import sync_playwright

import morphdsl

REPEATS = int(sys.argv[1]) if len(sys.argv) > 1 else 3
CONDITION = "\n    unless word starts с"
# The pattern stacks four slots of any letter, so matching it takes very long.
LETTER = "[а, б, в, г, д, е, ж, з, и, к, л, м, н, о, п, р, с, т, у, ф, х, ц, ч, ш, ы, ь, ю, я]"
SLOW_RULE = f"\nparadigm slow: ~ -> {LETTER * 4}~\n"

TYPE = """async ([from, to, insert, waits]) => {
    const { view } = await import("./static/editor.js");
    const start = performance.now();
    const changes = { from, to, insert };
    view.dispatch({ changes, selection: { anchor: from }, userEvent: "input" });
    const isBusy = () => document.querySelector("[data-check=busy], [aria-busy]");
    while (waits && isBusy()) await new Promise((resolve) => setTimeout(resolve, 2));
    return (performance.now() - start) / 1000;
}"""


def time_edit(page, position, text):
    """The seconds for typing some text. It is then deleted again."""
    seconds = page.evaluate(TYPE, [position, position, text, True])
    assert page.get_attribute("body", "data-check") == "sound"
    page.evaluate(TYPE, [position, position + len(text), "", True])
    return seconds


def time_cancelling(page, end):
    """The seconds for deleting a slow rule, a second after it was typed."""
    page.evaluate(TYPE, [end, end, SLOW_RULE, False])
    page.wait_for_timeout(1000)
    assert page.get_attribute("body", "data-check") == "busy"
    return page.evaluate(TYPE, [end, end + len(SLOW_RULE), "", True])


def measure(address, text):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(address)
        page.wait_for_selector(".pair")
        times = {}
        for rule in morphdsl.parse_rules(text).rules:
            if rule.entries:
                end = text.index("\n", rule.span.end)
                times[rule.name] = median(time_edit(page, end, CONDITION) for _ in range(REPEATS))
        return times, time_cancelling(page, len(text))


def main():
    text = morphdsl.bundled_rules()["ru"]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "ru.morph"
        path.write_text(text, encoding="utf-8")
        cold = median(command("morphdsl", "check", path)[0] for _ in range(5))
        line = [Path(sys.executable).with_name("fitter"), "ui", path, "--no-browser"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http\S+", server.stdout.readline())[0]
                times, cancelling = measure(address, text)
            finally:
                server.terminate()
                server.communicate()

    rows = sorted(times.items(), key=lambda item: -item[1])
    rows = [
        ("a cold `morphdsl check`", cold),
        (f"an edit: the median of {len(times)} rules", median(times.values())),
        *((f"an edit to `{name}`", seconds) for name, seconds in rows[:5]),
        ("an edit that cancels a slow one", cancelling),
    ]
    print_markdown(
        ["", "seconds", "share of the check"],
        [(name, f"{seconds:.2f}", f"{seconds / cold:.2f}") for name, seconds in rows],
    )
    print(f"{sum(4 * seconds <= cold for seconds in times.values())} rules are within a quarter.")


if __name__ == "__main__":
    main()
