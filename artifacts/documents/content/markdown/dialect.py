"""CommonMark with tables, bent to what models and people writing Chinese or Japanese mean by it."""

import re
from functools import cache

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from artifacts.documents.content.text_width import WIDE

MAX_NESTING = 40

_IS_WIDE = re.compile(f"[{WIDE}“”‘’…—]")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})(.*)")
_FOOTNOTE = re.compile(r"\[\^([^\]\s]{1,20})\]")
_DEFINITION = re.compile(r"\[[^\]^][^\]]*\]:\s*($|<|[a-z]+:|[./#]|\S+\.\w{2,4}\b)", re.ASCII)
_MENDS = (
    (re.compile(rf"^(#{{1,6}})[\u3000\xa0]+|^(#{{2,6}})(?=[^#\s])|^(#)(?=[{WIDE}])"), r"\1\2\3 "),
    # A row of dots is an ellipsis, or a name left blank.
    (re.compile(r"^([ \t]*)(?:[•●・][ \t\u3000\xa0]*(?=[^\s•●・])|[-*+][\u3000\xa0]+)"), r"\1- "),
    (re.compile(r"^([ \t]*\d{1,3}\.)[\u3000\xa0]+"), r"\1 "),
    # A picture whose path has spaces.
    (re.compile(r'(!\[[^\[\]]*\]\()([^<>()"\s]+ [^<>()"]{0,300}\.\w{3,4})\)'), r"\1<\2>)"),
)


def mended(text: str) -> str:
    """The same lines, with near misses such as `##標題` and `• item` spelled as Markdown."""
    lines, fence = [], ""
    for line in text.split("\n"):
        marks = _FENCE.match(line)
        if fence:
            if marks and marks[1].startswith(fence) and not marks[2].strip():
                fence = ""
        elif marks:
            fence = marks[1]
        else:
            line = line if line.strip() else ""
            for pattern, replacement in _MENDS:
                line = pattern.sub(replacement, line)
        lines.append(line)
    return "\n".join(lines)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**結論：**`, which languages without spaces never give it."""
    start, known = state.pos, len(state.delimiters)
    marker = state.src[start]
    tokenize = rules_inline.strikethrough.tokenize if marker == "~" else rules_inline.emphasis.tokenize
    if not tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    is_single = state.pos - start == 1
    for delimiter in state.delimiters[known:] if marker != "_" else ():
        if is_single and all(side.isascii() and side.isalnum() for side in (before, after)):
            # 3*4*5 is arithmetic.
            delimiter.open = delimiter.close = False
        elif not is_single or _IS_WIDE.match(before) or _IS_WIDE.match(after):
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _footnote_mark(state: StateInline, silent: bool) -> bool:
    mark = _FOOTNOTE.match(state.src, state.pos)
    if not mark or silent:
        return False
    state.push("footnote", "", 0).content = mark[1]
    state.pos = mark.end()
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _comment(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Of HTML blocks, only comments: any other would swallow the Markdown below it."""
    return _line(state, first).startswith("<!--") and rules_block.html_block(state, first, last, silent)


def _definition(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """To CommonMark `[備註]: 含稅` defines a link, and so disappears."""
    return bool(_DEFINITION.match(_line(state, first))) and rules_block.reference(state, first, last, silent)


class _Parser(MarkdownIt):
    """Addresses come through as typed. Whoever uses one decides whether it may be a link or a picture."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


@cache
def parser() -> MarkdownIt:
    markdown = _Parser("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    markdown.inline.ruler.at("emphasis", _emphasis)
    markdown.inline.ruler.at("strikethrough", _emphasis)
    markdown.inline.ruler.before("link", "footnote", _footnote_mark)
    markdown.block.ruler.at("html_block", _comment, {"alt": ["paragraph", "reference", "blockquote"]})
    markdown.block.ruler.at("reference", _definition)
    return markdown
