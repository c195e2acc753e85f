"""The parser's rules for what CommonMark lacks within a line. Each looks only a short way ahead."""

import re
from typing import Any

from markdown_it.rules_inline import StateInline

from artifacts.documents.content.markdown.attributes import GROUP, is_unmistakable
from artifacts.documents.content.markdown.tags import BLOCKS, INLINE, TAG, tag_of
from artifacts.documents.content.markdown.tex import DISPLAY, MAX_TEX, display_end, is_inline_tex

TEMPLATE_TAG = re.compile(
    r"\{\{(?!\{)(?:(?!\}\}|\{\{).){1,300}+\}\}|\{%(?:(?!%\}|\{%).){1,300}+%\}|\{#[^#\n]{1,300}+#\}"
)

# After a picture, braces can mean nothing else: {width: 3cm}
_ANY_GROUP = re.compile(r"\{([^{}\n]{0,300})\}")
_COLON = re.compile(r"\b(width|height|align): *(?!.*[\"'])")
_NOTE_MARK = re.compile(r"\[\^([^\]\s]{1,40})\]")
_KEY = r"@(?i:fig|tbl|tab|sec|eq)[:-][A-Za-z0-9_]+(?:[:.-][A-Za-z0-9_]+)*|@(?i:fig|tbl|tab|sec|eq):\w+"
_REFERENCE = re.compile(
    rf"(?<![A-Za-z0-9_./])(?:{_KEY})|\[(?:-?@(?i:fig|tbl|tab|sec|eq)[:-][\w:.-]+[;, ]*){{1,20}}\](?!\()"
)
_CITATION = re.compile(r"\[(@[A-Za-z][\w-]{0,40}\d{4}[^\[\]\n]{0,200})\](?!\()")
_MARKED = re.compile(r"(?<![A-Za-z0-9=])==(?![\s=])((?:(?!==).){1,500}+)(?<!\s)==(?![=A-Za-z0-9])")
# 3~5, Q1~Q2~Q3 and A~B~C are ranges.
_SUBSCRIPT = re.compile(
    r"(?<=[A-Za-z)])~(\d{1,3}(?=~(?!\d))|(?<![A-Za-z]{2}~)[a-z][a-z0-9+-]{0,4}(?=~(?![A-Za-z0-9])))~(?!~)"
)
_SUPERSCRIPT = re.compile(r"(?<=[^\s^\[])\^([+−-]?[A-Za-z0-9,.®™]{1,8}[+−-]?|[+−])\^(?![\d^])")
_DOLLARS = re.compile(r"(?<![A-Za-z0-9$])\$((?:[^$\\\n]|\\.){1,500}+)\$(?![A-Za-z0-9$]|\{\{)")
_PARENTHESES = re.compile(r"\\\(((?:(?!\\[()]).){1,500}+)\\\)", re.DOTALL)
_ARGUMENT = r"\{(?!\{)((?:[^{}]|\{[^{}]{0,200}+\}){0,500}+)\}"
_COMMAND = re.compile(
    rf"\\([A-Za-z]{{2,30}}+)\*?(?:\[[^\[\]\n]{{0,60}}\](?=\{{))?(?:{_ARGUMENT})?(?:{_ARGUMENT})?"
)
_BARE_COMMANDS = re.compile(
    "[hv]fill|noindent|centering|(big|med|small)skip|q?quad|ragged(left|right)|maketitle|(footnote|normal|script)size"
    "|(?i:large|huge)|small|tiny|bfseries|itshape|newline|linebreak|hrulefill|dotfill|appendix|listof(figures|tables)"
    "|newpage|pagebreak|clearpage|tableofcontents|hline|(top|mid|bottom)rule|item|today"
)
_SYMBOLS = re.compile(
    "times|div|pm|approx|[lgn]eq|(left|right|Right)arrow|[lc]dots|alpha|beta|Delta|mu|sigma|pi|infty"
)
_COMMAND_STYLES = {
    "textbf": ".bold",
    "textit": ".italic",
    "emph": ".italic",
    "underline": ".underline",
    "hl": ".mark",
}
# Their argument is no text.
_SETTINGS = re.compile(
    "[hv]space|label|begin|end|(this)?pagestyle|pagenumbering|set[a-z]+|usepackage|documentclass|(re)?newcommand"
    "|fontsize|color|geometry|addcontentsline|linespread"
)
_SHORTCODE = re.compile(r"(?<!\S):[a-z_]{1,40}:(?!\S)")
_BLANK = "_" * 20


