"""Every command opens a protected file, and a copy of one stays protected."""

import io
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pikepdf
import pytest
from pypdf import PasswordType, PdfReader

from artifacts.documents.package.encryption import office
from tests.libreoffice_driver import driven
from tests.locks import PRINTING, locked_office, locked_pdf, opened_office, opened_pdf, pdf_words
from tests.reading import extract
from tests.specimens import budget, deck, parts, pdf, pdf_text, shared, word

OPEN = ("--password", "0042")


def bare(name):
    """A document of no more parts than it must have."""
    whole = parts(word(name, "Secret"))
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as package:
        for part in ("[Content_Types].xml", "_rels/.rels", "word/document.xml"):
            package.writestr(part, whole[part])
    assert Path(name).stat().st_size < 4000
    return name


@pytest.fixture
def typed(monkeypatch):
    return lambda text: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


@pytest.mark.parametrize("algorithm", ["RC4-40", "RC4-128", "AES-128", "AES-256-R5", "AES-256"])
@pytest.mark.parametrize("password", ["0042", "the owner's"])
def test_either_password_opens_a_pdf_whose_copy_keeps_both_and_the_permissions(succeeds, algorithm, password):
    locked_pdf("a.pdf", "One", "Two", algorithm=algorithm)
    out = succeeds("edit", "a.pdf", "--password", password, "--pages", "2", "-o", "b.pdf")
    assert "same password as a.pdf" in out
    assert password not in out
    assert pdf_words("b.pdf", "0042") == ["Two"]
    assert PdfReader("b.pdf").decrypt("the owner's") is PasswordType.OWNER_PASSWORD
    assert opened_pdf("b.pdf", "0042").user_access_permissions & 0xF3C == PRINTING


@pytest.mark.parametrize(
    ("stored", "given", "algorithm"),
    [
        ("薪資".encode("big5"), "薪資", "RC4-128"),
        ("給与".encode("cp932"), "給与", "AES-128"),
        ("Grüße".encode("latin-1"), "Gru\u0308ße", "AES-128"),
        ("薪資", "薪資", "AES-256"),
        ("A123", "Ａ１２３", "AES-256"),
        ("-x 1", "-x 1", "AES-128"),
        ('["a"]', '["a"]', "AES-128"),
    ],
)
def test_a_password_is_found_however_its_maker_spelt_it(succeeds, stored, given, algorithm):
    locked_pdf("a.pdf", "One", user=stored, algorithm=algorithm)
    succeeds("edit", "a.pdf", "--password", given, "--pages", "1", "-o", "b.pdf")
    assert pdf_words("b.pdf", stored) == ["One"]


