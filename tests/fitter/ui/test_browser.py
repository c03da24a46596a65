"""The page in headless Chromium. Most tests share one server, and each resets its rule file."""

import re
import time
from pathlib import Path

import pytest

import morphdsl

try:
    from playwright.sync_api import expect
except ImportError:  # The fixture `browser` then says what is missing.
    expect = None

RULES = """language en
paradigm verb: ~ -> ~{ed, ing}
    if stem longer than 2
    expect walk walked
attract plural: ~ -> ~s
"""
MARKUP = "<img/src/onerror=alert(1)>"
WORDS = f"walk walked walking walks it its be being cat cats go went ספר ספרים {MARKUP}"
GOLD = "walk\twalked\tV;PST\ncat\tcats\tN;PL\ngo\twent\tV;PST\nit\tit\tN;SG\nits\tits\tN;SG\n"
COMPILE_EVERY_EXPRESSION = """async () => {
    const { settings } = await import("./static/page.js");
    const { Grammar } = await import("./static/textmate.js");
    const grammar = new Grammar(settings.grammar);
    JSON.stringify(settings.grammar, (key, value) => {
        if (["match", "begin", "end"].includes(key)) grammar.compiled(value);
        return value;
    });
}"""
FILES = {"en.morph": RULES, "words.txt": WORDS.replace(" ", "\n"), "gold.tsv": GOLD}


@pytest.fixture(scope="module")
def served(serve):
    return serve("en.morph --vocab words.txt --gold gold.tsv", FILES)


@pytest.fixture
def file(served):
    path = served.folder / "en.morph"
    path.write_text(RULES, encoding="utf-8")
    return path


@pytest.fixture
def page(visit, served, file):
    page = visit(served)
    expect(page.locator("#totals")).to_contain_text("6 pairs")
    return page


def type_at_end(page, text):
    page.locator(".cm-content").press("Control+End")
    page.keyboard.insert_text(text)


def expect_in_file(path, text):
    deadline = time.monotonic() + 30
    while not (path.exists() and path.read_text(encoding="utf-8") == text):
        assert time.monotonic() < deadline, path.read_text(encoding="utf-8")
        time.sleep(0.02)


def pair(page, left, right):
    return page.locator(f".pair[data-left='{left}'][data-right='{right}']:visible")


def test_typing_shows_mistakes_then_results_and_is_saved(page, file):
    type_at_end(page, "attract past: go -> {went gone}")
    expect(page.locator(".mark-error")).to_have_text("gone")
    expect(page.locator(".problem")).to_contain_text("A comma is missing")
    expect(page.locator(".stale-note")).to_be_visible()

    page.keyboard.press("F8")
    page.keyboard.type(",")
    expect(page.locator("#difference")).to_have_text("+1")
    expect(pair(page, "go", "went")).to_be_visible()  # The list follows the cursor.
    expect(page.locator(".problem")).to_have_count(0)
    expect_in_file(file, RULES + "attract past: go -> {went ,gone}")

    type_at_end(page, "\n    expect cat went\nnever it its")
    expect(page.locator(".line-error")).to_have_text("expect cat went")
    page.get_by_role("tab", name="Last edit").click()
    expect(page.locator("#changes-content")).to_contain_text("Lost 1 pair")
    pair(page, "it", "its").get_by_text("plural").click()
    expect(page.locator(".cm-activeLine")).to_have_text("attract plural: ~ -> ~s")


