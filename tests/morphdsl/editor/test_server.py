"""The server as an editor meets it: another process, over standard input and output."""

import asyncio
import sys
from contextlib import asynccontextmanager
from functools import wraps

import pytest

from morphdsl.language.loader import bundled_folder
from morphdsl.workbench.check import check_file
from morphdsl.workbench.compiling import compile_file
from morphdsl.workbench.key_source import KeySource

lsp_client = pytest.importorskip("pygls.lsp.client", reason="needs the lsp extra")
types = pytest.importorskip("lsprotocol.types")

SERVER = "from morphdsl.cli.serving import lsp; lsp()"
PLURAL = "language en\nattract plural: ~ -> ~s\n    expect cat cats\n"


class Editor:
    def __init__(self):
        self.client = lsp_client.LanguageClient("tests", "1")
        self.published = asyncio.Queue()
        self.version = 0

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def receive(params):
            self.published.put_nowait(params)

    def open(self, uri, text):
        self.version += 1
        item = types.TextDocumentItem(uri, "morph", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, uri, text):
        self.version += 1
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(version=self.version, uri=uri),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
        )

    async def quick(self):
        while (params := await self.published.get()).version != self.version:
            pass
        return list(params.diagnostics)

    async def full(self):
        await self.quick()
        return await self.quick()

    async def hover(self, uri, line):
        place = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(line, 2))
        return await self.client.text_document_hover_async(place)


@asynccontextmanager
async def editing(*arguments, encodings=None):
    editor = Editor()
    client = editor.client
    await client.start_io(sys.executable, "-c", SERVER, *map(str, arguments))
    general = types.GeneralClientCapabilities(position_encodings=encodings)
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(general=general)))
    client.initialized(types.InitializedParams())
    try:
        yield editor
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()


def synchronous(test):
    @wraps(test)
    def run(**fixtures):
        asyncio.run(asyncio.wait_for(test(**fixtures), 120))

    return run


def corners(span):
    return span.start.line, span.start.character, span.end.line, span.end.character


