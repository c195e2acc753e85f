"""Posts a turn to an agent's URL, signed as the Standard Webhooks specification describes."""

import base64
import hmac
import json
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass

import httpx

from delivery.runtimes.failure import Failure, Fault

_SECRET_PREFIX = "whsec_"
_TRY_AGAIN = (408, 425, 429)


@dataclass(frozen=True)
class NotNow:
    """The runtime may take it later, in `wait` seconds if it said so."""

    detail: str
    wait: int = 0


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def signed_headers(secret: str, turn_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    key = base64.b64decode(secret.removeprefix(_SECRET_PREFIX))
    digest = hmac.digest(key, f"{turn_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": turn_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
    }


def post(url: str, secret: str, turn: Mapping[str, object], seconds: float) -> NotNow | None:
    """None once the runtime has accepted the turn. A `Failure` if it never will."""
    body = json.dumps(turn, ensure_ascii=False).encode()
    headers = signed_headers(secret, str(turn["id"]), int(time.time()), body)
    headers["Content-Type"] = "application/json"
    try:
        # The answer's body is never read, and no redirect takes a customer's words elsewhere.
        with httpx.stream("POST", url, content=body, headers=headers, timeout=seconds) as answer:
            status, wait = answer.status_code, answer.headers.get("Retry-After", "")
    except httpx.TransportError as error:
        return NotNow(f"{type(error).__name__}: {error}")
    if httpx.codes.is_success(status):
        return None
    if status in _TRY_AGAIN or httpx.codes.is_server_error(status):
        return NotNow(f"HTTP {status}", int(wait[:6]) if wait.isdecimal() else 0)
    raise Failure(Fault.UNREACHABLE, f"HTTP {status}")
