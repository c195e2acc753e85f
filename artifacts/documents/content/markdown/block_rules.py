"""The parser's rules for the blocks that CommonMark lacks.

A container, be it `:::`, `!!!` or HTML, gives an `open` and a `close` token. The reader pairs them, so one that is
never closed costs no search.
"""

import re
from textwrap import dedent
from typing import Any

from markdown_it.rules_block import StateBlock

from artifacts.documents.content.markdown.attributes import GROUP, is_unmistakable
from artifacts.documents.content.markdown.tags import BLOCKS, RAW, TAG, Tag, tag_of
from artifacts.documents.content.markdown.tex import DISPLAY, ENVIRONMENT, display_end
from artifacts.documents.errors import InputError

MAX_NESTING = 40
TOO_DEEP = "lists, quotes or other blocks are nested too deeply."
STATEMENT = re.compile(r"\{%(?:(?!%\}).){1,300}%\}")

_DIV = re.compile(r":{3,}+ *+(.*)")
_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?) +([A-Za-z][\w-]*+)(.*)")
_NOTE = re.compile(r"\[\^([^\]\s]{1,40})\][:：] *")
_GRID_RULE = re.compile(r"\+(?::?[-=]+:?\+)+")
_NOT_HTML = re.compile(r"```|~~~|:::|<!--|!!! ")
_OTHER_BLOCK = re.compile(r"(?:#+|[-*+]|\d+[.)]) |>|```|~~~|<!--|\[\^|!!! ")
_RAW = re.compile(rf"<(?:{'|'.join(sorted(RAW))})\b")
# Code, comments and the rows of a pipe table keep their tags.
_TAG_OUTSIDE = re.compile(rf"{TAG.pattern}|`[^`\n]{{1,300}}`|<!--.{{0,300}}?-->|^ *\|.*|\\<", re.MULTILINE)
_SPANS_IN_A_ROW = re.compile(r"display: ?flex[^<>]{0,300}>(?:\s*<span\b(?:(?!</?span).){0,500}</span>){2,6}")
_NEED_NO_END = ("p", "li", "tr", "td", "th", "dt", "dd")


