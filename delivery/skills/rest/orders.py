"""What can be ordered, and the process that carries one order out, with no Django and no sight of the home.

It talks with its worker over standard input. It gets the order, asks for each file that it needs by name, and
gives its answer. A document that it makes is left in its temporary folder.
"""

import io
import json
import resource
import sys
from dataclasses import asdict, dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from artifacts.documents.errors import DocumentError, InputError, Problem, SelectionError, one_line
from artifacts.documents.files import ReadFile
from delivery.skills.own_office import OwnOffice

Answer = dict[str, Any]
MADE_FOLDER = "made"


@dataclass(frozen=True)
class Create:
    """`options` are the fields of the skill's `Options`."""

    agent: str
    turn: str | None
    name: str
    source: str
    options: dict[str, Any]

    @property
    def made(self) -> tuple[str, str]:
        """Where the process leaves the document, below its folder."""
        return MADE_FOLDER, Path(self.name).name

    def carry_out(self, read: ReadFile, office: OwnOffice) -> Answer:
        from artifacts.documents.commands.create import Options, create

        findings = create(self.source, Path(*self.made).absolute(), read, office, Options(**self.options))
        return {"findings": list(map(asdict, findings))}


@dataclass(frozen=True)
class Extract:
    """`name` gives the file's format."""

    name: str
    max_chars: int
    pages: str | None
    sheet: str | None

    def carry_out(self, read: ReadFile, office: OwnOffice) -> Answer:
        from artifacts.documents.commands.extract import present
        from artifacts.documents.formats.reading import extract

        try:
            found = extract(
                io.BytesIO(read(self.name)),
                self.name,
                max_chars=self.max_chars,
                pages=self.pages,
                sheet=self.sheet,
                calculate=True,
                office=office,
            )
        except SelectionError as error:
            raise InputError(str(error), "no_such_part") from error
        return {"text": present(found, "md"), "truncated": found.truncated}


_KINDS: dict[str, type[Create | Extract]] = {kind.__name__: kind for kind in (Create, Extract)}


def packed(order: Create | Extract) -> str:
    return json.dumps([type(order).__name__, asdict(order)])


def unpacked(order: str | bytes) -> Create | Extract:
    kind, values = json.loads(order)
    return _KINDS[kind](**values)


def failure(code: str, message: str) -> Answer:
    return {"error": message, "code": code}


def _ask_for(worker: Connection, name: str) -> bytes:
    worker.send_bytes(json.dumps({"needs": name}).encode())
    if refusal := json.loads(worker.recv_bytes()):
        raise InputError(refusal["error"], refusal["code"])
    return worker.recv_bytes()


def _answer(worker: Connection, memory_mib: int) -> Answer:
    try:
        with OwnOffice() as office:
            return unpacked(worker.recv_bytes()).carry_out(partial(_ask_for, worker), office)
    except InputError as error:
        return failure(error.code, one_line(error))
    except DocumentError as error:
        return failure(error.problem, one_line(error))
    except MemoryError:
        return failure(Problem.TOO_COMPLEX, f"The document needs more than {memory_mib} MiB of memory.")
    except OSError as error:
        return failure(Problem.UNAVAILABLE, f"The server could not do it: {error.strerror}.")


def _main(memory_mib: int) -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * 1024 * 1024,) * 2)
    worker = Connection(sys.stdin.fileno())
    worker.send_bytes(json.dumps(_answer(worker, memory_mib)).encode())


if __name__ == "__main__":
    _main(int(sys.argv[1]))
