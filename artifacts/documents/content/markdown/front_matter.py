"""The `key: value` lines between two `---` at the top of a Markdown source.

They are read by line rather than as YAML, which would refuse `title: Q3: results` and read `no` as false.
"""

import re

from artifacts.documents.findings import Finding

KEYS: tuple[str, ...] = (
    "title",
    "subtitle",
    "author",
    "date",
    "header",
    "footer",
    "lang",
    "toc",
    "cover",
    "numbered",
)
KEYS += ("theme", "brand", "template", "paper", "orientation")
# As pandoc and Quarto spell them.
_SPELLINGS = {
    "numbersections": "numbered",
    "number-sections": "numbered",
    "titlepage": "cover",
    "language": "lang",
}
_SPELLINGS |= {
    "table-of-contents": "toc",
    "papersize": "paper",
    "authors": "author",
    "reference-doc": "template",
}
_BLOCK = re.compile(r"\A\s*---[ \t]*\n((?:.*\n){1,100}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_ENTRY = re.compile(r"([A-Za-z][\w-]*)[ \t]*[:：](.*)")


def split_front_matter(text: str, findings: list[Finding]) -> tuple[dict[str, str], str]:
    """The settings, and the text with blank lines in their place so that its line numbers still hold."""
    block = _BLOCK.match(text)
    if not block:
        return {}, text
    settings: dict[str, str] = {}
    key = ""
    for line in filter(str.strip, block[1].split("\n")):
        if entry := _ENTRY.fullmatch(line):
            key = _SPELLINGS.get(entry[1].lower(), entry[1].lower())
            settings[key] = "" if re.fullmatch("[>|][-+]?", entry[2].strip()) else _unquoted(entry[2])
        elif key and line[0] in " \t-":
            joint = ", " if line.lstrip().startswith("- ") else " "
            settings[key] = joint.join(filter(None, (settings[key], _unquoted(line.lstrip(" \t-")))))
        elif not line.startswith("#"):
            return {}, text
    if not any(key in KEYS for key in settings):
        return {}, text
    if unknown := [key for key in settings if key not in KEYS]:
        message = f"Front matter {', '.join(unknown)} was not used; the keys are {', '.join(KEYS)}."
        findings.append(Finding("unknown_setting", message))
    return settings, "\n" * block[0].count("\n") + text[block.end() :]


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value
