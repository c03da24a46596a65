"""The command and its guards, on a server that these tests start."""

import http.client
import json
import socket
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

RULES = "language en\nattract plural: ~ -> ~s\n"
WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


@pytest.fixture(scope="module")
def served(serve):
    return serve("en.morph --vocab words.txt", {"en.morph": RULES, "words.txt": "cat\ncats\n"})


def request(served, path, body=None, **headers):
    connection = http.client.HTTPConnection(served.host, served.port, timeout=30)
    method = "GET" if body is None else "POST"
    connection.request(method, path.replace("TOKEN", served.token), body, headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def ask(served, action, **values):
    return json.loads(request(served, f"/TOKEN/{action}", json.dumps(values)).text)


def test_every_address_needs_the_token(served):
    for path in ("/", "/static/main.js", "/codemirror/index.js"):
        assert request(served, f"/TOKEN{path}").status == 200
        for prefix in ("", "/wrong", "/TOKENx", "/%C3%A9", "/"):
            refused = request(served, prefix + path)
            assert refused.status == 403
            assert served.token not in refused.text


def test_other_hosts_and_origins_are_refused_even_with_the_token(served):
    save = json.dumps({"text": "theirs", "replaces": ask(served, "read")["version"]})
    own = f"127.0.0.1:{served.port}"
    for headers in (
        {"Host": f"example.invalid:{served.port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": f"http://{own}.example.invalid"},
        {"Origin": "null"},
    ):
        assert request(served, "/TOKEN/", **headers).status == 403
        assert request(served, "/TOKEN/save", save, **headers).status == 403
    assert ask(served, "read")["text"] == RULES
    assert request(served, "/TOKEN/read", "{}", Origin=f"http://{own}").status == 200
    assert request(served, "/TOKEN/", Host=f"localhost:{served.port}").status == 200


def test_no_websocket_is_accepted(served):
    for path in ("/", "/TOKEN/"):
        assert request(served, path, **WEBSOCKET).status == 403


def test_only_the_pages_own_files_are_served(served):
    for path in ("static/../guard.py", "static/%2e%2e/guard.py", "codemirror/../codemirror.py"):
        assert request(served, f"/TOKEN/{path}").status == 404
    assert "default-src 'none'" in request(served, "/TOKEN/").getheader("Content-Security-Policy")


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of sockets")
def test_it_listens_on_loopback_only(served):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert {row[1] for row in rows if row[1].endswith(f":{served.port:04X}")} == {
        f"0100007F:{served.port:04X}"
    }


def test_a_malformed_request_changes_nothing(served):
    for body in ("", "[1]", '{"text": "x"}', '{"text": "x", "replaces": "y", "path": "z"}'):
        assert request(served, "/TOKEN/save", body).status == 400
    assert ask(served, "save", text="x", replaces="another version") == {"conflict": True}
    assert (served.folder / "en.morph").read_text() == RULES
    assert served.files() == ["en.morph", "words.txt"]


def test_marks_count_in_the_units_of_a_browser(served):
    text = "language en  # 𐌰𐌱\nattract a: ~ -> ~{b c}"
    (mark,) = ask(served, "check", text=text, edit="")["marks"]
    assert (mark["from"], mark["to"]) == (text.rindex("c") + 2, text.rindex("c") + 3)


@pytest.mark.skipif(not find_spec("nicegui"), reason="needs the extra `ui`")
def test_bad_arguments_are_refused_in_the_terminal(cli, write):
    write("notes.txt", "Dear diary,\nthis is no rule file.\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, message in (
            ("notes.txt", "is not a rule file"),
            ("de", "name it de.morph"),
            (".", "is a folder"),
            ("none/de.morph", "there is no folder"),
            ("de.morph --vocab none.txt", "none.txt"),
            ("de.morph --gold none.conllu", "none.conllu"),
            (f"de.morph --port {taken.getsockname()[1]}", "is taken"),
        ):
            assert message in cli(f"fitter ui --no-browser {arguments}", code=1).stderr


def test_a_missing_extra_gives_its_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "nicegui", None)
    assert "pip install '.[ui]'" in cli("fitter ui de.morph", code=1).stderr
