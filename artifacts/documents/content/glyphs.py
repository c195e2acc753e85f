"""Asks fontconfig what this machine can draw, since a PDF shows only the glyphs that were here to embed."""

import shutil
import subprocess
import unicodedata
from functools import cache

_TIMEOUT_SECONDS = 30


def _charsets() -> list[str] | None:
    """What each font covers; None where there is no fontconfig to ask."""
    program = shutil.which("fc-list")
    if program is None:
        return None
    # Bitmap fonts, such as colour emoji, are not embedded in a PDF.
    command = [program, "--format", "%{charset}\n", ":outline=true"]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=_TIMEOUT_SECONDS
    ).stdout.splitlines()


@cache
def _covered() -> bytearray | None:
    charsets = _charsets()
    if charsets is None:
        return None
    covered = bytearray(0x110000)
    for span in {span for charset in set(charsets) for span in charset.split()}:
        first, _, last = span.partition("-")
        start, end = int(first, 16), int(last or first, 16) + 1
        covered[start:end] = b"\1" * (end - start)
    return covered


def _is_drawn(character: str) -> bool:
    invisible = unicodedata.category(character) in ("Cc", "Cf", "Zs", "Zl", "Zp")
    return not invisible and "VARIATION SELECTOR" not in unicodedata.name(character, "")


def missing_glyphs(text: str) -> list[str]:
    """The characters of `text` that no installed font has, in order of appearance."""
    wanted = [character for character in dict.fromkeys(text) if ord(character) > 127 and _is_drawn(character)]
    covered = _covered() if wanted else None
    return [character for character in wanted if covered and not covered[ord(character)]]
