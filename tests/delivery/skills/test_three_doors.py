"""One call through the command line, a real MCP server and REST gives one result, or one error."""

import base64
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from drf_spectacular.validation import validate_schema

from artifacts.documents.commands.registry import COMMANDS, Command
from tests.delivery.skills.mcp_client import serving
from tests.reading import extract
from tests.specimens import budget, deck, pdf, pdf_text, png, word

pytestmark = pytest.mark.usefixtures("worker")

SOURCE = "# Offer\n\n** Bold**\n\n![](logo.png)"
OPS = [{"op": "replace", "old": "Due", "new": "Paid"}]
REVISION = [
    {"op": "copy", "from": "paid.docx", "at": "p1", "after": "end"},
    {"op": "insert", "before": "start", "markdown": "![](logo.png)"},
    {"op": "format", "at": "p1", "size": 10.5},
    {"op": "comment", "at": "p1", "comment": "Why?"},
]
SLIDES = [
    {"op": "move", "at": "slide1", "after": "end"},
    {"op": "copy", "from": "deck.pptx", "at": "slide2", "after": "end"},
]
# The command line, and the same call as JSON.
RESULTS = {
    "create offer.md -o new/a.docx --title T --toc": {
        "source": SOURCE,
        "out": "new/a.docx",
        "title": "T",
        "toc": True,
    },
    "create offer.md -o a.pdf --from md": {"source": SOURCE, "out": "a.pdf", "source_format": "md"},
    "extract offer.docx --max-chars 9 --addresses": {"file": "offer.docx", "max_chars": 9, "addresses": True},
    "extract offer.docx --start p1+4": {"file": "offer.docx", "start": "p1+4"},
    "extract budget.xlsx --sheet 1": {"file": "budget.xlsx", "sheet": 1},
    "extract deck.pptx --outline": {"file": "deck.pptx", "outline": True},
    "edit offer.docx -o a.docx --replace May June --fill name=林 --ops ops.json": {
        "file": "offer.docx",
        "out": "a.docx",
        "replace": {"May": "June"},
        "fill": {"name": "林"},
        "ops": OPS,
    },
    "edit offer.docx -o a.docx --ops revision.json --track --author Mei": {
        "file": "offer.docx",
        "out": "a.docx",
        "ops": REVISION,
        "track": True,
        "author": "Mei",
    },
    "edit deck.pptx -o a.pptx --ops slides.json --no-track": {
        "file": "deck.pptx",
        "out": "a.pptx",
        "ops": SLIDES,
        "track": False,
    },
    "edit offer.docx -o a.docx --data data.json": {
        "file": "offer.docx",
        "out": "a.docx",
        "data": {"name": "1.50"},
    },
    "edit budget.xlsx -o a.xlsx --set B2=980": {"file": "budget.xlsx", "out": "a.xlsx", "cells": {"B2": 980}},
    "edit one.pdf -o a.pdf --merge two.pdf --pages 2": {
        "file": "one.pdf",
        "out": "a.pdf",
        "merge": ["two.pdf"],
        "pages": 2,
    },
    "edit one.pdf -o a.pdf --stamp COPY --stamp-opacity 0.5 --rotate 90 --page-numbers --shrink": {
        "file": "one.pdf",
        "out": "a.pdf",
        "stamp": "COPY",
        "stamp_opacity": 0.5,
        "rotate": 90,
        "page_numbers": True,
        "shrink": True,
    },
    "convert offer.docx -o a.odt": {"file": "offer.docx", "out": "a.odt"},
    "convert budget.xlsx -o a.csv --sheet Budget": {"file": "budget.xlsx", "out": "a.csv", "sheet": "Budget"},
    "render deck.pptx -o look --pages 2 --width 200": {
        "file": "deck.pptx",
        "out": "look",
        "pages": 2,
        "width": 200,
    },
    "check offer.docx": {"file": "offer.docx"},
    "check one.pdf": {"file": "one.pdf"},
    "compare offer.docx paid.docx -o a.docx --author Mei": {
        "old": "offer.docx",
        "new": "paid.docx",
        "out": "a.docx",
        "author": "Mei",
    },
    "compare one.pdf two.pdf": {"old": "one.pdf", "new": "two.pdf"},
    "query budget.xlsx": {"files": ["budget.xlsx"]},
    "query budget.xlsx --sql 'SELECT _row, * FROM Budget' -o a.xlsx": {
        "files": "budget.xlsx",
        "sql": "SELECT _row, * FROM Budget",
        "out": "a.xlsx",
    },
}
ERRORS = {
    "create offer.md -o a.odt": ({"source": SOURCE, "out": "a.odt"}, "unsupported_type", 415),
    "create offer.md -o a.docx --decimal x": (
        {"source": SOURCE, "out": "a.docx", "decimal": "x"},
        "invalid",
        400,
    ),
    "create offer.md -o a.docx --template gone.docx": (
        {"source": SOURCE, "out": "a.docx", "template": "gone.docx"},
        "not_found",
        422,
    ),
    "create offer.md -o one.pdf/a.docx": ({"source": SOURCE, "out": "one.pdf/a.docx"}, "not_a_file", 422),
    "extract gone.docx": ({"file": "gone.docx"}, "not_found", 404),
    "extract ''": ({"file": ""}, "invalid", 400),
    "extract folder.docx": ({"file": "folder.docx"}, "not_a_file", 422),
    "extract offer.docx --max-chars 0": ({"file": "offer.docx", "max_chars": 0}, "invalid", 400),
    "extract offer.docx --at p99": ({"file": "offer.docx", "at": "p99"}, "no_such_part", 422),
    "edit offer.docx -o offer.docx --ops ops.json": (
        {"file": "offer.docx", "out": "offer.docx", "ops": OPS},
        "bad_input",
        422,
    ),
    "edit one.pdf -o two.pdf --merge two.pdf": (
        {"file": "one.pdf", "out": "two.pdf", "merge": ["two.pdf"]},
        "bad_input",
        422,
    ),
    "edit offer.docx -o a.docx --ops shred.json": (
        {"file": "offer.docx", "out": "a.docx", "ops": [{"op": "shred"}]},
        "bad_input",
        422,
    ),
    "convert one.pdf -o a.pptx": ({"file": "one.pdf", "out": "a.pptx"}, "unsupported_type", 415),
    "convert one.pdf -o a📎.md": ({"file": "one.pdf", "out": "a📎.md"}, "invalid", 400),
    "convert offer.docx -o folder.docx": ({"file": "offer.docx", "out": "folder.docx"}, "not_a_file", 422),
    "render one.pdf --pages 2": ({"file": "one.pdf", "pages": 2}, "no_such_part", 422),
    "render broken.docx": ({"file": "broken.docx"}, "unreadable", 422),
    "check broken.docx": ({"file": "broken.docx"}, "unreadable", 422),
    "compare offer.docx gone.docx": ({"old": "offer.docx", "new": "gone.docx"}, "not_found", 404),
    "compare offer.docx one.pdf": ({"old": "offer.docx", "new": "one.pdf"}, "unsupported_type", 415),
    "query budget.xlsx gone.csv": ({"files": ["budget.xlsx", "gone.csv"]}, "not_found", 404),
    "query budget.xlsx --sql SELEC": ({"files": ["budget.xlsx"], "sql": "SELEC"}, "bad_sql", 422),
}


