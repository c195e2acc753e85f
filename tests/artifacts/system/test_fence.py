import os
import socket
import tempfile
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from artifacts.system.fence import MAX_FILE_SIZE, Fence
from artifacts.system.refusal import Cause, Refusal
from tests.documents import write

CANARY = b"canary"


@pytest.fixture
def inside(tmp_path):
    write(tmp_path / "outside/canary.pdf", CANARY)
    write(tmp_path / "agents/sales-old/x.pdf", CANARY)
    return write(tmp_path / "agents/sales/a.pdf", b"ours").parent


def read(root, path):
    """The bytes, or the cause of the refusal."""
    try:
        with Fence(root).open(path) as file:
            return file.stream.read()
    except Refusal as refusal:
        return refusal.cause


@pytest.mark.parametrize(
    "path", ["../../outside/canary.pdf", "../sales-old/x.pdf", "link.pdf", "folder/canary.pdf"]
)
def test_the_outside_is_refused(inside, tmp_path, path):
    (inside / "link.pdf").symlink_to(tmp_path / "outside/canary.pdf")
    (inside / "folder").symlink_to(tmp_path / "outside")
    assert read(inside, f"{inside}/{path}") == Cause.OUTSIDE_FENCE


def test_a_sibling_whose_name_begins_alike_is_outside(inside):
    assert read(inside, f"{inside}-old/x.pdf") == Cause.OUTSIDE_FENCE


def test_a_hard_link_is_refused(inside, tmp_path):
    (inside / "hard.pdf").hardlink_to(tmp_path / "outside/canary.pdf")
    assert read(inside, inside / "hard.pdf") == Cause.HARD_LINK


def test_what_is_no_regular_file_is_refused_without_blocking(inside, monkeypatch):
    monkeypatch.chdir(inside)
    os.mkfifo("fifo.pdf")
    os.mkdir("folder.pdf")
    os.symlink("loop.pdf", "loop.pdf")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket.pdf")
    for name in ("fifo.pdf", "folder.pdf", "loop.pdf", "socket.pdf", ""):
        assert read(inside, f"{inside}/{name}") == Cause.NOT_A_FILE


@pytest.mark.parametrize("path", [".env", ".git/a.pdf", "sessions/s1.jsonl", "Logs/a.pdf", "x/memory/a.pdf"])
def test_the_agents_own_state_is_refused_by_any_name(inside, path):
    (inside / "alias.pdf").symlink_to(write(inside / path, CANARY))
    assert read(inside, inside / path) == read(inside, inside / "alias.pdf") == Cause.PRIVATE


def test_a_link_that_stays_inside_is_followed(inside):
    (inside / "latest.pdf").symlink_to("a.pdf")
    assert read(inside, inside / "latest.pdf") == b"ours"


def test_a_root_may_be_reached_through_a_link_or_a_hidden_folder(inside, tmp_path):
    root = tmp_path / ".home"
    root.symlink_to(inside)
    assert read(root, root / "a.pdf") == read(root, inside / "a.pdf") == b"ours"


def test_the_size_limit(inside):
    os.truncate(inside / "a.pdf", MAX_FILE_SIZE)
    assert len(read(inside, inside / "a.pdf")) == 20 * 2**20
    os.truncate(inside / "a.pdf", MAX_FILE_SIZE + 1)
    assert read(inside, inside / "a.pdf") == Cause.TOO_LARGE


@pytest.mark.parametrize("swapped", ["file", "folder"])
def test_a_swap_between_the_check_and_the_open_lets_nothing_out(inside, tmp_path, swapped):
    path = write(inside / "out/canary.pdf", b"ours")

    class Raced(Fence):
        def locate(self, given):
            found = super().locate(given)
            victim, target = (path, "outside/canary.pdf") if swapped == "file" else (path.parent, "outside")
            victim.rename(inside / "aside")
            victim.symlink_to(tmp_path / target)
            return found

    with pytest.raises(Refusal):
        Raced(inside).open(path)


def test_a_path_that_keeps_being_swapped_gives_our_bytes_or_a_refusal(inside, tmp_path):
    stop, path = threading.Event(), inside / "a.pdf"

    def swap():
        while not stop.is_set():
            (inside / "next").symlink_to(tmp_path / "outside/canary.pdf")
            (inside / "next").replace(path)
            write(inside / "next", b"ours").replace(path)

    swapper = threading.Thread(target=swap)
    swapper.start()
    try:
        seen = {read(inside, path) for _ in range(500)}
    finally:
        stop.set()
        swapper.join()
    assert CANARY not in seen


PARTS = st.sampled_from(["..", ".", "", "a", "b", "c", "real", "canary.pdf", "ours.pdf", "in", "out"])
PATHS = st.lists(PARTS, min_size=1, max_size=5).map("/".join)
LINKS = st.tuples(
    st.sampled_from(["a", "b", "real/c"]), PATHS, st.sampled_from(["relative", "absolute", "hard"])
)


@settings(max_examples=300)
@given(st.lists(LINKS, max_size=3, unique_by=lambda link: link[0]), st.lists(PATHS, max_size=20))
def test_no_arrangement_of_links_yields_bytes_from_outside(links, paths):
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder)
        for canary in (top / "canary.pdf", top / "out/canary.pdf"):
            write(canary, CANARY)
        root = write(top / "in/real/ours.pdf", b"ours").parents[1]
        for name, target, kind in links:
            if kind == "hard":
                (root / name).hardlink_to(top / "canary.pdf")
            else:
                (root / name).symlink_to(f"{top}/{target}" if kind == "absolute" else f"../{target}")
        through_links = [
            f"{name}{rest}" for name, *_ in links for rest in ("", "/canary.pdf", "/../canary.pdf")
        ]
        assert read(root, root / "real/ours.pdf") == b"ours"
        assert CANARY not in {read(root, f"{root}/{path}") for path in paths + through_links}
