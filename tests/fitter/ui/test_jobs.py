from threading import Event

from fitter.ui.jobs import Job
from morphdsl import MorphError


def test_a_stopped_job_ends_at_its_next_report_and_the_next_one_waits_for_that():
    started, may_go_on, log = Event(), Event(), []

    def slow(progress):
        progress("Fitting", 0.5)
        started.set()
        may_go_on.wait()
        log.append("first")
        progress("Fitting", 0.6)
        log.append("never")

    first = Job("fit", slow, after=None)
    started.wait()
    assert (first.state, first.stage, first.share) == ("running", "Fitting", 0.5)
    first.stop()
    second = Job("fit", lambda progress: log.append("second"), after=first)
    may_go_on.set()
    second.wait()
    assert (first.state, second.state, log) == ("stopped", "done", ["first", "second"])


def test_a_failure_keeps_its_message():
    def fail(progress):
        raise MorphError("a.vec: already exists; choose another name, or add --force")

    job = Job("save", fail, after=None)
    job.wait()
    assert (job.state, job.outcome) == ("failed", "a.vec: already exists; choose another name")
