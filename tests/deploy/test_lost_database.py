"""A home whose database is gone, and the homes that only look like one."""

import os
from contextlib import ExitStack
from unittest import mock

import pytest
from django.core.management import CommandError
from django.db import connection

from artifacts.models import SHARED, Agent
from artifacts.store import lost_database
from tests.archives import OldHome, handed_over, lose_the_database, run
from tests.backups import back_up, lose_database
from tests.documents import write
from tests.service import Service
from tests.waiting import until

CUT_SHORT = """
import os
from django.db.migrations.executor import MigrationExecutor
from artifacts.store.database import migrate

def until_previews(self, state, migration, apply=MigrationExecutor.apply_migration, **options):
    return os._exit(9) if migration.app_label == "previews" else apply(self, state, migration, **options)

MigrationExecutor.apply_migration = until_previews
migrate()
"""


def is_lost_without_tables():
    with mock.patch.object(connection.introspection, "table_names", list):
        return lost_database.is_lost()


@pytest.mark.parametrize(
    ("left", "lost"),
    [
        ([], False),
        (["secret.key", "locks/database"], False),
        (["agents/sales/SOUL.md", "secret.key", "locks/migrate"], False),
        (["locks/backfill"], False),
        ([".has-database"], True),
        (["locks/migrate", "locks/clusters"], True),
        (["locks/migrate", "agents/sales/SOUL.md"], True),
    ],
)
def test_what_a_home_holds_tells_whether_it_had_a_database(db, home, left, lost):
    for second, name in enumerate(left, 1):
        write(home / name, b"x")
        for path in (home / name, home / name.partition("/")[0]):
            os.utime(path, (second, second))
    assert is_lost_without_tables() is lost


def test_the_journal_of_the_original_is_no_sign_of_a_database(db, home):
    old = OldHome(home)
    old.entry(old.file("a.pdf"), "declared")
    assert (is_lost_without_tables(), lost_database.is_lost()) == (False, False)


def test_tables_that_were_emptied_are_a_lost_database(agent):
    handed_over(agent, "a.pdf")
    assert not lost_database.is_lost()
    lose_the_database()
    Agent.objects.exclude(pk=SHARED).delete()
    for command in (["verify"], ["migrate"], ["backfill", "--unattended"]):
        with pytest.raises(CommandError, match="has had a database"):
            run(*command)
    assert "New files: 1" in run("backfill")
    assert not lost_database.is_lost()


@pytest.mark.slow
def test_serve_stops_until_a_way_out_is_taken_and_no_command_papers_over_it(tmp_path):
    with Service(tmp_path / "home", "--role", "web") as service:
        agent, directory = service.new_agent()
        reply = {"agent": agent, "text": f"📎DELIVER:{write(directory / 'a.pdf')}"}
        service.http.post("/api/replies", json=reply).raise_for_status()
        service.stop()
        lose_database(service)

        service.manage("check")
        assert "New files: 1" in service.manage("backfill", "--dry-run").stdout
        assert back_up(service.env, tmp_path / "backups").returncode == 1
        others = [["agent", "add", "x"], ["demo"], ["verify"], ["prune", "--older-than", "1"], ["migrate"]]
        for command in (*others, ["serve", "--port", service.port]):
            done = service.manage(*command, check=False)
            ways_out = ("duduclaw restore FOLDER" in done.stderr, "duduclaw backfill" in done.stderr)
            assert (done.returncode, *ways_out) == (1, True, True), (command, done.stderr)

        service.manage("backfill")
        service.start()
        service.log_in()
        [file] = service.http.get("/api/files").json()["files"]
        assert (file["display_name"], file["origin"]) == ("a.pdf", "declared")


@pytest.mark.slow
def test_a_first_start_that_was_cut_short_is_taken_up_by_several_machines_at_once(tmp_path):
    with ExitStack() as stack:
        first = Service(tmp_path / "home", "--role", "web")
        stack.push(first)
        assert first.manage("shell", "--no-imports", "-c", CUT_SHORT, check=False).returncode == 9
        url = first.env.get("DUDUCLAW_DATABASE_URL", "")
        second = Service(first.home, "--role", "web", DUDUCLAW_DATABASE_URL=url)
        stack.push(second)
        second.start(wait=False)
        first.start()
        until(second.is_healthy)
        assert first.query("SELECT username FROM auth_user") == [("admin",)]
