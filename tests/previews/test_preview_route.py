import os
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from artifacts.models import Agent, Artifact
from previews import cache, conversions, worker
from previews.models import FAILURE_REMEMBERED, Conversion
from previews.office import Office
from tests.documents import docx_bytes, pdf_bytes, xlsx_bytes
from tests.previews import making
from tests.previews.looking import text_of


def error_of(response):
    assert response.json()["error"].endswith(".")
    return response.status_code, response.json()["code"]


def test_an_office_file_is_shown_as_a_pdf_under_its_real_name(keep, get):
    response = get(keep("第三季 報告.DOCX", docx_bytes("本季營收")))
    assert (response.status_code, response["Content-Type"]) == (200, "application/pdf")
    assert response["Content-Disposition"].startswith("inline;")
    assert response["Content-Disposition"].endswith("%E5%A0%B1%E5%91%8A.pdf")
    assert text_of(response.body) == "本季營收"


@pytest.mark.parametrize(
    ("name", "data", "mime"),
    [("a.pdf", pdf_bytes(), "application/pdf"), ("a.png", making.image_bytes(), "image/png")],
    ids=["pdf", "png"],
)
def test_pdfs_and_images_stream_as_they_are(keep, get, name, data, mime):
    response = get(keep(name, data))
    assert (response.body, response["Content-Type"]) == (data, mime)
    assert response["Content-Disposition"].startswith("inline;")
    assert response["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("route", ["preview", "thumbnail"])
@pytest.mark.parametrize("name", ["a.html", "a.svg", "a.json", "README"])
def test_what_a_browser_could_run_has_no_preview(keep, get, name, route):
    assert error_of(get(keep(name, b"<svg><script/></svg>"), route)) == (415, "unsupported_type")


def test_namesakes_each_show_their_own_content(keep, get):
    files = {
        "Words": keep("a.docx", docx_bytes("Words")),
        "Others": keep("a.docx", docx_bytes("Others")),
        "Sheet1Cells": keep("a.xlsx", xlsx_bytes("Cells")),
    }
    assert [text_of(get(file).body) for file in files.values()] == list(files)


def test_a_rewritten_file_shows_its_new_content_even_with_its_size_and_mtime_kept(keep, get):
    file = keep("a.csv", b"sum,100\n")
    assert "100" in text_of(get(file).body)
    before = file.path.stat()
    file.path.write_bytes(b"sum,900\n")
    os.utime(file.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "900" in text_of(get(file).body)
    assert len(list(cache.folder_of(file).iterdir())) == 1


def test_a_second_look_converts_nothing_and_honours_etag_and_range(keep, get, converted):
    file = keep("a.docx", docx_bytes())
    whole = get(file)
    assert get(file, headers={"If-None-Match": whole["ETag"]}).status_code == 304
    part = get(file, headers={"Range": "bytes=5-104", "If-Range": whole["ETag"]})
    assert (part.status_code, part.body) == (206, whole.body[5:105])
    assert error_of(get(file, headers={"Range": "bytes=99999999-"})) == (416, "bad_range")
    assert converted() == 1


def test_a_pdf_that_was_made_again_is_never_spliced_into_the_old_one(keep, get):
    file = keep("a.docx", docx_bytes())
    etag = get(file)["ETag"]
    cache.remove(cache.root().parent)
    again = get(file, headers={"Range": "bytes=100-", "If-Range": etag})
    assert (again.status_code, text_of(again.body)) == (200, "Quarterlyreport")


@pytest.mark.parametrize("route", ["preview", "thumbnail"])
def test_a_file_is_only_for_its_agents_members(keep, get, api, agent, route):
    file = keep("a.pdf", pdf_bytes())
    assert get(file, route).status_code == 200
    Agent.objects.get(pk=agent.pk).members.clear()
    assert error_of(get(file, route)) == (404, "not_found")
    api.force_authenticate(None)
    assert get(file, route).status_code == 401


@pytest.mark.parametrize("route", ["preview", "thumbnail"])
def test_a_copy_replaced_by_a_link_is_not_shown_even_from_the_cache(keep, get, tmp_path, route):
    file = keep("a.docx", docx_bytes())
    assert get(file, route).status_code == 200
    file.path.rename(tmp_path / "outside.docx")
    assert error_of(get(file, route)) == (404, "missing")
    file.path.symlink_to(tmp_path / "outside.docx")
    assert error_of(get(file, route)) == (404, "not_a_file")


def test_a_pruned_file_says_so(keep, get):
    file = keep("a.docx", docx_bytes())
    Artifact.objects.update(pruned_at=timezone.now())
    assert error_of(get(file)) == (404, "pruned")


def test_a_protected_file_has_no_preview_and_still_downloads(keep, get):
    file = keep("a.odt", making.locked_odt())
    assert error_of(get(file)) == (422, "password_protected")
    assert get(file, "download").body == file.path.read_bytes()


def test_a_file_that_inflates_past_the_limit_is_too_complex(keep, get):
    response = get(keep("a.docx", making.inflating_to(401)))
    assert error_of(response) == (413, "too_complex")
    assert "400 MiB" in response.json()["error"]


def test_a_failure_is_remembered_for_a_while_and_for_that_version_only(keep, get, converted):
    file = keep("a.docx", docx_bytes())
    file.path.write_bytes(docx_bytes()[:2000])
    assert [error_of(get(file)) for _ in range(3)] == [(422, "unreadable")] * 3
    assert converted() == 1
    Conversion.objects.update(failed_at=timezone.now() - FAILURE_REMEMBERED - timedelta(seconds=1))
    assert (error_of(get(file)), converted()) == ((422, "unreadable"), 2)
    file.path.write_bytes(docx_bytes("Mended"))
    assert text_of(get(file).body) == "Mended"


def test_without_libreoffice_the_cache_is_still_served_and_installing_it_helps_at_once(
    keep, get, monkeypatch
):
    seen, unseen = keep("a.docx", docx_bytes()), keep("b.docx", docx_bytes())
    pdf = get(seen).body
    with monkeypatch.context() as patch:
        patch.setenv("DUDUCLAW_SOFFICE", "/no/such/soffice")
        assert get(seen).body == pdf
        assert error_of(get(unseen)) == (503, "libreoffice_missing")
    assert get(unseen).status_code == 200


def test_a_hanging_libreoffice_is_a_timeout(keep, get, monkeypatch, tmp_path):
    monkeypatch.setenv("DUDUCLAW_SOFFICE", making.program(tmp_path, "sleep 3600"))
    with Office(timeout=0.5) as impatient:
        monkeypatch.setattr(worker, "office", lambda: impatient)
        assert error_of(get(keep("a.docx", docx_bytes()))) == (504, "timeout")


def test_a_cache_that_cannot_be_written_is_named_and_not_held_against_the_file(keep, get, home):
    file = keep("a.docx", docx_bytes())
    (home / "cache").touch()
    response = get(file)
    assert error_of(response) == (503, "unavailable")
    assert "cannot be stored" in response.json()["error"]
    (home / "cache").unlink()
    assert get(file).status_code == 200


def test_past_the_bound_requests_are_turned_away_but_their_file_is_converted(keep, get, settings, drain):
    file = keep("a.docx", docx_bytes())
    with ExitStack() as others:
        for _ in range(settings.DUDUCLAW_WEB_THREADS // 2):
            others.enter_context(conversions.waiting_room())
        response = get(file)
        assert (error_of(response), response["Retry-After"]) == ((503, "busy"), "5")
        drain()
        assert get(file).status_code == 200


def test_with_no_worker_a_request_gives_up(keep, get, while_waiting, settings, monkeypatch):
    while_waiting(lambda: None)
    settings.DUDUCLAW_PREVIEW_SECONDS = 0
    monkeypatch.setattr(conversions, "QUEUE_SECONDS", 0.3)
    assert error_of(get(keep("a.docx", docx_bytes()))) == (503, "busy")


@pytest.mark.parametrize("route", ["preview", "thumbnail"])
def test_a_list_can_ask_without_starting_a_conversion(keep, get, route):
    file = keep("a.docx", docx_bytes())
    jobs = OrmQ.objects.count()
    assert error_of(get(file, route, convert="false")) == (409, "not_converted")
    assert (Conversion.objects.count(), OrmQ.objects.count()) == (0, jobs)
    get(file)
    assert get(file, route, convert="false").status_code == 200
