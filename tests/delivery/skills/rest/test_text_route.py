import pytest
from django.utils import timezone

from artifacts.models import Agent, Artifact
from artifacts.store.erase import erase
from tests.documents import docx_bytes, pdf_bytes, write, xlsx_bytes

pytestmark = pytest.mark.usefixtures("worker")


@pytest.fixture
def kept(agent, reply):
    def keep(name, content):
        (delivery,) = reply(f"📎DELIVER:{write(agent.directory / name, content)}")["deliveries"]
        return Artifact.objects.get(name=delivery["file"]["name"])

    return keep


@pytest.fixture
def text(api):
    return lambda file, **more: api.get(
        "/api/files/text", {"agent": file.agent_id, "name": file.name, **more}
    )


def failure(answer):
    return answer.status_code, answer.json()["code"]


def test_an_archived_document_is_read(kept, text):
    assert text(kept("合約.docx", docx_bytes("甲方應於五月付款"))).json() == {
        "text": "甲方應於五月付款",
        "truncated": False,
        "next": None,
    }


def test_a_cut_is_stated_in_the_text_as_well(kept, text):
    answer = text(kept("long.docx", docx_bytes("word " * 500)), max_chars=100).json()
    assert answer["truncated"]
    assert answer["text"].count("word") <= 21
    assert "[warning: " in answer["text"]


def test_a_sheet_can_be_chosen_and_a_wrong_one_is_named(kept, text):
    file = kept("budget.xlsx", xlsx_bytes("Rent"))
    assert "Rent" in text(file, sheet="1").json()["text"]
    wrong = text(file, sheet="Costs")
    assert failure(wrong) == (422, "no_such_part")
    assert "Sheet1" in wrong.json()["error"]


def test_a_damaged_file_and_one_without_text_say_so(kept, text):
    file = kept("scan.pdf", pdf_bytes())
    file.path.write_bytes(b"%PDF-1.7 and no more")
    assert failure(text(file)) == (422, "unreadable")
    assert failure(text(kept("data.bin", b"\1\2\3"))) == (415, "unsupported_type")


def test_a_copy_that_is_gone_or_swapped_for_a_link_is_not_read(kept, text, tmp_path):
    file = kept("report.docx", docx_bytes())
    file.path.unlink()
    assert failure(text(file)) == (404, "missing")
    file.path.symlink_to(write(tmp_path / "canary.docx"))
    assert failure(text(file)) == (404, "not_a_file")
    Artifact.objects.update(pruned_at=timezone.now())
    assert failure(text(file)) == (404, "pruned")


def test_someone_elses_file_does_not_exist(kept, text):
    file = kept("report.docx", docx_bytes())
    Agent.objects.get(pk="sales").members.clear()
    assert failure(text(file)) == (404, "not_found")


def test_a_file_that_is_erased_meanwhile_is_not_told(kept, text, meanwhile):
    file = kept("report.docx", docx_bytes())
    meanwhile(lambda: erase(Artifact.objects.get(), "manager"))
    assert failure(text(file)) == (404, "not_found")


def test_a_cut_text_is_read_on_from_next(kept, text):
    file = kept("long.docx", docx_bytes("first second"))
    start = text(file, max_chars=6).json()["next"]
    assert text(file, start=start).json() == {"text": "second", "truncated": False, "next": None}


def test_it_takes_every_option_of_extract_and_bounds_the_text(kept, text):
    file = kept("a.docx", docx_bytes("Text"))
    assert text(file, addresses="true", pages="").json()["text"] == "[p1] Text"
    assert text(file, format="json").json()["blocks"][0]["at"] == "p1"
    assert {failure(text(file, max_chars=limit)) for limit in (0, 1_000_001, "many")} == {(400, "invalid")}