@pytest.fixture
def vocab(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("cat\ncats\ndog\ndogs\nkind\nunkind\n")
    return path


@synchronous
async def test_diagnostics_are_those_of_check(tmp_path, vocab):
    path = tmp_path / "my règles.morph"
    path.write_text(PLURAL + "    expect ox oxen\nset spare = {a}\nattract odd: ~ -> ~zz\n")
    wanted = [
        (d.span.line - 1, d.span.column - 1, d.code, d.severity, f"{d.message}\nhelp: {d.help}")
        for d in check_file(path, KeySource(vocab)).diagnostics
    ]
    async with editing("--vocab", vocab, "--stdio") as editor:
        editor.open(path.as_uri(), path.read_text())
        assert [d.code for d in await editor.quick()] == [None, "unused"]
        assert wanted == [
            (*corners(d.range)[:2], d.code, {1: "error", 2: "warning"}[d.severity], d.message)
            for d in await editor.quick()
        ]
        assert wanted[-1][2] == "matches-nothing"

        editor.type(path.as_uri(), PLURAL + "attract odd ~ -> ~zz")
        assert [d.range.start.line for d in await editor.quick()] == [3]
        document = types.TextDocumentIdentifier(path.as_uri())
        editor.client.text_document_did_close(types.DidCloseTextDocumentParams(document))
        editor.version = None
        assert await editor.quick() == []


@pytest.mark.parametrize(("encodings", "width"), [(None, 2), (["utf-8"], 4)])
@synchronous
async def test_columns_are_in_the_clients_units(tmp_path, encodings, width):
    uri = (tmp_path / "gothic.morph").as_uri()
    async with editing(encodings=encodings) as editor:
        editor.open(uri, "")
        for end in ("\n", "\r\n", "\r"):
            editor.type(uri, f"language got # \u2028 \f{end}{end}attract a: ~𐌰 -> ~${{x}}{end}")
            (found,) = await editor.quick()
            assert corners(found.range) == (2, 17 + width, 2, 21 + width)
        editor.type(uri, "\ufefflanguage gothic")
        (found,) = await editor.quick()
        assert found.range.start.character == 9 + width - 1  # the mark is one unit, or three


@synchronous
async def test_errors_in_included_files_point_there_until_they_are_mended(tmp_path, vocab):
    (tmp_path / "parts").mkdir()
    (tmp_path / "sound.morph").write_text("repel negated: ~ -> un~\n")
    (tmp_path / "parts/outer.morph").write_text('include "inner.morph"\n')
    inner = tmp_path / "parts/inner.morph"
    inner.write_bytes(b"# plurals\r\nattract plural: ~ -> ~${x}\r\n")
    text = 'language en\ninclude "sound.morph"\ninclude "parts/outer.morph"\n'
    async with editing("--vocab", vocab) as editor:
        editor.open((tmp_path / "main.morph").as_uri(), text)
        (found,) = await editor.full()
        assert corners(found.range) == (2, 0, 2, 27)
        assert found.message.startswith("inner.morph:2:23: ")
        place = found.related_information[0].location
        assert (place.uri, corners(place.range)) == (inner.as_uri(), (1, 22, 1, 26))

        inner.write_text("attract plural: ~ -> ~s\n")
        document = types.TextDocumentIdentifier(inner.as_uri())
        editor.client.text_document_did_save(types.DidSaveTextDocumentParams(document))
        assert await editor.full() == []
        assert await editor.hover((tmp_path / "main.morph").as_uri(), 0) is None

        editor.type((tmp_path / "main.morph").as_uri(), 'language de\ninclude "paper/en.morph"')
        place = (await editor.full())[0].related_information[0].location
        assert place.uri == (bundled_folder() / "paper/en.morph").as_uri()


@synchronous
async def test_hover_shows_the_pairs_that_compile_counts(tmp_path, vocab):
    path = tmp_path / "en.morph"
    path.write_text(PLURAL + "repel negated:\n    ~ -> un~\n")
    summary, _ = compile_file(path, KeySource(vocab), tmp_path / "constraints")
    assert [row["pairs"] for row in summary["rules"]] == [2, 1]
    uri = path.as_uri()
    async with editing("--vocab", vocab) as editor:
        editor.open(uri, path.read_text())
        shown = (await editor.hover(uri, 1)).contents.value
        assert "2 attract pairs" in shown and "`dog` – `dogs`" in shown
        continued = await editor.hover(uri, 4)
        assert "1 repel pair " in continued.contents.value
        assert corners(continued.range) == (3, 0, 4, 12)
        assert await editor.hover(uri, 2) is None

        vocab.write_text("cat\ncats\n")
        editor.type(uri, PLURAL)
        assert "1 attract pair " in (await editor.hover(uri, 1)).contents.value
        editor.type(uri, PLURAL + "{")
        assert await editor.hover(uri, 1) is None
        assert await editor.hover((tmp_path / "closed.morph").as_uri(), 1) is None


@synchronous
async def test_a_burst_of_keystrokes_is_not_checked_one_by_one(vocab):
    async with editing("--vocab", vocab) as editor:
        editor.open("untitled:Untitled-1", "")
        for length in range(len(PLURAL) + 1):
            editor.type("untitled:Untitled-1", PLURAL[:length])
        versions = [(await editor.published.get()).version]
        while versions.count(editor.version) < 2:
            versions.append((await editor.published.get()).version)
        assert versions == sorted(versions) and len(versions) < len(PLURAL) / 2


@pytest.mark.parametrize(
    ("arguments", "reason"), [((), "wordfreq has no word list"), (("--vocab", "gone"), "gone")]
)
@synchronous
async def test_without_words_the_tests_still_run(tmp_path, arguments, reason):
    uri = (tmp_path / "cy.morph").as_uri()
    async with editing(*arguments) as editor:
        editor.open(uri, PLURAL.replace("en", "cy", 1) + "    expect ci cŵn\n")
        failed, skipped = await editor.full()
        assert "does not link ci and cŵn" in failed.message
        assert reason in skipped.message
        assert skipped.severity == types.DiagnosticSeverity.Information
        assert reason in (await editor.hover(uri, 1)).contents.value
