"""A file with an error of the command's own making is kept for inspection, and is not offered for delivery."""

import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from artifacts.documents.formats.validity import scope
from artifacts.documents.package.parts import Package
from artifacts.system.faulty_files import FAULTY_FOLDER, MAX_AGE_SECONDS, MAX_KEPT
from delivery.workspaces.recent_files import recent_files
from tests.specimens import deck, parts, patch, run, word, workbook

LONG = "很長的句子。" * 200
OVERFLOWING = ("edit", "a.pptx", "--out", "b.pptx", "--replace", "short", LONG)


@pytest.fixture(autouse=True)
def _a_deck(_in_a_folder_of_its_own):
    deck("a.pptx", ["One", "short"], ["Two", "other"])


@pytest.fixture
def withheld(cli):
    """Runs a command whose file must be withheld, and returns where it is and the codes of its errors."""

    def withhold(*arguments):
        outcome = cli(*arguments, "--format", "json")
        answer = json.loads(outcome.out)
        assert (outcome.status, answer["marker"], answer["code"]) == (1, "", "faulty_document")
        return Path(answer["path"]), {one["code"] for one in answer["findings"] if one["severity"] == "error"}

    return withhold


def test_the_output_is_untouched_and_the_answer_says_where_the_file_is(cli, succeeds, tmp_path):
    Path("b.pptx").write_bytes(b"earlier")
    outcome = cli(*OVERFLOWING)
    (kept,) = tmp_path.glob(f"{FAULTY_FOLDER}/*/b.pptx")
    assert (outcome.status, Path("b.pptx").read_bytes()) == (1, b"earlier")
    assert "DELIVER" not in outcome.out
    assert "error: slide 1: " in outcome.out
    assert all(
        words in outcome.out.splitlines()[-1] for words in (str(kept), "--accept-errors", "[faulty_document]")
    )
    assert succeeds("edit", kept, "--out", "b.pptx", "--replace", LONG, "brief").endswith(
        f"{tmp_path}/b.pptx\n"
    )


def test_no_output_appears_and_the_sweep_finds_nothing(withheld, tmp_path):
    Path("a.md").write_text(f"# T\n\n## {LONG}\n\nText")
    kept, errors = withheld("create", "a.md", "--out", "new/b.pptx")
    now = datetime.now(UTC)
    swept = recent_files(str(tmp_path), now - timedelta(hours=1), now + timedelta(hours=1))
    assert (errors, kept.is_file(), Path("new").exists()) == ({"text_overflow"}, True, False)
    assert [Path(path).name for _, path in swept] == ["a.pptx"]


def test_errors_can_be_accepted(succeeds, tmp_path):
    answer = succeeds(*OVERFLOWING, "--accept-errors")
    assert "error: slide 1: " in answer
    assert answer.endswith(f"📎DELIVER:{tmp_path}/b.pptx\n")
    assert not Path(FAULTY_FOLDER).exists()


def test_it_stays_in_the_chats_workspace_wherever_the_output_was_to_go(withheld, tmp_path, monkeypatch):
    (workspace := tmp_path / "agents/sales/chats/alice").joinpath("work").mkdir(parents=True)
    monkeypatch.chdir(workspace / "work")
    kept, _ = withheld("edit", tmp_path / "a.pptx", "--out", tmp_path / "b.pptx", *OVERFLOWING[4:])
    assert kept.parents[1] == workspace / FAULTY_FOLDER


def test_only_the_latest_are_kept_and_not_for_long(withheld):
    kept = [withheld(*OVERFLOWING)[0] for _ in range(MAX_KEPT + 1)]
    assert [path.exists() for path in kept] == [False] + [True] * MAX_KEPT
    os.utime(kept[-1].parent, (yesterday := kept[-1].stat().st_mtime - MAX_AGE_SECONDS - 60, yesterday))
    os.utime(kept[-2].parent, (yesterday, yesterday))
    withheld(*OVERFLOWING)
    assert [path.exists() for path in kept[-3:]] == [True, False, False]


def test_a_link_in_the_place_of_the_folder_is_not_followed(withheld):
    Path("elsewhere/old").mkdir(parents=True)
    Path(FAULTY_FOLDER).symlink_to("elsewhere")
    assert withheld(*OVERFLOWING)[0].is_file()
    assert os.listdir("elsewhere") == ["old"]


