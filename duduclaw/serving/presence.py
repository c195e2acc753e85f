"""Which clusters are running, on any machine. Each holds a lock in the home, which ends with it."""

import fcntl
import json
import socket
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from artifacts.system.locks import is_held, lock_folder, locked


@dataclass(frozen=True)
class Presence:
    cluster: str
    workers: int
    host: str


@contextmanager
def announce(cluster: str, workers: int) -> Iterator[None]:
    running_clusters()  # Forgets those that have ended.
    with locked("clusters"):
        file = (lock_folder() / f"cluster-{uuid.uuid4().hex}").open("w")
        print(json.dumps(asdict(Presence(cluster, workers, socket.gethostname()))), file=file, flush=True)
        fcntl.flock(file, fcntl.LOCK_EX)  # Only once it is written, which a full disk may prevent.
    with file:
        yield


def running_clusters() -> list[Presence]:
    running = []
    with locked("clusters"):
        for path in sorted(lock_folder().glob("cluster-*")):
            with path.open() as file:
                if is_held(file.fileno()):
                    running.append(Presence(**json.load(file)))
                else:
                    path.unlink()
    return running
