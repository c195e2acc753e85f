"""Keeps passwords, and words that are to be redacted, out of what is stored of an agent's commands."""

import re

_NAMES = ("password", "protect", "redact")
# The command line takes the beginning of an option for the whole.
_BEGINNINGS = "|".join(name[:length] for name in _NAMES for length in range(2, len(name) + 1))
_OPTION = re.compile(rf"""--({_BEGINNINGS})\b|\s-[uo]pw\s|["']({"|".join(_NAMES)})\\*["']""")
_LEFT_OUT = "(Left out, since it may hold a password or words to redact.)"


def unless_secret(command: str) -> str:
    """All or nothing: the secret can stand anywhere, as before a pipe, and in any quoting."""
    return _LEFT_OUT if _OPTION.search(command) else command