def test_judging_from_the_keyboard_and_undoing(page, file):
    page.locator(".rules [aria-current]").press("ArrowDown")
    expect(pair(page, "it", "its")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(pair(page, "walk", "walks").locator(":focus")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("n")
    expect_in_file(file, RULES + "never it its\n")
    expect(pair(page, "it", "its")).to_have_count(0)
    expect(page.locator(".pair [data-judge]:focus")).to_have_count(1)

    page.get_by_role("button", name=re.compile("leave out .*its")).click()
    expect_in_file(file, RULES + "    except its\n")
    pair(page, "cat", "cats").locator("[data-judge=right]").click()
    expect_in_file(file, RULES + "    except its\n    expect cat cats\n")
    expect(pair(page, "cat", "cats").locator("[aria-pressed=true]")).to_be_visible()

    page.reload()
    expect(page.locator("#verdict")).to_contain_text("2 tests pass")
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect_in_file(file, RULES)


def test_words_and_scores_lead_to_their_lines(page):
    page.keyboard.press("Control+k")
    page.keyboard.insert_text("walking")
    expect(page.locator(".reading h2")).to_have_text("lemma walk")
    expect(page.locator(".paradigm")).to_contain_text("walked")
    page.fill("#word-input", "cated")
    page.get_by_role("button", name="What if it had it?").click()
    expect(page.locator(".reading h2")).to_have_text("lemma cat")
    page.fill("#word-input", "be")
    pair(page, "be", "being").get_by_text("line 3").click()
    expect(page.locator(".cm-activeLine")).to_have_text("if stem longer than 2")

    page.get_by_role("tab", name="Score").click()
    expect(page.locator(".figures b")).to_have_text(["66.7%"] * 3)
    page.get_by_role("button", name="go–went").click()
    expect(page.locator("#word-content")).to_contain_text("not linked")


def test_words_stay_text_and_hebrew_keeps_its_order(page):
    type_at_end(page, f'attract odd: cat -> "{MARKUP}"\n    expect go "{MARKUP}"')
    expect(page.locator(".problem")).to_contain_text(MARKUP)
    expect(pair(page, "cat", MARKUP)).to_contain_text(MARKUP)
    page.locator(".pair .why").click()
    expect(page.locator("#word-content")).to_contain_text(MARKUP)
    assert page.locator("main img:not(.cm-widgetBuffer)").count() == 0

    type_at_end(page, "\nattract hebrew: ")
    page.keyboard.type("ספר -> ספרים, אי-ספר")
    words = page.locator(".cm-line [dir=rtl]")
    expect(words).to_have_text(["ספר", "ספרים", "אי-ספר"])
    lefts = [word.bounding_box()["x"] for word in words.all()]
    assert lefts == sorted(lefts)


def test_every_keyword_of_the_language_is_coloured(page):
    page.evaluate(COMPILE_EVERY_EXPRESSION)
    examples = [
        (keyword, example)
        for keyword, usage in morphdsl.statement_usage().items()
        for example in re.findall("`(.*?)`", usage)
    ]
    coloured = page.evaluate(
        """async (lines) => {
            const { settings } = await import("./static/page.js");
            const { Grammar } = await import("./static/textmate.js");
            const grammar = new Grammar(settings.grammar);
            return lines.map((line) => grammar.scopesOf(line, [])
                .filter(({ name }) => /^(keyword.control|storage)/.test(name))
                .map(({ from, to }) => line.slice(from, to))[0]);
        }""",
        [example for _, example in examples],
    )
    assert coloured == [keyword for keyword, _ in examples]
    expect(page.locator(".scope-rule")).to_have_text(["verb", "plural"])
    expect(page.locator(".scope-example")).to_have_text(["walk walked"])


def test_a_change_on_disk_is_taken_in_but_never_overwritten_unasked(page, file):
    file.write_text(RULES + "# theirs\n")
    expect(page.locator(".cm-content")).to_contain_text("# theirs")

    for choice, kept in (("#take-theirs", "# again\n"), ("#keep-mine", "# again\n# mine")):
        page.context.set_offline(True)
        type_at_end(page, "# mine")
        theirs = f"{RULES}# again\n" if choice == "#take-theirs" else "# all new"
        file.write_text(theirs)
        page.context.set_offline(False)
        expect(page.locator("#conflict")).to_be_visible()
        page.reload()
        expect(page.locator("#conflict")).to_be_visible()
        assert file.read_text() == theirs
        page.click(choice)
        expect(page.locator("#saved")).to_have_text("Saved")
        assert file.read_text() == RULES + kept


def test_a_reload_or_a_stopped_server_loses_no_typing(page, file, served, visit):
    type_at_end(page, "# before a reload\n")
    page.reload()
    expect_in_file(file, RULES + "# before a reload\n")
    expect(page.locator("#saved")).to_have_text("Saved")

    assert served.stop() == 0
    type_at_end(page, "# with no server\n")
    expect(page.locator("#failure")).to_contain_text("not running")
    page.close()
    served.start()
    visit(served)
    expect_in_file(file, RULES + "# before a reload\n# with no server\n")
    assert served.files() == sorted(FILES)


def test_from_a_new_file_to_saved_vectors(serve, visit, cli):
    served = serve("en.morph", {"notes.vec": "Dear diary"})
    page = visit(served)
    expect(page.locator("#language-name")).to_have_text("English")
    assert served.files() == ["notes.vec"]
    page.get_by_role("button", name="Copy these rules").click()
    expect_in_file(served.folder / "en.morph", morphdsl.bundled_rules()["en"])

    page.get_by_role("tab", name="Fit").click()
    page.get_by_role("button", name="Fit the bundled sample").click()
    expect(page.locator("#fit-content svg")).to_have_count(4, timeout=120_000)
    page.fill("#neighbour-input", "expensive")
    before, after = (page.locator("#neighbours-content ol").nth(at) for at in (0, 1))
    expect(before).to_contain_text("inexpensive")
    expect(after).not_to_contain_text("inexpensive")

    for name, message in (
        ("en.morph", "is also an input"),
        ("notes.vec", "is not a vector file"),
        ("out.bin", "Saved the fitted vectors"),
        ("out.bin", "holds vectors already"),
    ):
        page.fill("#output", name)
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text(message)
    assert served.files() == ["en.morph", "notes.vec", "out.bin"]
    cli("fitter run --rules en.morph -o run.bin")
    assert (served.folder / "out.bin").read_bytes() == Path("run.bin").read_bytes()
