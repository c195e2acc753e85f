import json
import subprocess
import sys

import pytest

from tests.specimens import PDF_PICTURE, budget, deck, pdf, pdf_text, word, workbook

pytestmark = pytest.mark.usefixtures("without_libreoffice")


def test_warnings_follow_the_text_on_standard_output(succeeds):
    assert succeeds("extract", pdf("a.pdf", pdf_text("Cover"), PDF_PICTURE)) == (
        "## Page 1\n\nCover\n\n## Page 2\n\n[warning: OCR found no text in the picture on page 2; `render` shows it.]\n"
    )


def test_json_gives_typed_blocks_and_formulas(succeeds):
    result = json.loads(succeeds("extract", budget("a.xlsx"), "--format", "json", "--sheet", "Budget"))
    assert [block["type"] for block in result["blocks"]] == ["section", "table", "note", "note", "table"]
    assert result["blocks"][1]["formulas"]["B4"] == "=SUM(B2:B3)"
    assert result["truncated"] is False


def test_a_cut_is_stated(succeeds):
    out = succeeds("extract", word("a.docx", "五月" * 50), "--max-chars", 4)
    assert (
        out == "五月五月\n\n[warning: Cut at 4 characters; the rest is not shown. Go on with --start p1+4]\n"
    )
    assert succeeds("extract", "a.docx", "--start", "p1+4") == "五月" * 48 + "\n"


def test_a_part_an_outline_and_addresses_can_be_asked_for(succeeds):
    deck("a.pptx", ["One", "first"], ["Two", "second"])
    part = succeeds("extract", "a.pptx", "--at", "slide2", "--addresses")
    assert ("[slide2.title]" in part, "second" in part, "first" in part) == (True, True, False)
    outline = succeeds("extract", "a.pptx", "--outline")
    assert ("Two" in outline, "second" in outline) == (True, False)


def test_only_what_extract_needs_is_imported():
    command = [sys.executable, "-X", "importtime", "-m", "delivery.skills", "extract", word("a.docx", "Text")]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "lxml" in imported
    assert not imported & {"msgspec", "pydantic", "PIL", "docx", "artifacts.system.fence", "previews.office"}


def test_a_choice_that_the_file_does_not_offer_is_refused(refused):
    assert "the last is slide 1" in refused("extract", deck("a.pptx", ["One"]), "--pages", "2")
    assert "choose a sheet" in refused("extract", budget("a.xlsx"), "--pages", "1")
    assert "no sheets" in refused("extract", word("a.docx", "Text"), "--sheet", "1")
    assert "above zero" in refused("extract", "a.docx", "--max-chars", "0")


def test_the_commands_run_without_django_and_print_utf8_in_any_locale(cli):
    word("a.docx", "四月"), budget("a.xlsx"), deck("a.pptx", ["One"]), pdf("a.pdf", pdf_text("Text"))
    script = """
import sys
sys.modules["django"] = None
from delivery.skills.cli import main
import delivery.skills.mcp
for command in sys.argv[1:]:
    sys.argv[1:] = command.split()
    assert main() == 0, command
"""
    commands = [
        *(f"{verb} a.{kind}" for verb in ("extract", "check") for kind in ("docx", "xlsx", "pptx", "pdf")),
        "edit a.xlsx --out b.xlsx --set B2=1",
        "edit a.pdf --out b.pdf --pages 1",
        "convert a.xlsx --out a.csv",
        "render a.pdf",
    ]
    environment = {"PYTHONIOENCODING": "ascii", "DUDUCLAW_SOFFICE": "/nowhere/soffice"}
    result = subprocess.run([sys.executable, "-c", script, *commands], capture_output=True, env=environment)
    assert (result.returncode, result.stderr) == (0, b"")
    assert "四月" in result.stdout.decode()


def test_a_reader_that_stops_early_gets_no_traceback(cli):
    word("a.docx", "word " * 100_000)
    command = [sys.executable, "-m", "delivery.skills", "extract", "a.docx"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(4) == b"word"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_formulas_that_cannot_be_calculated_here_are_shown_as_they_are(succeeds):
    with workbook("a.xlsx") as (_, sheet):
        sheet.write_row("A1", [2, "=MYMACRO(A1)"])
    assert "| 2 | =MYMACRO(A1) |" in succeeds("extract", "a.xlsx")