def _take(state: StateInline, silent: bool, end: int, kind: str, content: str = "", **meta: Any) -> bool:
    if end > state.posMax:
        return False
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.meta = content, meta
    state.pos = end
    return True


def _wrap(
    state: StateInline, silent: bool, inside: tuple[int, int], end: int, attributes: str, tag: str = "span"
) -> bool:
    """What lies `inside` is Markdown too."""
    if end > state.posMax:
        return False
    if not silent:
        limit = state.posMax
        state.push("span_open", tag, 1).content = attributes
        state.pos, state.posMax = inside
        state.md.inline.tokenize(state)
        state.push("span_close", tag, -1)
        state.posMax = limit
    state.pos = end
    return True


def _brace(state: StateInline, silent: bool) -> bool:
    if tag := TEMPLATE_TAG.match(state.src, state.pos):
        return _take(state, silent, tag.end(), "template", re.sub(r"\\([|_*])", r"\1", tag[0]))
    last = state.tokens[-1].type if state.tokens else ""
    if (
        last == "image"
        and not state.pending
        and not silent
        and (group := _ANY_GROUP.match(state.src, state.pos))
    ):
        return _take(state, silent, group.end(), "attributes", _COLON.sub(r"\1=", group[1]))
    if silent or not (group := GROUP.match(state.src, state.pos)):
        return False
    is_attached = last in ("image", "equation", "attributes") and not state.pending.strip(" ")
    is_attached = is_attached or (not state.pending and last in ("link_close", "code_inline"))
    if is_attached:
        state.pending = ""
    elif state.env["is_edit"] or not is_unmistakable(group[1]):
        return False
    return _take(state, silent, group.end(), "attributes", group[1])


def _bracket(state: StateInline, silent: bool) -> bool:
    if silent:
        # A link's text is being measured, and one that holds another bracketed thing would be refused.
        return False
    if mark := _NOTE_MARK.match(state.src, state.pos):
        return _take(state, silent, mark.end(), "note_mark", mark[1])
    if _reference(state, silent):
        return True
    if not state.env["is_edit"] and (cited := _CITATION.match(state.src, state.pos)):
        return _take(state, silent, cited.end(), "skipped", f"({cited[1].replace('@', '')})", syntax=cited[0])
    if state.src.find("]{", state.pos, state.pos + MAX_TEX) < 0:
        return False
    end = state.md.helpers.parseLinkLabel(state, state.pos)
    group = GROUP.match(state.src, end + 1) if end > 0 else None
    return bool(group and _wrap(state, silent, (state.pos + 1, end), group.end(), group[1]))


def _reference(state: StateInline, silent: bool) -> bool:
    found = _REFERENCE.match(state.src, state.pos)
    return bool(found and _take(state, silent, found.end(), "reference", found[0]))


def _caret(state: StateInline, silent: bool) -> bool:
    if state.src.startswith("^[", state.pos) and not silent and not state.env["is_edit"]:
        end = state.md.helpers.parseLinkLabel(state, state.pos + 1)
        # ^[1]^ is a raised citation, and ^[a-z]+ a pattern.
        if end > 0 and state.src[end + 1 : end + 2] == "^":
            return _wrap(state, silent, (state.pos + 1, end + 1), end + 2, "", "sup")
        inside = state.src[state.pos + 2 : max(end, 0)]
        if inside.strip() and not re.fullmatch(r"\^?(\w-\w|\\\w|[_.-])+", inside, re.ASCII):
            return _take(state, silent, end + 1, "note", inside)
    raised = _SUPERSCRIPT.match(state.src, state.pos)
    return bool(raised and _wrap(state, silent, raised.span(1), raised.end(), "", "sup"))


def _tilde(state: StateInline, silent: bool) -> bool:
    if state.src.startswith(("~\\ref{", "~\\eqref{"), state.pos):
        return _take(state, silent, state.pos + 1, "text", "\xa0")
    lowered = _SUBSCRIPT.match(state.src, state.pos)
    return bool(lowered and _wrap(state, silent, lowered.span(1), lowered.end(), "", "sub"))


def _equals(state: StateInline, silent: bool) -> bool:
    marked = _MARKED.match(state.src, state.pos)
    return bool(marked and _wrap(state, silent, marked.span(1), marked.end(), ".mark"))


