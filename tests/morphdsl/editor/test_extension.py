import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

NODE = shutil.which("node")
EXTENSION = Path(__file__).parents[3] / "grammar" / "vscode" / "extension.js"

pytestmark = pytest.mark.skipif(NODE is None, reason="needs Node.js")


def activate(platform):
    folders = ["", ".", str(Path("installed").resolve())]
    line = [NODE, Path(__file__).with_name("fake_vscode.js"), EXTENSION, platform]
    environment = {**os.environ, "PATH": os.pathsep.join(folders)}
    return json.loads(subprocess.check_output(line, env=environment))


@pytest.mark.parametrize(("platform", "name"), [("linux", "morphdsl"), ("win32", "morphdsl.exe")])
def test_only_the_installed_program_starts_and_only_in_a_trusted_folder(write, platform, name):
    write(name, "")
    installed = write(f"installed/{name}", "").resolve()
    assert activate(platform) == {"untrusted": [], "trusted": [str(installed)], "errors": []}


def test_the_open_folder_is_no_substitute_for_a_missing_program(write):
    write("morphdsl.exe", "")
    started = activate("win32")
    assert started["trusted"] == []
    assert "morphdsl.path" in started["errors"][0]
