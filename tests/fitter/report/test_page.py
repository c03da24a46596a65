import shutil
from pathlib import Path

import pytest

from fitter import save_vectors

HOSTILE = ["</s>", "<script>document.title='x'</script>", "<img/src=x>", "{{7*7}}", "a&amp;b"]


@pytest.fixture
def page(cli, write, random_space):
    save_vectors(random_space(HOSTILE, others=0), "v.vec")
    write("attract", f"{HOSTILE[0]} {HOSTILE[1]}\n{HOSTILE[2]} {HOSTILE[3]}\n")
    write("repel", f"{HOSTILE[0]} {HOSTILE[2]}\n")
    write("ratings", "".join(f"{HOSTILE[0]} {word} {n}\n" for n, word in enumerate(HOSTILE)))
    cli("fitter run --vectors v.vec --attract attract --repel repel --eval ratings --report r.html")
    return Path("r.html").resolve()


def test_the_page_stands_alone_and_escapes_keys(page):
    text = page.read_text(encoding="utf-8")
    assert "&lt;script&gt;" in text
    assert not any(part in text for part in ("<script", "<img", "<link", "http:", "https:", "nan"))


def test_in_a_browser_keys_stay_text_and_charts_are_drawn(page):
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with api.sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program).new_page()
        tab.goto(page.as_uri())
        assert tab.title() == "Fitting v.vec"
        assert all(word in tab.inner_text("body") for word in HOSTILE)
        assert [chart.bounding_box()["height"] > 100 for chart in tab.locator("svg").all()] == [
            True
        ] * 5