@pytest.fixture(scope="module")
def specimens(tmp_path_factory):
    folder = tmp_path_factory.mktemp("specimens")
    word(folder / "offer.docx", "Due in May, {{name}}")
    word(folder / "paid.docx", "Paid in May")
    budget(folder / "budget.xlsx")
    deck(folder / "deck.pptx", ["One", "first"], ["Two", "second"])
    pdf(folder / "one.pdf", pdf_text("One"))
    pdf(folder / "two.pdf", pdf_text("Two"))
    (folder / "logo.png").write_bytes(png().getvalue())
    (folder / "folder.docx").mkdir()
    texts = {"offer.md": SOURCE, "ops.json": json.dumps(OPS), "data.json": '{"name": 1.50}'}
    texts |= {"revision.json": json.dumps(REVISION), "slides.json": json.dumps(SLIDES)}
    for name, text in (texts | {"shred.json": '[{"op": "shred"}]', "broken.docx": "# Notes"}).items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def mcp(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    with serving("--root", root) as session:
        session.root = root
        yield session


@pytest.fixture
def chat(turn):
    return turn("alice")


@pytest.fixture
def folders(specimens, tmp_path, mcp, chat, cli, monkeypatch):
    """Of the command line, MCP and REST, with the same files in each."""
    folders = tmp_path / "shell", mcp.root, Path(chat["directory"])
    shutil.rmtree(mcp.root)
    for folder in folders:
        shutil.copytree(specimens, folder, dirs_exist_ok=True)
    monkeypatch.chdir(folders[0])
    return folders


def written(folder, specimens):
    """Each new file's text, or an image's bytes."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    new = (name for name in files if not (specimens / name).exists())
    return {
        name: (folder / name).read_bytes() if name.suffix == ".png" else extract(folder / name).markdown
        for name in new
    }


def test_every_command_is_tried():
    assert {line.split()[0] for line in RESULTS} == {line.split()[0] for line in ERRORS} == set(COMMANDS)


@pytest.mark.parametrize("line", RESULTS)
def test_the_same_result(line, folders, specimens, cli, mcp, run, chat):
    (command, *_), values = shlex.split(line), RESULTS[line]
    shell = cli(*shlex.split(line), "--format", "json")
    tool = mcp.result(command, **values, format="json")
    route = run(command, **values, format="json", turn=chat["id"])
    assert (shell.err, tool.is_error) == ("", False)
    assert route.status_code == (201 if command in ("create", "edit", "convert") else 200), route.json()
    texts = shell.out, tool.content[0].text, route.content.decode()
    one, two, three = (
        json.loads(text.replace(str(folder), "")) for text, folder in zip(texts, folders, strict=True)
    )
    assert [image["png"] for image in three.get("images", ())] == [image.data for image in tool.content[1:]]
    assert one == two == three | ({"images": []} if command == "render" else {})
    assert shell.status == (not one.get("ok", True))
    first, *others = (written(folder, specimens) for folder in folders)
    assert bool(first) is ("out" in values)
    assert others == [first, first]


@pytest.mark.parametrize("line", RESULTS)
def test_the_same_text(line, folders, cli, mcp, run, chat):
    (command, *_), values = shlex.split(line), RESULTS[line]
    shell = cli(*shlex.split(line)).out.removesuffix("\n")
    assert shell.replace(str(folders[0]), "") == mcp.answer(command, **values).replace(str(mcp.root), "")
    if command == "extract":
        assert run(command, **values, turn=chat["id"]).json()["text"] == shell


@pytest.mark.parametrize("line", ERRORS)
def test_the_same_error(line, folders, specimens, cli, mcp, run, chat):
    (command, *_), (values, code, status) = shlex.split(line), ERRORS[line]
    shell, route = cli(*shlex.split(line)), run(command, **values, turn=chat["id"])
    assert (shell.status, route.status_code, route.json()["code"]) == (2, status, code)
    assert shell.err.strip() == mcp.error(command, **values) == f"error: {route.json()['error']} [{code}]"
    assert [written(folder, specimens) for folder in folders] == [{}, {}, {}]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_door_describes_every_argument(name, cli, mcp, client):
    arguments = Command(name).arguments
    described = {argument.name: argument.kind.description for argument in arguments}
    route = client.get("/api/schema").json()["paths"][f"/api/documents/{name}"]["post"]
    body = route["requestBody"]["content"]["application/json"]["schema"]["properties"]
    assert body.pop("agent") != body.pop("turn")
    for fields in (mcp.tools()[name].input_schema["properties"], body):
        assert {key: field["description"] for key, field in fields.items()} == described
    shown = re.sub(r"\s", "", cli(name, "--help").out)
    assert [words for words in described.values() if words.replace(" ", "") not in shown] == []


def test_the_schema_is_valid_openapi(client):
    schema = client.get("/api/schema").json()
    validate_schema(schema)
    assert {f"/api/documents/{name}" for name in COMMANDS} <= schema["paths"].keys()


def test_a_runtime_with_no_disk_sees_the_pages(folders, specimens, run, chat):
    (image,) = run("render", file="one.pdf", turn=chat["id"]).json()["images"]
    assert (image["page"], base64.b64decode(image["png"])[:4]) == (1, b"\x89PNG")
    assert written(folders[2], specimens) == {}
