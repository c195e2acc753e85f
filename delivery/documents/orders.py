"""What can be ordered, and the process that carries one order out: JSON in, JSON out, and no Django."""

import json
import resource
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from artifacts.fence import Fence, open_below
from artifacts.refusal import Cause, Refusal
from delivery.skills.errors import SkillError, one_line
from delivery.skills.output import marker
from previews.errors import DocumentError, Problem

Answer = dict[str, Any]


@dataclass(frozen=True)
class Create:
    """`roots` are those of the agent's fence, and `options` the fields of the skill's `Options`."""

    roots: list[str]
    directory: str
    name: str
    source: str
    options: dict[str, Any]

    def carry_out(self) -> Answer:
        from delivery.skills.create import Options, create_in_fence

        fence = Fence(*map(Path, self.roots))
        path, findings = create_in_fence(
            self.source, fence, Path(self.directory), self.name, Options(**self.options)
        )
        return {"path": str(path), "marker": marker(path), "findings": list(map(asdict, findings))}


@dataclass(frozen=True)
class Extract:
    """The file lies at `parts` below `directory`. `name` gives its format."""

    directory: str
    parts: list[str]
    name: str
    max_chars: int
    pages: str | None
    sheet: str | None

    def carry_out(self) -> Answer:
        from delivery.skills.extract import present
        from previews.readers import SelectionError, extract

        with open_below(Path(self.directory), self.parts) as file:
            try:
                found = extract(
                    file.stream,
                    self.name,
                    max_chars=self.max_chars,
                    pages=self.pages,
                    sheet=self.sheet,
                    calculate=True,
                )
            except SelectionError as error:
                raise SkillError(str(error), "no_such_part") from error
        return {"text": present(found, "md"), "truncated": found.truncated}


_KINDS: dict[str, type[Create | Extract]] = {kind.__name__: kind for kind in (Create, Extract)}


def packed(order: Create | Extract) -> str:
    return json.dumps([type(order).__name__, asdict(order)])


def failure(code: str, message: str) -> Answer:
    return {"error": message, "code": code}


def _answer(order: str, memory_mib: int) -> Answer:
    try:
        kind, values = json.loads(order)
        return _KINDS[kind](**values).carry_out()
    except SkillError as error:
        return failure(error.code, one_line(error))
    except DocumentError as error:
        return failure(error.problem, one_line(error))
    except Refusal as refusal:
        return failure(refusal.cause, str(refusal))
    except MemoryError:
        return failure(Problem.TOO_COMPLEX, f"The document needs more than {memory_mib} MiB of memory.")
    except (IsADirectoryError, NotADirectoryError):
        return failure(Cause.NOT_A_FILE, "The name is that of a folder, or leads through a file.")
    except OSError as error:
        return failure(Problem.UNAVAILABLE, f"The server could not do it: {error.strerror}.")


def _main(memory_mib: int) -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * 1024 * 1024,) * 2)
    print(json.dumps(_answer(sys.stdin.read(), memory_mib)))


if __name__ == "__main__":
    _main(int(sys.argv[1]))
