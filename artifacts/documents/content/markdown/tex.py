"""Tells TeX from prices, escaped brackets and Windows paths."""

import re

from artifacts.documents.content.blocks import Caption, Equation
from artifacts.documents.content.text_width import WIDE

MAX_TEX = 5000
DISPLAY = re.compile(r"\$\$(?!\$)|\\\[|\\begin\{(?:equation|align|gather|multline|eqnarray|displaymath)\*?\}")
# Those that hold text, and are read as a fenced div of that name.
ENVIRONMENT = re.compile(r"\\(begin|end)\{(center|flushright|flushleft|landscape)\}")

_SIGN = re.compile(r"\\[A-Za-z]{2}|[\w)}|][\^_][\w{\\(+*-]")
# These two are slow to compile, and seldom needed.
_PROSE = rf"[{WIDE}]|[A-Za-z]{{2,}} +[A-Za-z]{{2}}|\d +[A-Za-z]{{2}}|[A-Za-z]{{4}}|\*\*|`|\]\(|://"
_PRICE = rf"[\d,.]+[kKMB]?(?:[ /]+[A-Za-z]{{2}}|[ ,;]*[{WIDE}]|\*\*)"
_WRAPPER = re.compile(r"\\(?:begin|end)\{(?:equation|displaymath)\*?\}|\\(?:nonumber|notag)\b")
_MARK = re.compile(r"\\(label|tag)\*?\{([^{}]{1,80})\}")


def display_end(text: str, start: int, opening: str, is_edit: bool) -> int:
    """Just past the end of the equation that this opens, or -1 if it is none."""
    closing = {"$$": "$$", "\\[": "\\]"}.get(opening) or opening.replace("begin", "end")
    end = text.find(closing, start, start + MAX_TEX)
    if end < 0 or not (tex := text[start:end]).strip("$ \n"):
        return -1
    is_set_apart = tex.lstrip(" ")[0] == "\n"
    if "\n\n" in tex.strip() and not (is_set_apart and _SIGN.search(tex) and "\n#" not in tex):
        return -1
    if text.startswith("$$$", end) or (is_edit and not is_set_apart and not _SIGN.search(tex)):
        return -1
    if opening == "\\[":
        # Brackets are also escaped, as in \[1\].
        is_tex = (
            is_set_apart
            or "=" in tex
            or re.search(r"\\[A-Za-z]{2}|\w\^|_\{", tex)
            or tex[0] == tex[-1] == " "
        )
        is_tex = is_tex and "\\[" not in tex.replace("\\\\[", "")
    else:
        is_tex = opening != "$$" or is_set_apart or "=" in tex or _is_formula(tex.strip())
    return end + len(closing) if is_tex else -1


def is_inline_tex(tex: str, in_dollars: bool, is_edit: bool) -> bool:
    if is_edit and not _SIGN.search(tex):
        return False
    if in_dollars and tex != tex.strip():
        return tex[0] == tex[-1] == " " and "\\" in tex and _is_formula(tex.strip())
    return _is_formula(tex.strip()) or (not in_dollars and "=" in tex)


def _is_formula(tex: str) -> bool:
    if not tex or tex.startswith(("{{", "{%", ")", "）", ",", "/", ";")) or tex.count("{") != tex.count("}"):
        return False
    if re.search(r"\\[A-Za-z]{2}", tex):
        return True
    if (
        re.match(_PRICE, tex)
        or re.search(r"[A-Za-z]{2} (?:and|or|to|in|is|the) |^(?:and|or|to)$", tex)
        or (tex[-1] in "([/,~–-=" and not _SIGN.search(tex))
        or tex.count("(") > tex.count(")") + tex.count("]")
    ):
        return False
    return (
        bool(_SIGN.search(tex))
        or ("=" in tex and not tex[0].isdigit())
        or (not re.search(_PROSE, tex) and not re.search(r"\s[A-Z]{2,3}$", tex))
    )


def equation(tex: str, anchor: str = "") -> Equation:
    """Until it is numbered, its caption's text is the number that `\\tag` asked for."""
    marks = _MARK.findall(tex)
    if sum(name == "tag" for name, _ in marks) > 1:
        tex = re.sub(r"\\tag\*?\{([^{}]*)\}", r"\\qquad\\text{(\1)}", tex)
        marks = _MARK.findall(tex)
    given = dict(reversed(marks))
    anchor, tag = anchor or given.get("label", ""), given.get("tag", "")
    return Equation(
        _WRAPPER.sub("", _MARK.sub("", tex)).strip(), Caption(tag, anchor=anchor) if anchor or tag else None
    )
