import os
import re
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest


def require(is_there, reason):
    """`.ci/run` sets the variable, so that these tests cannot be skipped there unnoticed."""
    if not is_there:
        (pytest.fail if os.environ.get("REQUIRE_UI") else pytest.skip)(reason)


class Served:
    """`fitter ui`, as a user starts it."""

    def __init__(self, folder, arguments):
        self.folder = folder
        self._line = [Path(sys.executable).with_name("fitter"), "ui", *arguments, "--no-browser"]
        self.start()

    def start(self):
        self._process = subprocess.Popen(
            self._line, cwd=self.folder, stdout=subprocess.PIPE, encoding="utf-8"
        )
        found = re.search(r"http://(127\.0\.0\.1):(\d+)/(\S+)/", self._process.stdout.readline())
        self.address, self.host, self.port, self.token = found[0], found[1], int(found[2]), found[3]

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def stop(self):
        if self._process.poll() is None:
            self._process.send_signal(signal.SIGINT)
            self._process.communicate(timeout=30)
        return self._process.returncode


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    require(find_spec("nicegui"), "needs the extra `ui`")
    started = []

    def start(arguments, files):
        folder = tmp_path_factory.mktemp("served")
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        started.append(Served(folder, arguments.split()))
        return started[-1]

    yield start
    assert [served.stop() for served in started] == [0] * len(started)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium and find_spec("playwright"), "needs Playwright, and Chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a server's page. The page may throw no error, and ask no other server for anything."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    faults = []

    def open_page(served):
        def note_request(request):
            if not request.url.startswith((address, "blob:")):
                faults.append(request.url)

        address, page = served.address, context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", note_request)
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert faults == []
