from datetime import timedelta

import pytest
from django.utils import timezone, translation
from django_q.models import OrmQ
from prometheus_client import generate_latest

from artifacts.jobs.recovery import recover
from artifacts.jobs.registry import Cluster
from artifacts.jobs.work_queues import wake
from artifacts.models import Artifact
from previews import metrics, worker
from previews.conversions import request_preview
from previews.models import Conversion
from previews.states import State, previews_of
from tests.documents import docx_bytes, pdf_bytes
from tests.previews import making
from tests.previews.looking import text_of

pytestmark = pytest.mark.usefixtures("office")


@pytest.fixture
def prewarming(settings):
    settings.DUDUCLAW_PREWARM = True


def states(*files):
    previews = previews_of(files)
    return [previews[file.pk].state for file in files]


def held_by_a_dead_worker(**fields):
    now = timezone.now()
    Conversion.objects.update(
        lease_owner="gone", leased_at=now, lease_until=now + timedelta(hours=1), **fields
    )


def test_files_are_converted_when_they_are_archived(prewarming, keep, drain, converted):
    files = keep("a.docx", docx_bytes()), keep("a.pdf", pdf_bytes()), keep("a.json", b"{}")
    assert states(*files) == [State.CONVERTING, State.READY, State.UNSUPPORTED]
    drain()
    assert (states(files[0]), converted()) == ([State.READY], 1)


def test_with_prewarming_off_nothing_is_converted_until_it_is_asked_for(keep, drain):
    file = keep("a.docx", docx_bytes())
    drain()
    assert states(file) == [State.NOT_CONVERTED]


def test_a_click_goes_ahead_of_background_work(prewarming, keep, step):
    files = [keep(f"{index}.docx", docx_bytes()) for index in range(3)]
    Artifact.objects.update(read_attempts_left=0)
    request_preview(files[2])
    step(Cluster.PREVIEWS)
    assert states(*files) == [State.CONVERTING, State.CONVERTING, State.READY]
    step(Cluster.PREVIEWS)
    assert states(*files) == [State.READY, State.CONVERTING, State.READY]


def test_a_job_that_runs_twice_converts_once(keep, drain, converted):
    request_preview(keep("a.docx", docx_bytes()))
    wake(Cluster.PREVIEWS)
    drain()
    assert converted() == 1


def test_recovery_converts_what_lost_its_job_or_its_worker(prewarming, keep, drain):
    files = [keep("a.docx", docx_bytes())]
    held_by_a_dead_worker(attempts=1)
    files += [keep("b.docx", docx_bytes()), keep("c.docx", docx_bytes())]
    OrmQ.objects.all().delete()
    recover()
    drain()
    assert states(*files) == [State.READY] * 3


def test_a_file_that_takes_every_worker_down_is_given_up(prewarming, keep, get):
    file = keep("a.docx", docx_bytes())
    held_by_a_dead_worker(attempts=worker.MAX_ATTEMPTS)
    assert "cut short" in get(file).json()["error"]


def test_a_file_that_vanishes_before_its_turn_leaves_the_queue(prewarming, keep, drain):
    file = keep("a.docx", docx_bytes())
    file.path.unlink()
    drain()
    assert (states(file), metrics.waiting()) == ([State.FAILED], 0)


def test_the_states_of_a_page_of_files_take_one_query(prewarming, keep, drain, django_assert_num_queries):
    files = [keep(f"{index}.odt", making.locked_odt()) for index in range(10)]
    drain()
    with django_assert_num_queries(1), translation.override("en"):
        shown = {(preview.state, str(preview.reason)) for preview in previews_of(files).values()}
    assert shown == {(State.FAILED, "The file is protected by a password.")}


def test_a_missing_libreoffice_is_the_reason_only_while_it_is_missing(prewarming, keep, drain, monkeypatch):
    file = keep("a.docx", docx_bytes())
    with monkeypatch.context() as patch:
        patch.setenv("DUDUCLAW_SOFFICE", "/no/such/soffice")
        drain()
        assert states(file) == [State.FAILED]
    assert states(file) == [State.NOT_CONVERTED]


def test_the_note_on_a_long_sheet_is_in_the_installations_language(keep, get, settings):
    def fill(workbook):
        sheet = workbook.add_worksheet()
        sheet.write("A1", "first")
        sheet.write("A9000", "last")

    file = keep("a.xlsx", making.workbook_bytes(fill))
    assert "of9,000rows" in text_of(get(file, headers={"Accept-Language": "ja"}).body)
    settings.DUDUCLAW_LANGUAGE = "ja"
    note = text_of(get(file).body)
    assert ("9,000" in note, "rows" in note) == (True, False)


def test_metrics_hold_a_cumulative_histogram_and_the_queue(prewarming, keep):
    keep("a.docx", docx_bytes())
    for outcome, seconds in [("converted", 0.25), ("converted", 0.25), ("converted", 3), ("timeout", 61)]:
        metrics.record(outcome, seconds)
    collector = type("Collector", (), {"collect": staticmethod(metrics.families)})
    assert set(generate_latest(collector).decode().splitlines()) >= {
        'duduclaw_conversion_seconds_bucket{le="0.1",outcome="converted"} 0.0',
        'duduclaw_conversion_seconds_bucket{le="0.25",outcome="converted"} 2.0',
        'duduclaw_conversion_seconds_bucket{le="5.0",outcome="converted"} 3.0',
        'duduclaw_conversion_seconds_sum{outcome="converted"} 3.5',
        'duduclaw_conversion_seconds_bucket{le="60.0",outcome="timeout"} 0.0',
        'duduclaw_conversion_seconds_count{outcome="timeout"} 1.0',
        "duduclaw_conversions_waiting 1.0",
    }
