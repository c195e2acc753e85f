"""What a view asks of a worker, what it gets back, and how the worker and its confined process talk."""

import json
from dataclasses import asdict, dataclass, field
from multiprocessing.connection import Connection
from typing import Any

from artifacts.documents.package.limits import MAX_INFLATED_MIB

Answer = dict[str, Any]
_MAX_MESSAGE_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Order:
    """`outputs` are the arguments that name a file or folder to write. Nothing else is written for it."""

    command: str
    arguments: dict[str, Any] = field(repr=False)
    agent: str
    turn: str | None = None
    outputs: list[str] = field(default_factory=list)

    @property
    def is_private(self) -> bool:
        """Whether it holds a password, or words that are to be removed for good."""
        named = (self.arguments.get(name) not in (None, "") for name in ("password", "protect", "redact"))
        return any(named) or "redact" in str(self.arguments.get("ops"))


def packed(order: Order) -> str:
    return json.dumps(asdict(order))


def unpacked(order: str) -> Order | None:
    """None for one that another release wrote in another form."""
    try:
        return Order(**json.loads(order))
    except (TypeError, ValueError):
        return None


def failure(code: str, message: str) -> Answer:
    return {"error": message, "code": str(code)}


def send(pipe: Connection, message: dict[str, Any], content: bytes = b"") -> None:
    pipe.send_bytes(json.dumps(message).encode())
    pipe.send_bytes(content)


def receive(pipe: Connection) -> tuple[dict[str, Any], bytes]:
    """As JSON and never as a pickle: the other end may have been taken over by a document."""
    message = dict(json.loads(pipe.recv_bytes(_MAX_MESSAGE_BYTES)))
    return message, pipe.recv_bytes(MAX_INFLATED_MIB * 2**20)
