"""LibreOffice misbehaves, or its owner dies: there is a clear error, nothing is left, and the next file works."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress

import psutil
import pytest

from artifacts.documents.errors import DocumentError, Problem
from artifacts.system.file_types import format_of
from previews.office import Office
from tests.documents import docx_bytes, write
from tests.previews import making
from tests.previews.looking import is_alive, named, own_processes, text_of
from tests.waiting import until

DOCX = format_of("a.docx")
LONG = making.odf_bytes("text", "<text:p>A paragraph that has to be laid out.</text:p>" * 200_000)


@pytest.fixture
def started(tmp_path, monkeypatch):
    """The processes that this test started and that still run. None may outlast it, nor any scratch file."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    before = own_processes()
    yield lambda: {child for child in own_processes() - before if is_alive(child)}
    assert not [child for child in own_processes() - before if is_alive(child)]
    assert not list((tmp_path / "tmp").iterdir())


def problem_of(office, data=None, format=DOCX, **options):
    with pytest.raises(DocumentError) as raised:
        office.converted(data or docx_bytes(), format, "pdf", **options)
    return raised.value.problem


def works(office):
    return text_of(office.converted(docx_bytes("Next"), DOCX, "pdf")) == "Next"


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock", "off"])
@pytest.mark.parametrize("uno", [True, False], ids=["resident", "one-shot"])
def test_a_hang_is_ended_with_all_its_children(started, monkeypatch, tmp_path, uno, sandbox):
    monkeypatch.setenv("DUDUCLAW_SOFFICE", making.program(tmp_path, "(setsid sleep 3600 &); sleep 3600"))
    monkeypatch.setenv("DUDUCLAW_SANDBOX", sandbox)
    if not uno:
        monkeypatch.setenv("DUDUCLAW_UNO_PYTHON", "/no/such/python")
    tree = set()

    def watch():
        until(lambda: len(named("sleep", started())) == 2)
        tree.update(started())

    with Office(timeout=1) as office:
        assert problem_of(office, watch=watch) is Problem.TIMEOUT
        assert tree
        assert not any(map(is_alive, tree))


@pytest.mark.parametrize("script", ["exit 0", "exit 77", "echo %PDF-1.7 > job/document.pdf"])
def test_ending_without_a_whole_pdf_is_an_error_and_the_next_file_works(
    started, monkeypatch, tmp_path, script
):
    with Office(timeout=500) as office:
        with monkeypatch.context() as patch:
            patch.setenv("DUDUCLAW_SOFFICE", making.program(tmp_path, script))
            assert (problem_of(office), started()) == (Problem.UNREADABLE, set())
        assert works(office)


def test_being_killed_in_the_middle_of_a_file_is_an_error_and_the_next_file_works(started):
    with Office(timeout=500) as office:
        assert works(office)
        (soffice,) = named("soffice.bin", started())

        def kill_once_loading():
            if is_alive(soffice) and any("document.odt" in file.path for file in soffice.open_files()):
                soffice.kill()

        assert problem_of(office, LONG, format_of("a.odt"), watch=kill_once_loading) is Problem.UNREADABLE
        assert not started()
        assert works(office)


def test_one_libreoffice_serves_many_files_and_is_replaced_if_it_dies_between_them(started):
    with Office(timeout=500) as office:
        office.warm()
        assert works(office)
        (first,) = named("soffice.bin", started())
        assert works(office)
        assert named("soffice.bin", started()) == [first]
        first.kill()
        until(lambda: not is_alive(first))
        assert works(office)


@pytest.mark.parametrize(("limit", "files"), [({"recycle_after": 2}, 2), ({"recycle_above_mib": 1}, 1)])
def test_libreoffice_is_recycled_by_count_and_by_memory(started, limit, files):
    with Office(timeout=500, **limit) as office:
        running = [works(office) and bool(started()) for _ in range(files)]
    assert running == [True] * (files - 1) + [False]


def test_a_file_that_needs_too_much_memory_is_too_complex(started):
    with Office(timeout=500, memory_cap_mib=60) as office:
        assert problem_of(office, LONG, format_of("a.odt")) is Problem.TOO_COMPLEX


@contextmanager
def converting_elsewhere(tmp_path):
    """Another process in the middle of a long file, and all that it started."""
    (tmp_path / "a.odt").write_bytes(LONG)
    script = (
        "import sys, pathlib, previews.office\n"
        "previews.office.Office(timeout=500).convert(*map(pathlib.Path, sys.argv[1:]))"
    )
    command = [sys.executable, "-c", script, tmp_path / "a.odt", tmp_path / "a.pdf"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path / "tmp")}) as owner:
        try:
            until(lambda: list(tmp_path.glob("tmp/*/job/in/document.odt")))
            tree = psutil.Process(owner.pid).children(recursive=True)
            assert named("soffice.bin", tree)
            yield tree
        finally:
            owner.kill()
    until(lambda: not any(map(is_alive, tree)))


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock", "off"])
def test_sigkill_of_the_owner_leaves_no_libreoffice_and_no_scratch(tmp_path, monkeypatch, sandbox):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("DUDUCLAW_SANDBOX", sandbox)
    with converting_elsewhere(tmp_path):
        pass
    assert not list((tmp_path / "tmp").iterdir())


def test_scratch_that_outlived_owner_and_tether_goes_at_the_next_start_and_not_before(started, tmp_path):
    with converting_elsewhere(tmp_path) as tree:
        (copy,) = tmp_path.glob("tmp/*/job/in/document.odt")
        everything = [*tree, tree[0].parent()]
        for process in everything:
            process.suspend()
        try:
            with Office(timeout=500) as office:
                assert works(office)
        finally:
            for process in everything:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    assert copy.exists()
    with Office() as office:
        office.warm()
        assert not copy.exists()


def test_a_file_converts_from_path_to_path_whatever_its_name(office, tmp_path):
    source = write(tmp_path / "--報告 #1 100%.docx", docx_bytes("Named"))
    office.convert(source, tmp_path / "a b.pdf")
    assert text_of(tmp_path / "a b.pdf") == "Named"
    with pytest.raises(DocumentError, match=r"but not to \.xlsx"):
        office.convert(source, tmp_path / "a.xlsx")
