"""A mail merge works over MCP and REST too, and writes only where its pattern leads."""

from pathlib import Path

import pytest

from artifacts.documents.commands.merging.patterns import Pattern
from tests.delivery.skills.mcp_client import serving
from tests.reading import extract
from tests.word_specimens import document, p

pytestmark = pytest.mark.usefixtures("worker")

ROWS = [{"name": "Ann"}, {"name": "../Bob"}, {"name": "Cy"}]


def test_mcp_takes_the_rows_themselves_and_keeps_the_files_within_its_folder(tmp_path):
    document(p("Dear {{name}}"), path=tmp_path / "t.docx")
    with serving("--root", tmp_path) as mcp:
        assert mcp.answer("edit", file="t.docx", each=ROWS, out="out/{{name}}.docx").count("📎DELIVER:") == 3
        assert "[outside_fence]" in mcp.error("edit", file="t.docx", each=ROWS, out="../{{name}}.docx")
    assert extract(tmp_path / "out/_Bob.docx").text == "Dear ../Bob"


def test_rest_merges_in_the_chats_workspace_and_reads_no_other_chats_rows(run, turn, tmp_path):
    template = ("t.docx", document(p("Dear {{name}}"), path=tmp_path / "t.docx").read_bytes())
    alice, bob = turn("alice"), turn("bob")
    Path(alice["directory"], template[0]).write_bytes(template[1])
    Path(bob["directory"], "r.csv").write_text("name\nSecret\n")
    values = {"turn": alice["id"], "file": "t.docx", "out": "out/{{name}}.pdf", "combine": "all.pdf"}
    response = run("edit", **values, each=ROWS)
    answer = response.json()
    assert (response.status_code, answer["marker"]) == (201, f"📎DELIVER:{alice['directory']}/all.pdf")
    assert [extract(Path(path)).text.split()[-1] for path in answer["paths"]] == ["Ann", "../Bob", "Cy"]
    assert run("edit", **values, each=f"{bob['directory']}/r.csv").json()["code"] == "other_chat"


def test_a_pattern_leads_only_to_files_of_its_own_shape():
    pattern = Pattern("out/{{day | date('%Y/%m')}}.pdf")
    names = ["out/a.pdf", "out/out.zip", "out/../a.pdf", "out/a/b.pdf", "out/a.md", "a.pdf", "/out/a.pdf"]
    assert list(filter(pattern.leads_to, names)) == names[:2]