def test_every_reading_command_opens_it_and_leaves_no_copy(succeeds, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    locked_pdf("a.pdf", "One")
    locked_pdf("b.pdf", "Two", user="other")
    locked_office(budget("a.xlsx"))
    locked_office(deck("a.pptx", ("Plans", "Grow")))
    assert "Grow" in succeeds("extract", "a.pptx", *OPEN)
    assert succeeds("check", "a.pdf", *OPEN) == succeeds("check", pdf("c.pdf", pdf_text("One")), *OPEN)
    assert "Budget" in succeeds("query", "a.xlsx", *OPEN)
    assert "1 difference" in succeeds("compare", "a.pdf", "b.pdf", *OPEN, "--password", "other")
    assert "identical, byte" in succeeds("compare", "a.pdf", "a.pdf", *OPEN)
    assert not list(temporary.iterdir())


def test_a_workbook_that_excel_protected_opens(succeeds):
    file = shared("corpus/tika_testEXCEL_protected_passtika.xlsx")
    assert "Encrypted Excel spreadsheet" in succeeds("extract", file, "--password", "tika")


def test_a_workbook_that_excel_opens_without_asking_needs_no_password(succeeds):
    assert "Budget" in succeeds("extract", locked_office(budget("a.xlsx"), "VelvetSweatshop"))


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_missing_and_a_wrong_password_are_told_apart(refused, name):
    locked_pdf("a.pdf", "One")
    locked_office(word("a.docx", "One"))
    for command in (("extract", name), ("edit", name, "--unprotect", "-o", f"b{name}")):
        assert refused(*command).endswith("as --password (password in JSON). [password_protected]\n")
        error = refused(*command, "--password", "hunter2")
        assert (error.endswith("[wrong_password]\n"), name in error, "hunter2" in error) == (
            True,
            True,
            False,
        )


@pytest.mark.parametrize(
    "words",
    [
        "extract a.pdf --pasword hunter2",
        "extract a.pdf --pasword=hunter2",
        "extract a.pdf -phunter2",
        "extract a.pdf --p=hunter2",
        "extract a.pdf --password my hunter2",
        "extract a.pdf --protect hunter2",
        "edit a.pdf --unprotect=hunter2",
        "edit a.pdf --unprotect --protect hunter2",
        "--password hunter2 extract a.pdf",
    ],
)
def test_a_mistyped_command_line_does_not_repeat_the_password(refused, words):
    error = refused(*words.split())
    assert ("hunter2" in error, error.endswith("[invalid]\n")) == (False, True)


def test_passwords_come_from_standard_input_before_anything_else_does(succeeds, refused, typed):
    locked_office(word("a.docx", "May"))
    typed('0042\r\n新 password\n[{"op": "replace", "old": "May", "new": "June"}]')
    succeeds("edit", "a.docx", "--ops", "-", "--protect", "-", "--password", "-", "-o", "b.docx")
    assert extract(opened_office("b.docx", "新 password")).text == "June"
    assert "no line" in refused("edit", "a.docx", "--protect", "-", "-o", "c.docx")


def test_the_limits_hold_for_what_is_inside_and_for_the_work_of_opening(refused):
    with zipfile.ZipFile(word("a.docx", "One"), "a") as package:
        package.writestr("deep.xml", "<a>" * 300 + "</a>" * 300)
    assert "nested" in refused("extract", locked_office("a.docx"), *OPEN)
    data = Path(locked_office(word("b.docx", "One"), rounds=10)).read_bytes()
    start = data.index(b'spinCount="10" saltSize="16"')
    Path("b.docx").write_bytes(data[:start] + b'spinCount="9999999"'.ljust(28) + data[start + 28 :])
    assert "[too_complex]" in refused("extract", "b.docx", *OPEN)
    Path("b.docx").write_bytes(data[: len(data) // 2])
    assert "[unreadable]" in refused("extract", "b.docx", *OPEN)


def test_restrictions_stay_without_any_password_until_they_are_taken_off(succeeds):
    locked_pdf("a.pdf", "One", "Two", user="")
    assert "same restrictions" in succeeds("edit", "a.pdf", "--pages", "1", "-o", "b.pdf")
    assert opened_pdf("b.pdf", "").user_access_permissions & 0xF3C == PRINTING
    assert PdfReader("b.pdf").decrypt("the owner's") is PasswordType.OWNER_PASSWORD
    succeeds("edit", "b.pdf", "--unprotect", "-o", "c.pdf")
    assert not PdfReader("c.pdf").is_encrypted


def test_a_merge_takes_the_password_of_a_protected_part_over_mere_restrictions(succeeds):
    locked_pdf("a.pdf", "Cover", user="")
    succeeds("edit", "a.pdf", *OPEN, "--merge", locked_pdf("b.pdf", "Pay"), "-o", "c.pdf")
    assert pdf_words("c.pdf", "0042") == ["Cover", "Pay"]


def test_protect_sets_a_password_and_the_old_ones_open_nothing(succeeds, refused):
    succeeds("edit", pdf("a.pdf", pdf_text("One")), "--protect", "密碼", "-o", "b.pdf")
    assert pdf_words("b.pdf", "密碼") == ["One"]
    succeeds(
        "edit", locked_pdf("c.pdf", "One", "Two"), *OPEN, "--protect", "new", "--pages", "2", "-o", "d.pdf"
    )
    with pikepdf.open("d.pdf", password="new") as changed:
        assert (changed.encryption.bits, changed.allow.extract, changed.owner_password_matched) == (
            256,
            False,
            False,
        )
    assert not any(PdfReader("d.pdf").decrypt(old) for old in ("0042", "the owner's"))
    assert "127 bytes" in refused("edit", "a.pdf", "--protect", "密" * 50, "-o", "e.pdf")
    assert "[invalid]" in refused("edit", "a.pdf", "--protect", "", "-o", "e.pdf")


def test_a_document_stays_protected_when_printed_compared_or_converted_to_its_own_format(succeeds):
    locked_office(word("a.docx", "Due in May"))
    succeeds("edit", "a.docx", *OPEN, "--replace", "May", "June", "-o", "b.pdf")
    assert pdf_words("b.pdf", "0042") == ["Due in June"]
    succeeds("compare", "a.docx", word("b.docx", "Due in July"), *OPEN, "-o", "redline.docx")
    assert "July" in extract(opened_office("redline.docx", "0042")).text
    succeeds("convert", locked_office(budget("a.xlsx")), *OPEN, "-o", "b.xlsx")
    assert "Budget" in extract(opened_office("b.xlsx", "0042")).markdown


def test_a_very_small_file_can_be_opened_again(succeeds):
    succeeds("edit", bare("a.docx"), "--protect", "0042", "-o", "b.docx")
    assert extract(opened_office("b.docx", "0042")).text == "Secret"


def test_a_withheld_copy_is_protected_too(cli):
    locked_office(deck("a.pptx", ("Plans", "Grow")))
    outcome = cli(
        "edit", "a.pptx", *OPEN, "--replace", "Plans", "很長。" * 400, "-o", "b.pptx", "--format", "json"
    )
    answer = json.loads(outcome.out)
    assert answer["code"] == "faulty_document"
    assert "很長" in extract(opened_office(answer["path"], "0042")).text


def test_a_mail_merge_protects_every_file_of_a_protected_template_also_in_the_zip(succeeds, monkeypatch):
    monkeypatch.setattr(office, "protect", locked_office)  # With fewer rounds.
    Path("rows.csv").write_text("name\n" + "\n".join("ABCDEFGHIJK"))
    locked_office(word("a.docx", "Dear {{name}}"))
    out = succeeds("edit", "a.docx", *OPEN, "--each", "rows.csv", "-o", "letters/{{name}}.docx")
    assert "not_protected" not in out
    assert extract(opened_office("letters/K.docx", "0042")).text == "Dear K"
    with zipfile.ZipFile(out.rpartition("DELIVER:")[2].strip()) as bundle:
        assert bundle.read("K.docx") == Path("letters/K.docx").read_bytes()


def test_the_rows_of_a_mail_merge_may_be_protected(succeeds):
    Path("rows.csv").write_text("name\nMei")
    succeeds("convert", "rows.csv", "-o", "rows.xlsx")
    rows = ("--each", locked_office("rows.xlsx"))
    out = succeeds("edit", word("a.docx", "Dear {{name}}"), *rows, *OPEN, "-o", "to/{{name}}.docx")
    assert (extract(Path("to/Mei.docx")).text, "[not_protected]" in out) == ("Dear Mei", True)


def test_any_other_output_says_that_it_is_not_protected(succeeds):
    locked_pdf("a.pdf", "One")
    locked_office(budget("a.xlsx"))
    locked_office(word("a.docx", "Terms"))
    Path("a.md").write_text("Text")
    Path("ops.json").write_text(json.dumps([{"op": "copy", "from": "a.docx", "at": "p1", "after": "end"}]))
    for command in (
        ("convert", "a.pdf", "-o", "b.md"),
        ("render", "a.pdf", "-o", "pages"),
        ("query", "a.xlsx", "--sql", "select 1 as a", "-o", "b.csv"),
        ("create", "a.md", "--template", "a.docx", "-o", "b.docx"),
        ("edit", word("c.docx", "Offer"), "--ops", "ops.json", "-o", "d.docx"),
    ):
        assert succeeds(*command, *OPEN).count("[not_protected]") == 1, command
    assert extract(Path("d.docx")).text.split() == ["Offer", "Terms"]


def test_a_file_with_no_password_loads_nothing_for_one(tmp_path):
    code = (
        "import sys; from delivery.skills.cli import main; main(['extract', sys.argv[1]]);"
        "main(['edit', sys.argv[1], '--replace', 'One', 'Two', '-o', sys.argv[1] + '.docx']);"
        "print({'pikepdf', 'msoffcrypto', 'cryptography', 'olefile'} & {*sys.modules})"
    )
    out = subprocess.check_output([sys.executable, "-c", code, word(tmp_path / "a.docx", "One")], text=True)
    assert ("DELIVER" in out, out.splitlines()[-1]) == (True, "set()")


@pytest.mark.slow
def test_libreoffice_opens_what_is_protected_here_and_the_other_way_round(succeeds, refused, tmp_path):
    plain = [bare("a.docx"), budget("a.xlsx"), deck("a.pptx", ("Secret", "Grow"))]
    kinds = [("doc", "odt", "docx"), ("xls", "ods", "xlsx"), ("odp", "pptx")]
    jobs = []
    for name, extensions in zip(plain, kinds, strict=True):
        succeeds("edit", name, "--protect", "密碼 1", "-o", ours := tmp_path / f"ours-{name}")
        theirs = [(tmp_path / f"theirs.{each}").as_uri() for each in extensions]
        jobs.append((name, {"open": ours.as_uri(), "password": "密碼 1", "save": theirs}))
    driven(str(Path(__file__).parents[3] / "libreoffice_passwords.py"), jobs)
    for name in sorted(tmp_path.glob("theirs.*")):
        assert "[password_protected]" in refused("extract", name), name
        assert "[wrong_password]" in refused("extract", name, *OPEN), name
        text = succeeds("extract", name, "--password", "密碼 1")
        assert "Secret" in text or "Budget" in text, name
    assert len(list(tmp_path.glob("theirs.*"))) == 8
    assert "--unprotect" in refused("convert", "theirs.odt", "--password", "密碼 1", "-o", "b.odt")


def test_a_full_width_password_opens_as_typed_and_as_the_standard_spells_it_or_is_refused(succeeds, refused):
    succeeds("edit", pdf("a.pdf", pdf_text("One")), "--protect", "密碼ａ１", "-o", "b.pdf")
    for option, password in (("-upw", "密碼ａ１"), ("-opw", "密碼a1")):
        assert b"One" in subprocess.check_output(["pdftotext", option, password, "b.pdf", "-"])
    locked_pdf("c.pdf", "One")
    assert "full-width" in refused("edit", "c.pdf", *OPEN, "--protect", "密碼ａ１", "-o", "d.pdf")
