"""The agent's brand.yaml is found without being named, and its logo is never a chat's file."""

from pathlib import Path

import pytest

from tests.delivery.skills.mcp_client import serving
from tests.specimens import parts, png

pytestmark = pytest.mark.usefixtures("worker")

SOURCE = "Item,Sum\nTea,1\n"
BRAND = "logo: logo.png\ncolors: {primary: 7A1FA2}"


def is_branded(path):
    return b"7A1FA2" in parts(Path(path))["xl/styles.xml"]


@pytest.fixture
def workspace(agent, turn):
    """Its own logo.png is no picture at all."""
    begun = turn("alice")
    (agent.directory / "brand.yaml").write_text(BRAND)
    (agent.directory / "logo.png").write_bytes(png().getvalue())
    folder = Path(begun["directory"])
    (folder / "brand.yaml").symlink_to("../../brand.yaml")
    (folder / "logo.png").write_text("Alice's")
    (folder / "a.csv").write_text(SOURCE)
    return begun["id"], folder


def test_the_command_line_finds_it_from_a_workspace_or_by_the_output(workspace, cli, monkeypatch):
    _, folder = workspace
    (folder / "drafts").mkdir()
    cli("create", folder / "a.csv", "--out", folder / "a.xlsx")
    cli("create", folder / "a.csv", "--out", folder / "plain.xlsx", "--brand", "none")
    monkeypatch.chdir(folder / "drafts")
    (folder / "drafts/b.csv").write_text(SOURCE)
    cli("create", "b.csv", "--out", "b.xlsx")
    made = [is_branded(folder / name) for name in ("a.xlsx", "drafts/b.xlsx", "plain.xlsx")]
    assert made == [True, True, False]


def test_mcp_and_rest_find_it(workspace, run):
    turn, folder = workspace
    with serving("--root", folder) as mcp:
        mcp.answer("create", source=SOURCE, out="a.xlsx")
    answers = [run("create", source=SOURCE, out="b.xlsx", **whose).json() for whose in ({"turn": turn}, {})]
    assert [is_branded(path) for path in (folder / "a.xlsx", *(each["path"] for each in answers))] == [
        True
    ] * 3


def test_another_chats_brand_is_refused(workspace, run, turn):
    (workspace[1] / "own.yaml").write_text("company: Alice")
    answer = run(
        "create", source=SOURCE, out="a.xlsx", brand=str(workspace[1] / "own.yaml"), turn=turn("bob")["id"]
    )
    assert answer.json()["code"] == "other_chat"