def line_at(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _push(state: StateBlock, kind: str, line: int, tag: str = "", content: str = "", **meta: Any) -> None:
    token = state.push(kind, tag, 0)
    token.map, token.content, token.meta = [line, line + 1], content, meta


def _parse(state: StateBlock, text: str, line: int) -> None:
    """Adds the tokens of a text that begins on this line."""
    state.env["depth"] = state.env.get("depth", 0) + 1
    if state.env["depth"] > MAX_NESTING // 4:
        raise InputError(f"Line {line + 1}: {TOO_DEEP}")
    tokens = state.md.block.parse(text, state.md, state.env, []) or []
    state.env["depth"] -= 1
    for token in tokens:
        token.map = token.map and [each + line for each in token.map]
    state.tokens += tokens


def _indented_end(state: StateBlock, first: int, last: int, is_lazy: bool) -> int:
    """The end of what is indented under a line. If `is_lazy`, lines right below it need not be."""
    end = first + 1
    for number in range(first + 1, last):
        if state.isEmpty(number):
            is_lazy = False
        elif state.sCount[number] >= state.sCount[first] + 2 or (
            is_lazy and not _interrupts(state, number, last)
        ):
            end = number + 1
        else:
            break
    return end


def _interrupts(state: StateBlock, number: int, last: int) -> bool:
    return any(rule(state, number, last, True) for rule in state.md.block.ruler.getRules("paragraph"))


def div(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    line = line_at(state, first)
    fence, environment = _DIV.match(line), ENVIRONMENT.fullmatch(line)
    if silent or not (fence or environment):
        return bool(fence or environment)
    if environment:
        _push(state, "open" if environment[1] == "begin" else "close", first, ":::", environment[2])
    elif fence:
        info = fence[1].rstrip(": ")
        name, _, words = info.partition(" ")
        if words and line.endswith(":::") and "{" not in info:
            _push(state, "open", first, ":::", name)
            _parse(state, words, first)
            info = ""
        _push(state, "open" if info else "close", first, ":::", info)
    state.line = first + 1
    return True


def admonition(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    opening = _ADMONITION.match(line_at(state, first))
    # "!!! Do not open !!!" is a shout.
    if not opening or opening[2].endswith(("!", "?")):
        return False
    if not silent:
        end = _indented_end(state, first, last, is_lazy=True)
        _push(state, "open", first, "!!!", opening[1] + opening[2])
        _parse(state, dedent(state.getLines(first + 1, end, state.blkIndent, False)), first + 1)
        _push(state, "close", end - 1, "!!!")
        state.line = end
    return True


def note(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    opening = _NOTE.match(line_at(state, first))
    if opening and not silent:
        state.line = _indented_end(state, first, last, is_lazy=True)
        text = "\n".join(line_at(state, number) for number in range(first, state.line))
        _push(state, "note", first, opening[1], text[opening.end() :].strip())
    return bool(opening)


def definition(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """`: text`, which defines the term above it, or is a table's caption."""
    if not re.match(r":[ \t]+[^\s|-]", line_at(state, first)):
        return False
    if not silent:
        state.line = _indented_end(state, first, last, is_lazy=False)
        text = "\n".join(line_at(state, number) for number in range(first, state.line))
        _push(state, "definition", first, content=text[1:].strip())
    return True


def attribute_line(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    group = GROUP.fullmatch(line_at(state, first))
    if not group or not is_unmistakable(group[1]):
        return False
    if not silent:
        _push(state, "attributes", first, content=group[1])
        state.line = first + 1
    return True


def own_paragraph(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A template's statement; or an equation, whose lines may begin like a list's."""
    line, end = line_at(state, first), first + 1
    if opening := DISPLAY.match(line):
        start = state.bMarks[first] + state.tShift[first]
        stop = display_end(state.src, start + opening.end(), opening[0], state.env["is_edit"])
        end += state.src.count("\n", start, stop)
        if stop < 0 or end > last or (end == first + 1 and not silent):
            return False
        if end == first + 1:
            return state.src[stop : state.eMarks[first]].strip()[:1] in ("", "{")
    elif not STATEMENT.fullmatch(line) and not re.fullmatch(r"\\(newpage|pagebreak|clearpage)|\[TOC\]", line):
        return False
    if not silent:
        _push(state, "inline", first, content="\n".join(line_at(state, each) for each in range(first, end)))
        state.line = end
    return True


def _block_tags(state: StateBlock, text: str) -> list[tuple[re.Match[str], Tag]]:
    found = ((m, tag_of(m, state.env["closed_tags"])) for m in _TAG_OUTSIDE.finditer(text) if m[2])
    return [(match, tag) for match, tag in found if tag and tag.name in BLOCKS | RAW]


def html(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Up to a blank line. Whatever stands between the tags is Markdown, however far it is indented."""
    line, start = line_at(state, first), state.bMarks[first] + state.tShift[first]
    is_indented = state.is_code_block(first)
    if is_indented and not state.env["open_tags"]:
        return False
    opening = tag_of(TAG.match(state.src, start), state.env["closed_tags"])
    begins = bool(opening and opening.name in BLOCKS | RAW) or line.lower().startswith("<!doctype")
    if silent:
        return begins
    if not begins and not is_indented and _OTHER_BLOCK.match(line):
        return False
    end = first + 1
    if opening and opening.name in RAW and not opening.is_end and opening.name in state.env["closed_tags"]:
        closing = re.compile(f"</{opening.name}\\s*>|\\Z", re.IGNORECASE).search(state.src, start)
        end = min(end + state.src.count("\n", start, closing.end() if closing else start), last)
    elif begins or is_indented or ("<" in line and _block_tags(state, line)):
        while end < last and not state.isEmpty(end) and state.sCount[end] >= state.blkIndent:
            below = line_at(state, end)
            if _RAW.match(below) or (_NOT_HTML.match(below) and not state.is_code_block(end)):
                break
            end += 1
    else:
        return False
    _split(
        state, re.sub("(?i)<!doctype[^<>]*>", "", state.getLines(first, end, state.blkIndent, False)), first
    )
    state.line = end
    return True


def _split(state: StateBlock, text: str, line: int) -> None:
    text = _SPANS_IN_A_ROW.sub(lambda row: re.sub(r"(</?)span\b", r"\1div", row[0]), text)
    at, raw = 0, ""
    for match, tag in _block_tags(state, text):
        if raw and (tag.name, tag.is_end) != (raw, True):
            continue
        between = text[at : match.start()]
        if raw:
            _push(state, "raw", line, raw, between)
        else:
            _parse_between(state, between, line)
        line += between.count("\n")
        if tag.name in RAW:
            raw = "" if tag.is_end or tag.is_empty else tag.name
        else:
            if not tag.is_end:
                _push(state, "open", line, tag.name, tag.inside)
            if tag.is_end or tag.is_empty:
                _push(state, "close", line, tag.name)
            if not tag.is_empty and tag.name not in _NEED_NO_END:
                state.env["open_tags"] = max(state.env["open_tags"] + (-1 if tag.is_end else 1), 0)
        at, line = match.end(), line + match[0].count("\n")
    _parse_between(state, text[at:], line)


def _parse_between(state: StateBlock, text: str, line: int) -> None:
    if not text.strip():
        return
    if "\n" not in text.strip() and not text.startswith("\n") and not text.lstrip().startswith("## "):
        # `<td>-</td>` and `<p>1. Scope</p>` are no lists.
        _push(state, "inline", line, content=text.strip())
        return
    first, _, rest = text.partition("\n")
    _parse(state, f"{first.strip()}\n{dedent(rest)}", line)


def grid_table(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """As the tokens of an HTML table."""
    if (
        not _GRID_RULE.fullmatch(line_at(state, first))
        or first + 2 >= last
        or line_at(state, first + 1)[:1] != "|"
    ):
        return False
    if silent:
        return True
    from artifacts.documents.content.markdown.grid_tables import grid_rows

    end = first
    while end < last and line_at(state, end)[:1] in ("+", "|") and line_at(state, end)[-1] in "+|":
        end += 1
    _push(state, "open", first, "table")
    for offset, cells in grid_rows([line_at(state, number) for number in range(first, max(end, first + 1))]):
        _push(state, "open", first + offset, "tr")
        for name, attributes, text in cells:
            _push(state, "open", first + offset, name, attributes)
            _parse_between(state, text, first + offset)
    _push(state, "close", end - 1, "table")
    state.line = max(end, first + 1)
    return True
