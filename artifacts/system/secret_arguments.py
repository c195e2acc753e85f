"""Keeps passwords, and words that are to be redacted, out of what is stored of an agent's commands."""

import re

_OPTION = re.compile(r"""--(password|protect|redact)\b|\s-[uo]pw\s|["'](password|protect|redact)\\*["']""")
_LEFT_OUT = "(Left out, since it may hold a password or words to redact.)"


def unless_secret(command: str) -> str:
    """All or nothing: the secret can stand anywhere, as before a pipe, and in any quoting."""
    return _LEFT_OUT if _OPTION.search(command) else command
