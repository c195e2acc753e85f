import os

import docx
import openpyxl
import pytest
from PIL import Image

from artifacts.models import Agent
from delivery.models import DocumentJob
from tests.documents import write

pytestmark = pytest.mark.usefixtures("worker")


def failure(answer):
    return answer.status_code, answer.json()["code"]


def picture(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (40, 30), "red").save(path)
    return path


def test_a_source_becomes_a_file_that_its_marker_delivers(post, agent, reply):
    answer = post("第三季/報告.docx", "# 報告\n\n**結論：**成長")
    path = agent.directory / "第三季" / "報告.docx"
    assert answer.status_code == 201
    assert answer.json() == {"path": str(path), "marker": f"📎DELIVER:{path}", "findings": []}
    assert [paragraph.text for paragraph in docx.Document(path).paragraphs] == ["報告", "結論：成長"]
    (delivery,) = reply(answer.json()["marker"])["deliveries"]
    assert (delivery["status"], delivery["file"]["display_name"]) == ("linked", "報告.docx")
    assert not DocumentJob.objects.exists()


def test_options_reach_the_skill_and_findings_come_back(post, agent):
    write(agent.directory / "house.docx")
    answer = post(source="Text", lang="ja", title="Given", template="house.docx")
    assert [(one["code"], one["severity"]) for one in answer.json()["findings"]] == [
        ("template_text_dropped", "warning")
    ]
    properties = docx.Document(answer.json()["path"]).core_properties
    assert (properties.title, properties.language) == ("Given", "ja-JP")


def test_an_unclear_number_is_refused_until_the_decimal_mark_is_given(post):
    source = "Item;Price\nTea;1.234\n"
    assert "1.234" in post("prices.xlsx", source).json()["error"]
    path = post("prices.xlsx", source, decimal=",").json()["path"]
    assert openpyxl.load_workbook(path).active["B2"].value == 1234


def test_pictures_come_from_the_agents_directory_and_the_shared_archive(post, agent, home):
    picture(agent.directory / "logo.png")
    shared = picture(home / "attachments" / "1_map.png")
    answer = post(source=f"![Logo](logo.png)\n\n![Map]({shared})")
    assert len(docx.Document(answer.json()["path"]).inline_shapes) == 2


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("![x]({outside}/canary.png)", "outside_fence"),
        ("![x](../../../outside/canary.png)", "outside_fence"),
        ("![x](%2e%2e/%2e%2e/%2e%2e/outside/canary.png)", "outside_fence"),
        ('<img src="file://{outside}/canary.png">', "outside_fence"),
        ("![x](link.png)", "outside_fence"),
        ("![x](hard.png)", "hard_link"),
        ("![x](memory/own.png)", "private"),
        ("---\ntemplate: {outside}/house.docx\n---\nText", "outside_fence"),
    ],
)
def test_whatever_a_source_names_passes_the_fence(post, agent, tmp_path, source, code):
    canary = picture(tmp_path / "outside" / "canary.png")
    write(canary.with_name("house.docx"))
    picture(agent.directory / "memory" / "own.png")
    (agent.directory / "link.png").symlink_to(canary)
    os.link(canary, agent.directory / "hard.png")
    assert failure(post(source=source.format(outside=canary.parent))) == (422, code)
    assert not (agent.directory / "report.docx").exists()


def test_the_template_option_passes_the_fence(post, tmp_path):
    assert failure(post(template=str(write(tmp_path / "house.docx")))) == (422, "outside_fence")


@pytest.mark.parametrize(
    ("name", "status", "code"),
    [
        ("../other/report.docx", 422, "outside_fence"),
        ("{outside}/report.docx", 422, "outside_fence"),
        ("away/report.docx", 422, "outside_fence"),
        (".report.docx", 422, "private"),
        ("attachments/1_report.docx", 422, "in_archive"),
        ("../../attachments/report.docx", 422, "in_archive"),
        ("folder.docx", 422, "not_a_file"),
        ("plain.docx/report.docx", 422, "not_a_file"),
        ("report.txt", 415, "unsupported_type"),
        ("two\nlines.docx", 400, "invalid"),
        ("報" * 90 + ".docx", 400, "invalid"),
    ],
)
def test_a_name_must_lie_in_the_agents_own_directory(post, agent, tmp_path, name, status, code):
    (outside := tmp_path / "outside").mkdir()
    (agent.directory / "away").symlink_to(outside)
    (agent.directory / "folder.docx").mkdir()
    write(agent.directory / "plain.docx")
    before = set(tmp_path.rglob("*.docx*"))
    assert failure(post(name.format(outside=outside))) == (status, code)
    assert set(tmp_path.rglob("*.docx*")) | set(tmp_path.rglob("*.part")) == before


@pytest.mark.parametrize(
    ("source", "words"), [(" \n", "empty"), ("a\0b", "binary"), ("```chart\n{\n```", "JSON")]
)
def test_a_bad_source_is_named_and_leaves_the_earlier_file(post, agent, source, words):
    earlier = write(agent.directory / "report.docx").read_bytes()
    answer = post(source=source)
    assert failure(answer) == (422, "bad_input")
    assert words in answer.json()["error"]
    assert (agent.directory / "report.docx").read_bytes() == earlier


def test_another_agent_and_the_shared_archive_do_not_exist(post):
    Agent.objects.create(id="payroll")
    assert {failure(post(agent=other)) for other in ("payroll", "_shared", "nobody")} == {(404, "not_found")}


def test_without_libreoffice_only_a_pdf_is_refused(post, monkeypatch):
    monkeypatch.setenv("DUDUCLAW_SOFFICE", "/nowhere/soffice")
    assert failure(post("report.pdf")) == (503, "libreoffice_missing")
    assert post("report.pptx").status_code == 201


def test_a_field_that_is_not_known_is_passed_over_only_on_the_short_route(post, run):
    assert post(colour="red", format="docx", lang="", template="", title=None, toc="true").status_code == 201
    assert failure(run("create", source="Text", out="a.docx", colour="red")) == (400, "invalid")


@pytest.mark.parametrize(
    "body",
    [
        "[]",
        '"text"',
        '{"agent": "sales", "source": "x"}',
        r'{"agent": "sales", "name": "a.docx", "source": "\ud800"}',
    ],
)
def test_a_body_that_cannot_be_used_is_invalid(api, body):
    assert failure(api.post("/api/documents", body, content_type="application/json")) == (400, "invalid")