def test_an_overflow_that_the_source_had_is_a_warning_until_it_grows(succeeds, withheld):
    deck("a.pptx", ["One", LONG + "short"])
    assert "warning: slide 1: " in succeeds(*OVERFLOWING[:-1], "a little longer")
    assert withheld(*OVERFLOWING[:-1], LONG * 5)[1] == {"text_overflow"}


def test_a_shape_that_overflows_beside_one_that_did_is_the_edits_error(withheld):
    deck("a.pptx", ["short", LONG])
    assert withheld(*OVERFLOWING)[1] == {"text_overflow"}


def test_a_package_fault_that_the_source_had_is_a_warning(succeeds):
    mark = '<w:bookmarkStart w:id="0" w:name="{}"/><w:bookmarkEnd w:id="0"/>'
    word("a.docx", mark.format("a") + run("May"), mark.format("b"))
    answer = succeeds("edit", "a.docx", "--out", "b.docx", "--replace", "May", "June")
    assert "warning: word/document.xml: The bookmark id 0 is used twice." in answer
    assert "📎DELIVER:" in answer


def test_a_fault_that_a_template_had_is_a_warning(succeeds):
    Path("a.md").write_text("Text")
    succeeds("create", "a.md", "--out", "t.docx")
    patch("t.docx", "word/footer1.xml", '<w:fldChar w:fldCharType="end"/>', "")
    assert "warning: word/footer1.xml: A field has no end." in succeeds(
        "create", "a.md", "--template", "t.docx", "--out", "b.docx"
    )


@pytest.mark.parametrize("sample", [2**19, 300], ids=["short sheet", "long sheet"])
def test_a_package_fault_of_our_own_making_is_an_error(sample, withheld, monkeypatch):
    with workbook("a.xlsx") as (_, sheet):
        sheet.write_column("A1", range(200))
        sheet.merge_range("C1:D1", "a")
        sheet.merge_range("C2:D2", "b")
    save = Package.save

    def spoil(package, target):
        save(package, target)
        patch(target, "xl/worksheets/sheet1.xml", "C2:D2", "C1:D2")

    monkeypatch.setattr(Package, "save", spoil)
    monkeypatch.setattr(scope, "_SAMPLE_BYTES", sample * 4)
    assert withheld("edit", "a.xlsx", "--out", "b.xlsx", "--set", "A1=5")[1] == {"broken_package"}


def test_a_document_that_came_out_empty_is_withheld(withheld):
    Path("a.md").write_text("```\n```")
    assert withheld("create", "a.md", "--out", "b.docx")[1] == {"empty_document"}


def test_some_of_a_templates_names_can_be_filled(succeeds):
    word("a.docx", "{{name}}, {{date}}")
    assert "📎DELIVER:" in succeeds("edit", "a.docx", "--out", "b.docx", "--fill", "name=Mei")
    assert b"Mei, {{date}}" in parts("b.docx")["word/document.xml"]


def test_a_file_is_too_large_by_our_fault_only_if_its_source_was_not(succeeds, withheld, monkeypatch):
    size = word("a.docx", "May").stat().st_size
    arguments = ("edit", "a.docx", "--out", "b.docx", "--replace", "May", os.urandom(9000).hex())
    monkeypatch.setattr("artifacts.documents.commands.output.MAX_FILE_SIZE", size)
    assert withheld(*arguments)[1] == {"too_large"}
    monkeypatch.setattr("artifacts.documents.commands.output.MAX_FILE_SIZE", size - 1)
    assert "warning: The file is larger" in succeeds(*arguments)


def test_a_missing_glyph_is_an_error_in_a_new_pdf_and_a_warning_in_a_converted_one(succeeds, withheld):
    Path("a.md").write_text("Name: \U0003134a")
    assert withheld("create", "a.md", "--out", "b.pdf")[1] == {"missing_glyph"}
    answer = succeeds("convert", word("a.docx", "Name: \U0003134a"), "--out", "b.pdf")
    assert answer.startswith("warning: ")
    assert "[missing_glyph]" in answer
