"""Previews under `duduclaw serve`. A LibreOffice that is paused stands for one that is busy with a slow file."""

from collections import Counter
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import suppress

import psutil
import pytest
from django.conf import settings

from tests.documents import docx_bytes
from tests.previews.looking import is_alive, named, text_of
from tests.previews.serving import Shelf
from tests.service import Service
from tests.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    settings = {"DUDUCLAW_PREVIEW_SECONDS": 500, "DUDUCLAW_PREVIEW_WORKERS": 2, "DUDUCLAW_WEB_WORKERS": 1}
    with Service(tmp_path_factory.mktemp("home"), "--role=web", "--role=previews", **settings) as own:
        yield own


@pytest.fixture
def shelf(running):
    return Shelf(running)


@pytest.fixture
def clicks():
    with ThreadPoolExecutor(80) as pool:
        yield pool


def resume(*offices):
    for office in offices:
        with suppress(psutil.NoSuchProcess):
            office.resume()


@pytest.fixture
def paused(shelf, clicks):
    """Both workers' LibreOffices."""

    def pause():
        offices = named("soffice.bin", shelf.service.descendants())
        # On a new profile, the first process hands over to a second.
        return len(offices) == 2 and all(map(has_loaded_writer, offices)) and offices

    offices = until(pause)
    for office in offices:
        office.suspend()
    yield offices
    resume(*offices)
    until(lambda: all(map(shelf.is_converted, shelf.files)))


def has_loaded_writer(office):
    with suppress(psutil.NoSuchProcess):
        return any("libswlo" in library.path for library in office.memory_maps())


def document(shelf, text):
    return shelf.keep(f"{text}.docx", docx_bytes(text))


def occupy_both_workers(shelf):
    files = [document(shelf, text) for text in ("Slow", "Slower")]
    until(lambda: shelf.metric("duduclaw_conversions_waiting") == 0)
    return files


def test_twenty_requests_for_one_file_cause_one_conversion(shelf, paused, clicks):
    before, file = shelf.metric("duduclaw_conversion_seconds_count"), document(shelf, "Popular")
    answers = [clicks.submit(shelf.get, file) for _ in range(20)]
    assert not wait(answers, 1).done
    resume(*paused)
    (pdf,) = {answer.result().content for answer in answers}
    assert text_of(pdf) == "Popular"
    assert until(lambda: shelf.metric("duduclaw_conversion_seconds_count") - before) == 1


def test_one_slow_file_does_not_block_the_rest(shelf, paused):
    slow = occupy_both_workers(shelf)
    resume(paused[0])
    others = [document(shelf, text) for text in ("One", "Two", "Three")]
    until(lambda: all(map(shelf.is_converted, others)))
    assert sorted(map(shelf.is_converted, slow)) == [False, True]


def test_background_work_gives_way_to_a_click_and_is_taken_up_again(shelf, paused):
    slow = occupy_both_workers(shelf)
    assert text_of(shelf.get(document(shelf, "Urgent")).content) == "Urgent"
    assert sorted(map(is_alive, paused)) == [False, True]
    until(lambda: any(map(shelf.is_converted, slow)))


def test_requests_that_wait_leave_the_web_server_free(shelf, paused, clicks):
    file, room = document(shelf, "Awaited"), settings.DUDUCLAW_WEB_THREADS // 2
    answers = [clicks.submit(shelf.get, file) for _ in range(settings.DUDUCLAW_WEB_THREADS + 10)]
    until(lambda: sum(not answer.done() for answer in answers) == room)
    turned_away = wait(answers, return_when=FIRST_COMPLETED).done.pop().result()
    assert (turned_away.json()["code"], turned_away.headers["Retry-After"]) == ("busy", "5")
    assert shelf.get(shelf.keep("sent.csv", b"a,b\n"), "download").content == b"a,b\n"
    resume(*paused)
    assert Counter(answer.result().status_code for answer in answers) == {200: room, 503: len(answers) - room}


def test_sigkill_of_the_workers_leaves_no_libreoffice_and_loses_no_click(shelf, paused, clicks):
    answers = [clicks.submit(shelf.get, file) for file in occupy_both_workers(shelf)]
    workers = shelf.workers()
    trees = [process for worker in workers for process in worker.children(recursive=True)]
    assert set(paused) <= set(trees)
    for worker in workers:
        worker.kill()
    until(lambda: not any(map(is_alive, trees)))
    assert [text_of(answer.result().content) for answer in answers] == ["Slow", "Slower"]
