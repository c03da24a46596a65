"""The requests that the page makes. Each is a JSON object, and so is its answer."""

import json
from collections.abc import Awaitable, Callable
from importlib.resources import files
from importlib.util import find_spec
from inspect import signature
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from fitter.ui.jobs import describe_failure
from fitter.ui.panels import PANELS, Question, render_panel
from fitter.ui.problems import describe_check
from fitter.ui.rendering import render, sentence
from fitter.ui.workspace import Workspace
from morphdsl import (
    ChangedOnDisk,
    Results,
    bundled_rules,
    judge_pair,
    starter_rules,
    statement_usage,
    textmate_grammar,
)
from morphdsl.errors import Cancelled, MorphError

Json = dict[str, Any]


def make_app(workspace: Workspace, token: str) -> Starlette:
    def page(_: Request) -> Response:
        html = render(
            "page",
            path=workspace.file.path,
            grammar=json.loads(textmate_grammar()),
            usage=statement_usage(),
            bundled=list(bundled_rules()),
            vectors=workspace.vectors_path,
        )
        return HTMLResponse(html.encode(errors="replace"))

    api = _Api(workspace)
    routes = [
        Route("/", page),
        Mount("/static", StaticFiles(directory=str(files(__package__) / "static"))),
        Mount("/codemirror", StaticFiles(directory=_codemirror_folder())),
    ]
    for action in api.actions:
        routes.append(Route(f"/{action.__name__}", _endpoint(action), methods=["POST"]))
    return Starlette(routes=[Mount(f"/{token}", routes=routes)])


def _codemirror_folder() -> Path:
    """NiceGUI is found but not imported, which would take a second and set up its own server."""
    package = find_spec("nicegui")
    assert package is not None and package.origin is not None
    return Path(package.origin).parent / "elements" / "codemirror" / "dist"


def _endpoint(action: Callable[..., Json]) -> Callable[[Request], Awaitable[Response]]:
    # Each kind of request has threads of its own, so that saving never waits behind a check.
    threads = CapacityLimiter(8)

    async def respond(request: Request) -> Response:
        try:
            arguments = await request.json()
            signature(action).bind(**arguments)
        except (ValueError, TypeError, ClientDisconnect):
            return Response("The page would not send this.\n", 400)
        answer = await to_thread.run_sync(
            _answer, action, arguments, abandon_on_cancel=True, limiter=threads
        )
        # Escapes carry even a key that is not valid Unicode.
        return Response(json.dumps(answer, ensure_ascii=True), media_type="application/json")

    return respond


def _answer(action: Callable[..., Json], arguments: Json) -> Json:
    try:
        return action(**arguments)
    except Cancelled:
        return {"cancelled": True}
    except Exception as error:
        return {"error": sentence(describe_failure(error))}


class _Api:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._session = workspace.session
        self.actions: list[Callable[..., Json]] = [
            self.read,
            self.save,
            self.begin,
            self.quick_check,
            self.check,
            self.panel,
            self.judge,
            self.fit,
            self.draft,
            self.save_vectors,
            self.job,
        ]

    # The rule file

    def read(self, known: str | None = None) -> Json:
        """The file's version, and its text unless the page knows that version."""
        stored = self._workspace.file.read()
        return {"version": stored.version, "text": None if stored.version == known else stored.text}

    def save(self, text: str, replaces: str) -> Json:
        try:
            return {"version": self._workspace.file.save(text, replaces)}
        except ChangedOnDisk:
            return {"conflict": True}

    def begin(self, language: str, bundled: bool) -> Json:
        """The first text of a new file."""
        return {"text": bundled_rules()[language] if bundled else starter_rules(language)}

    # What the rules do

    def quick_check(self, text: str) -> Json:
        return describe_check(*self._session.quick_check(text))

    def check(self, text: str, edit: str) -> Json:
        revision = self._session.revise(text, edit)
        checked, results = self._session.check(revision)
        answer = describe_check(revision, checked)
        if results is None:
            return answer | {"results": None}
        own = [rule for rule in revision.rules.rules if revision.holds(rule.span)]
        summary = {
            "rules": [{"name": rule.name, "line": rule.span.line} for rule in own],
            "totals": render("totals", results=results),
            "difference": render("difference", changes=results.changes),
        }
        return answer | {"results": summary}

    def panel(self, name: str, question: Json) -> Json:
        if name not in PANELS:
            raise MorphError(f"there is no panel `{name}`")
        is_ready = self._session.results is not None
        html = render_panel(name, self._workspace, Question(**question))
        return {"html": html, "is_ready": is_ready}

    def judge(self, text: str, left: str, right: str, **verdict: Any) -> Json:
        results = self._results_of(text)
        with results.lock:
            judged = judge_pair(text, results.analysis, (left, right), **verdict)
        html = render("judgement", judged=judged)
        return {"text": judged.text, "html": html, "exceptable": judged.exceptable}

    def _results_of(self, text: str) -> Results:
        results = self._session.results
        if results is None or results.revision.text != text:
            raise MorphError("first mend the mistakes that are marked in the rules")
        return results

    # Long work

    def fit(self, text: str) -> Json:
        self._workspace.start_fit(self._results_of(text).revision.rules)
        return self.job()

    def draft(self, language: str) -> Json:
        self._workspace.start_draft(language)
        return self.job()

    def save_vectors(self, name: str, replace: bool) -> Json:
        try:
            self._workspace.start_saving(Path(name).expanduser(), replace)
        except FileExistsError:
            return {"exists": True}
        return self.job()

    def job(self, stop: bool = False) -> Json:
        job = self._workspace.job
        if job is None:
            return {"state": "none"}
        if stop:
            job.stop()
        state = job.state  # It is read first, since the outcome is set before it.
        outcome = sentence(job.outcome) if state == "failed" else job.outcome
        progress = {"stage": job.stage, "share": job.share}
        return {"kind": job.kind, "state": state, "outcome": outcome, **progress}
