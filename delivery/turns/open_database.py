"""Finds out whether a turn, which keeps the network, could walk into the service's PostgreSQL with no password."""

import functools
import time
from pathlib import Path

from django.db import connection

_LOOPBACK = ("127.0.0.1", "::1")
_REMEMBER_SECONDS = 60


def open_ports() -> frozenset[int]:
    if connection.vendor != "postgresql":
        return frozenset()
    connection.ensure_connection()
    info = connection.connection.info
    moment = int(time.monotonic() // _REMEMBER_SECONDS)
    return _open_ports(info.hostaddr, info.port, info.dbname, info.user, moment)


def sockets() -> list[Path]:
    """The server's Unix socket, where the system vouches for whoever runs as the service's user."""
    if connection.vendor != "postgresql":
        return []
    connection.ensure_connection()
    info = connection.connection.info
    return [Path(info.host, f".s.PGSQL.{info.port}")] if info.host.startswith("/") else []


@functools.lru_cache(maxsize=1)
def _open_ports(address: str, port: int, database: str, user: str, moment: int) -> frozenset[int]:
    """`address` is empty for a Unix socket, and the server may then be listening on loopback as well."""
    addresses = _LOOPBACK if not address or address in _LOOPBACK else (address,)
    doors = {(each, database, name) for each in addresses for name in (user, "postgres")}
    return frozenset([port] if any(_lets_in(port, *door) for door in doors) else [])


def _lets_in(port: int, address: str, database: str, user: str) -> bool:
    import psycopg

    # An empty password and no password file: nothing of the service's own is sent.
    nothing = {"password": "", "passfile": "/nonexistent", "connect_timeout": "3"}
    try:
        psycopg.connect(
            psycopg.conninfo.make_conninfo(host=address, port=port, dbname=database, user=user, **nothing)
        ).close()
    except psycopg.OperationalError as error:
        if error.pgconn and error.pgconn.needs_password:
            return False
        # Any other refusal, such as too many clients, may come after we were trusted, or not come next time.
        return not any(
            words in str(error) for words in ("pg_hba.conf", "Is the server running", "authentication failed")
        )
    return True
