import os
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from artifacts.documents.commands.create import create
from artifacts.documents.errors import InputError
from artifacts.documents.files import local_files
from tests.documents import docx_bytes, write


def source(text="# Report\n\nText", name="source.md"):
    Path(name).write_text(text)
    return name


def test_findings_come_first_and_the_marker_last(succeeds, tmp_path):
    warning, marker = succeeds("create", source("** bold**"), "--out", "new/報告 (1).DOCX").splitlines()
    assert warning.startswith("warning: line 1: ")
    assert marker == f"📎DELIVER:{tmp_path}/new/報告 (1).DOCX"
    assert os.listdir("new") == ["報告 (1).DOCX"]


def test_pictures_are_found_beside_the_source_and_a_template_beside_the_caller(succeeds, photo):
    os.renames(photo, "notes/my photo.png")
    write(Path("house.docx"), docx_bytes(""))
    succeeds("create", source("![](my photo.png)", "notes/a.md"), "-o", "a.docx", "--template", "house.docx")
    assert len(docx.Document("a.docx").inline_shapes) == 1


def test_it_reads_standard_input_in_any_locale_and_imports_no_django(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "delivery.skills", "create", "-", "-o", "a.docx"]
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(command, input="# 報告".encode(), capture_output=True, cwd=tmp_path, env=plain)
    assert done.stdout.decode() == f"📎DELIVER:{tmp_path}/a.docx\n"
    assert b"django" not in done.stderr
    assert docx.Document(tmp_path / "a.docx").paragraphs[0].text == "報告"


@pytest.mark.parametrize(
    ("text", "arguments", "words"),
    [
        ("", ["a.docx"], "empty"),
        ("<!-- only this -->", ["a.docx"], "nothing that would show"),
        ("a\0b", ["a.docx"], "binary"),
        ("x" * 1_000_001, ["a.pptx"], "1,000,000 characters"),
        ("## x\n" * 501, ["a.pptx"], "500 slides"),
        ("Text", ["a.odt"], "must end in"),
        ("Text", ["source.md"], "overwrite"),
        ("![](missing.png)", ["a.docx"], "Line 1: missing.png: There is no such file"),
        ("![](source.md)", ["a.docx"], "not a PNG"),
        ("Text", ["a.docx", "--lang", "Chinese!"], "not a language tag"),
        ("Text", ["a.docx", "--from", "csv"], "only an xlsx"),
        ("Text", ["house.docx", "--template", "house.docx"], "overwrite"),
        ("Text", ["a.pptx", "--template", "house.docx"], "not a pptx"),
        ("Text", ["a.xlsx", "--template", "house.docx"], "template is for"),
        ("Text", ["a.docx", "--template", "cut.docx"], "cut.docx"),
        ("Text", ["a.pdf"], "LibreOffice is not installed"),
        ("---\npaper: huge\n---\nText", ["a.docx"], "a4, letter"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_one_line_and_changes_nothing(refused, without_libreoffice, text, arguments, words):
    write(Path("cut.docx"), write(Path("house.docx")).read_bytes()[:9000])
    assert words in refused("create", source(text), "--out", *arguments)


def test_a_missing_source_and_a_document_as_source_are_named(refused):
    assert "gone.md: There is no such file" in refused("create", "gone.md", "--out", "a.docx")
    assert "use `convert`" in refused("create", write(Path("old.docx")), "--out", "a.pdf")


PIECES = [
    "\n",
    "\n\n",
    "# ",
    "## ",
    "- ",
    "  ",
    "1. ",
    "> ",
    "**",
    "`",
    "|",
    "\n|-|-|\n",
    "---",
    "<br>",
    "&#0;",
    "&#11;",
]
PIECES += [
    "[a](tel:1)",
    "[^1]",
    ": ",
    "<!--",
    "-->",
    "Notes:",
    "[x] ",
    "<&\"'>",
    "合計",
    "1,200",
    "=1",
    "\ud800",
    "😀",
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(["docx", "xlsx", "pptx"]))
def test_any_text_gives_well_formed_parts_or_a_clear_error(libreoffice, text, extension):
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        target = Path(folder, f"a.{extension}")
        create(f"# Title\n\n{text}", target, local_files(Path(folder)), libreoffice)
        with zipfile.ZipFile(target) as package:
            assert all(etree.fromstring(package.read(name)) is not None for name in package.namelist())
