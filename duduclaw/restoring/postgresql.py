"""Dumps the configured PostgreSQL database, and replaces its contents in one transaction."""

from pathlib import Path

from django.apps import apps
from django.db import OperationalError, connection

from duduclaw.restoring.programs import ProgramFailed, run

SCRIPT_FAILED = 3
"""psql's exit status when a statement failed, and so nothing was committed."""


def address() -> str:
    return "{HOST}:{PORT}/{NAME}".format_map(connection.settings_dict)


def create_if_missing() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        try:
            _run("createdb")
        except ProgramFailed:
            raise ProgramFailed(f"The database cannot be reached, nor created: {error}") from error


def dump(target: Path) -> None:
    """Writes nothing for a database without tables."""
    if connection.introspection.table_names():
        _run("pg_dump", "--format=custom", f"--file={target}")


def write_script(dumped: Path, script: Path) -> None:
    """Apart from `load`, since psql would commit the part of a damaged dump that came through a pipe."""
    options = ("--clean", "--if-exists", "--no-owner", "--no-privileges", "--no-comments")
    run(["pg_restore", *options, f"--file={script}", dumped])


def load(script: Path | None) -> None:
    """Our tables go first: a later release's would be in the way, and the script does not know them."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    ours = [name for name in connection.introspection.table_names() if name.startswith(prefixes)]
    drops = "".join(f"DROP TABLE {connection.ops.quote_name(name)} CASCADE;" for name in ours)
    connection.close()
    options = ("--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1")
    steps = [f"--command=SET lock_timeout = '30s';{drops}", *([f"--file={script}"] if script else [])]
    _run("psql", *options, *steps)


def _run(program: str, *options: str) -> None:
    # All three take psql's words for the server, and the password stays off the command line.
    (_psql, *arguments), env = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, ["--no-password", *options]
    )
    run([program, *arguments], env)
