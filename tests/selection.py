"""A pytest plugin that decides which tests run, in what order and in how many processes."""

import ast
import functools
import inspect
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Tests whose ids begin so are slow, like those that carry the mark.
SLOW_PATHS = (
    "tests/browser/",
    "tests/deploy/test_installation.py",
    "tests/deploy/test_proxy.py",
    "tests/deploy/test_several_machines.py",
    "tests/duduclaw/test_chat_story.py::test_a_power_cut",
    "tests/duduclaw/test_endurance.py",
    "tests/duduclaw/test_old_home.py",
    "tests/duduclaw/test_openapi.py::test_schemathesis",
    "tests/duduclaw/test_serve.py::test_a_first_run",
)
# The slow tests here need a database only on the way to something else, so one kind will do.
_ON_ANY_DATABASE = (
    "tests/browser/",
    "tests/delivery/runtimes/test_real_clis.py",
    "tests/deploy/test_full_disk.py",
    "tests/deploy/test_installation.py",
    "tests/deploy/test_proxy.py",
    "tests/duduclaw/test_chat_story.py",
    "tests/duduclaw/test_old_home.py",
    "tests/duduclaw/test_private_chats.py",
    "tests/duduclaw/test_serve.py",
    "tests/previews/office/test_rendering.py",
)
# Code that runs a service, itself or through a benchmark, or that asks which database the suite runs on.
_OWN_DATABASE = re.compile(r"\bService\(|tests\.benchmarks|DUDUCLAW_TEST_DATABASE_URL")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="Run the slow tier too.")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """A file is never divided, so workers would only delay a run of one."""
    paths = set(_named(config))
    return 0 if len(paths) == 1 and paths.pop().is_file() else None


def pytest_itemcollected(item):
    if item.nodeid.startswith(SLOW_PATHS):
        item.add_marker("slow")
    if _is_slow(item) and item.nodeid.startswith(_ON_ANY_DATABASE):
        return
    if _runs_a_service(item) or _uses_djangos_database(item):
        item.add_marker("database")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if not config.getoption("all") and "slow" not in config.getoption("markexpr"):
        asked_for = _asked_for(config, items)
        left_out = {item for item in items if _is_slow(item) and item.path not in asked_for}
        config.hook.pytest_deselected(items=[item for item in items if item in left_out])
        items[:] = [item for item in items if item not in left_out]
    _put_in_order(items)


def _put_in_order(items):
    """Long files first, so that no worker is left with one at the end. Each file stays in one piece.

    Those that share the session's service follow the others, since it uses the processor from then on.
    """
    sharing = {item.path for item in items if "service" in item.fixturenames}
    long = sharing | {item.path for item in items if _is_slow(item)}
    items.sort(key=lambda item: (item.path not in long, item.path in sharing, item.path))


def _is_slow(item):
    return item.get_closest_marker("slow") is not None


def _named(config):
    return [(config.invocation_params.dir / name.partition("::")[0]).resolve() for name in config.args]


def _asked_for(config, items):
    """The files that the command line names, and those of a named folder that has no quick test."""
    files = set()
    for path in _named(config):
        within = [item for item in items if item.path.is_relative_to(path)]
        if path.is_file() or all(map(_is_slow, within)):
            files.update(item.path for item in within)
    return files


def _uses_djangos_database(item):
    return item.get_closest_marker("django_db") or "_django_db_helper" in item.fixturenames


def _runs_a_service(item):
    fixtures = (each.func for named in item._fixtureinfo.name2fixturedefs.values() for each in named)
    return _runs_a_service_in(item.path) or any(map(_fixture_runs_a_service, fixtures))


@functools.cache
def _fixture_runs_a_service(function):
    if not Path(inspect.getfile(inspect.unwrap(function))).is_relative_to(ROOT / "tests"):
        return False
    source = inspect.getsource(function)
    used = (function.__globals__.get(name) for name in function.__code__.co_names)
    modules = {getattr(each, "__module__", None) or "" for each in used} - {function.__module__}
    return bool(_OWN_DATABASE.search(source)) or any(map(_runs_a_service_in, _files_of(modules)))


@functools.cache
def _runs_a_service_in(path):
    """Whether this file does, or one of the suite's own that it imports."""
    waiting, seen = [path], set()
    while waiting:
        if (file := waiting.pop()) not in seen:
            seen.add(file)
            if _OWN_DATABASE.search(file.read_text()):
                return True
            waiting += _imported_by(file)
    return False


@functools.cache
def _imported_by(path):
    lines = re.findall(r"^from tests\S* import (?:\([^)]*\)|.*)", path.read_text(), re.MULTILINE)
    imports = ast.parse("\n".join(lines)).body
    modules = {node.module for node in imports}
    return _files_of(modules | {f"{node.module}.{name.name}" for node in imports for name in node.names})


def _files_of(modules):
    paths = (ROOT.joinpath(*module.split(".")) for module in modules if module.startswith("tests."))
    return [
        file for path in paths for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()
    ]