def _tex(state: StateInline, silent: bool) -> bool:
    if opening := DISPLAY.match(state.src, state.pos):
        end = display_end(state.src, opening.end(), opening[0], state.env["is_edit"])
        edge = 2 if len(opening[0]) == 2 else 0
        return end > 0 and _take(state, silent, end, "equation", state.src[state.pos + edge : end - edge])
    found = _DOLLARS.match(state.src, state.pos) or _PARENTHESES.match(state.src, state.pos)
    if found and is_inline_tex(found[1], found[0][0] == "$", state.env["is_edit"]):
        return _take(state, silent, found.end(), "math", found[1].strip())
    return False


def _backslash(state: StateInline, silent: bool) -> bool:
    if _tex(state, silent):
        return True
    command = _COMMAND.match(state.src, state.pos)
    if not command or (
        re.search(
            r"(?:\b[A-Za-z]:|\\\\\w|\.)[^\s{}]*$|\w\\\w+$", state.src[max(state.pos - 60, 0) : state.pos]
        )
        and command[2] is None
    ):
        return False
    name, first, second, end = command[1], command[2], command[3], command.end()
    if first is None:
        is_path = re.match(r"\.\w|\\(?![a-z])", state.src[end : end + 2]) or (
            state.src[state.pos - 1 : state.pos].isalnum() and not name.endswith(("fill", "quad", "line"))
        )
        if not is_path and _SYMBOLS.fullmatch(name) and not state.env["is_edit"]:
            return _take(state, silent, end, "math", command[0])
        if is_path or not _BARE_COMMANDS.fullmatch(name):
            return False
        if name in ("newline", "linebreak"):
            return _take(state, silent, end, "hardbreak")
        if name in ("newpage", "pagebreak", "clearpage", "tableofcontents"):
            return _take(state, silent, end, "comment", name)
        if name in ("hrulefill", "dotfill"):
            return _take(state, silent, end, "text", _BLANK)
        if name == "hfill":
            return _take(state, silent, end, "fill")
        gap = "•" if name == "item" else " " * name.endswith(("fill", "quad"))
        return _take(state, silent, end, "skipped", gap, syntax=command[0])
    if name in ("ref", "eqref", "autoref", "cref", "Cref"):
        return _take(state, silent, end, "reference", command[0], key=first)
    if name == "footnote":
        return _take(state, silent, command.end(2) + 1, "note", first)
    if name == "rule" or (name == "underline" and first.startswith("\\hspace")):
        return _take(state, silent, end, "text", _BLANK)
    if name == "textcolor" and second is not None:
        return _wrap(state, silent, command.span(3), end, f'color="{first}"')
    if name in _COMMAND_STYLES:
        return _wrap(state, silent, command.span(2), command.end(2) + 1, _COMMAND_STYLES[name])
    if state.env["is_edit"] and not _SETTINGS.fullmatch(name):
        return False
    words = " " * (name == "hspace") if _SETTINGS.fullmatch(name) else " ".join(filter(None, (first, second)))
    return _take(state, silent, end, "skipped", words, syntax=f"\\{name}")


def _angle(state: StateInline, silent: bool) -> bool:
    if state.src.startswith("<!--", state.pos):
        if state.env.get("no comment ends") is state.src:
            return False
        if (end := state.src.find("-->", state.pos + 4)) < 0:
            state.env["no comment ends"] = state.src
        return end > 0 and _take(state, silent, end + 3, "comment", state.src[state.pos + 4 : end].strip())
    match = TAG.match(state.src, state.pos)
    tag = tag_of(match, state.env["closed_tags"])
    if tag and state.env["is_edit"] and tag.name not in INLINE | BLOCKS:
        return False
    return bool(match and tag and _take(state, silent, match.end(), "tag", tag=tag))


def _colon(state: StateInline, silent: bool) -> bool:
    if state.env["is_edit"] or not (code := _SHORTCODE.match(state.src, state.pos)):
        return False
    from rich.emoji import Emoji

    emoji = Emoji.replace(code[0])
    return emoji != code[0] and _take(state, silent, code.end(), "text", emoji)


_BY_CHARACTER = {"{": _brace, "[": _bracket, "@": _reference, "^": _caret, "~": _tilde, "=": _equals}
_BY_CHARACTER |= {"$": _tex, "\\": _backslash, "<": _angle, ":": _colon}


def extensions(state: StateInline, silent: bool) -> bool:
    rule = _BY_CHARACTER.get(state.src[state.pos])
    return bool(rule and rule(state, silent))
