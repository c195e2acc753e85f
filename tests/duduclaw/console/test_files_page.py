import io
import zipfile
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from artifacts.models import SHARED, Agent, Artifact, Origin, Task
from artifacts.tasks import rounds
from delivery.models import Chat
from delivery.outbound.replies import send_archived
from duduclaw.console.files import listing
from duduclaw.console.files.filters import Period
from tests.documents import docx_bytes, pdf_bytes, xlsx_bytes

FILES = "/admin/artifacts/artifact/"


def test_each_filter_narrows_the_list(reader, keep, agent):
    task = Task.objects.create(id="t1", agent=agent)
    keep("report.docx", docx_bytes(), task=task)
    keep("figures.xlsx", xlsx_bytes(), origin=Origin.UPLOADED, produced_at=timezone.now() - timedelta(40))
    keep("notes.txt", b"notes", origin=Origin.SWEPT, owner=Agent.objects.get(pk=SHARED))

    assert reader.listed() == ["notes.txt", "report.docx", "figures.xlsx"]
    assert reader.listed(origin="uploaded") == reader.listed(type="sheet") == ["figures.xlsx"]
    assert reader.listed(agent=SHARED) == reader.listed(type="other") == ["notes.txt"]
    assert reader.listed(task_id="t1") == reader.listed(q="REPORT") == ["report.docx"]
    assert reader.listed(period="30_days", agent="sales") == ["report.docx"]


def test_a_day_is_a_day_where_the_office_is(reader, keep, settings):
    settings.TIME_ZONE = "Asia/Taipei"
    for name, hour in (("late.pdf", 15), ("next morning.pdf", 17)):
        keep(name, produced_at=datetime(2026, 3, 1, hour, tzinfo=ZoneInfo("UTC")))

    assert reader.listed(since="2026-03-01", until="2026-03-01") == ["late.pdf"]
    assert len(reader.listed(since="0001-01-01", until="9999-12-31")) == 2


def test_last_week_runs_from_monday_to_sunday():
    assert Period.LAST_WEEK.days(date(2026, 3, 11)) == (date(2026, 3, 2), date(2026, 3, 8))


@pytest.mark.parametrize(
    "query",
    [
        {"origin": "x"},
        {"agent": "payroll"},
        {"since": "soon"},
        {"chat": "9" * 30},
        {"task_id": "\0"},
        {"q": "\0"},
    ],
)
def test_a_filter_that_is_not_understood_says_so_and_passes_nothing(reader, keep, other_agent, query):
    keep("a.pdf")

    assert reader.listed(**query) == []
    assert reader.read(FILES, **query).xpath("//*[@id='results']/p[@class='notice bad']")


def test_files_are_found_by_the_chat_they_went_to_or_came_from(reader, api, keep, agent):
    chat = Chat.objects.at(agent, None, "c1", "大同商行")
    send_archived(keep("sent.pdf"), chat, "", "member")
    keep("elsewhere.pdf")
    upload = io.BytesIO(pdf_bytes())
    upload.name = "received.pdf"
    api.post("/api/turns", {"agent": "sales", "chat": "c1", "files": upload}, format="multipart")

    assert reader.listed(chat=chat.pk) == ["received.pdf", "sent.pdf"]
    cells = [cell.text_content() for cell in reader.read(FILES, chat=chat.pk).find_class("chats")]
    assert cells == ["大同商行Received", "大同商行Linked"]


def test_an_inferred_task_is_marked_and_an_exact_one_is_not(reader, keep, agent):
    task = Task.objects.create(id="t1", title="Review", agent=agent)
    rounds.claim(task)
    keep("exact.pdf", task=task)
    inferred = keep("nearby.pdf")

    cells = [cell.text_content().split() for cell in reader.read(FILES).find_class("task")]
    assert cells == [["Review", "Inferred"], ["Review"]]
    for view in ("pane", "change"):
        assert "No record ties the file to the task" in reader.words(f"{FILES}{inferred.pk}/{view}/")


def test_nothing_of_another_agent_shows_even_among_the_choices(reader, keep, other_agent):
    task = Task.objects.create(id="salaries", agent=other_agent)
    keep("salaries.pdf", owner=other_agent, task=task)
    shared = keep("handbook.pdf", owner=Agent.objects.get(pk=SHARED))
    send_archived(shared, Chat.objects.at(other_agent, None, "c1", "salaries chat"), "", "someone")

    lists = ["/admin/artifacts/task/", "/admin/delivery/delivery/", "/admin/delivery/chat/"]
    for url in (FILES, f"{FILES}tasks/", f"{FILES}chats/", f"{FILES}{shared.pk}/change/", *lists):
        answer = reader.get(url)
        assert answer.status_code == 200
        assert "salaries" not in answer.text
        assert "payroll" not in answer.text
    assert reader.listed() == ["handbook.pdf"]


def test_tasks_are_offered_a_few_at_a_time(reader, agent):
    Task.objects.bulk_create(Task(id=f"t{n}", title=f"報價 {n}", agent=agent) for n in range(200))

    assert len(reader.read(f"{FILES}tasks/").xpath("//button")) == listing.MAX_CHOICES
    assert reader.read(f"{FILES}tasks/", q="報價 199").xpath("//button/@value") == ["t199"]


def test_the_next_page_keeps_the_filter_and_a_spoilt_cursor_starts_again(reader, keep, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    for name in ("a.pdf", "b.txt", "c.pdf", "d.pdf"):
        keep(name)

    [older] = reader.read(FILES, type="pdf").xpath("//*[@id='more']/a/@href")
    assert [link.text_content().strip() for link in reader.read(FILES + older).find_class("file")] == [
        "a.pdf"
    ]
    assert reader.get(FILES, {"type": "pdf", "cursor": "?"}).url == f"{FILES}?type=pdf"


def test_more_files_cost_no_more_queries(reader, keep, agent):
    def queries_with_one_more(n):
        file = keep(f"{n}.pdf", task=Task.objects.create(id=f"t{n}", agent=agent))
        send_archived(file, Chat.objects.at(agent, None, f"c{n}"), "", "member")
        with CaptureQueriesContext(connection) as queries:
            reader.listed()
        return len(queries)

    assert len({queries_with_one_more(n) for n in range(4)}) == 1


def test_a_file_gone_from_disk_is_missing_and_offers_no_download(reader, keep):
    file = keep("gone.pdf")
    file.path.unlink()

    assert "Missing" in reader.words(FILES)
    pane = reader.words(f"{FILES}{file.pk}/pane/")
    assert "The file is missing from the archive." in pane
    assert "Download" not in pane


def test_a_zip_has_real_names_and_lists_what_it_lacks(reader, keep, other_agent):
    files = [keep("報告.pdf", pdf_bytes("old")), keep("報告.pdf", pdf_bytes("new")), keep("gone.pdf")]
    files[2].path.unlink()

    answer = reader.post(f"{FILES}zip/", {"file": [file.pk for file in files]})

    with zipfile.ZipFile(io.BytesIO(b"".join(answer.streaming_content))) as bundle:
        assert bundle.namelist() == ["報告.pdf", "報告 (2).pdf", "Not included.txt"]
        assert bundle.read("報告.pdf") == pdf_bytes("new")
        assert bundle.read("Not included.txt").startswith(b"gone.pdf: There is no such file.")
    for chosen in ([], [keep("theirs.pdf", owner=other_agent).pk], ["x"], ["9" * 30]):
        assert reader.post(f"{FILES}zip/", {"file": chosen}).url == FILES


def test_provenance_cannot_be_edited_even_by_a_superuser(admin_client, keep):
    file = keep("a.pdf")

    admin_client.post(f"{FILES}{file.pk}/change/", {"origin": "uploaded", "display_name": "b.pdf"})

    assert admin_client.post(f"{FILES}{file.pk}/delete/", {"post": "yes"}).status_code == 404
    assert Artifact.objects.values_list("origin", "display_name").get() == ("declared", "a.pdf")
