"""CommonMark with tables, bent to what models and people writing Chinese or Japanese mean by it."""

import re
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from artifacts.documents.content.markdown import block_rules
from artifacts.documents.content.markdown.block_rules import MAX_NESTING, line_at
from artifacts.documents.content.markdown.inline_rules import TEMPLATE_TAG, extensions
from artifacts.documents.content.text_width import WIDE

_IS_WIDE = re.compile(f"[{WIDE}“”‘’…—]")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})(.*)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s>|:-]+")
_DEFINITION = re.compile(r"\[[^\]^][^\]]*\]:\s*($|<|[a-z]+:|[./#]|\S+\.\w{2,4}\b)", re.ASCII)
_MENDS = (
    (re.compile(rf"^(#{{1,6}})[\u3000\xa0]+|^(#{{2,6}})(?=[^#\s])|^(#)(?=[{WIDE}])"), r"\1\2\3 "),
    # A row of dots is an ellipsis, or a name left blank.
    (re.compile(r"^([ \t]*)(?:[•●・][ \t\u3000\xa0]*(?=[^\s•●・])|[-*+][\u3000\xa0]+)"), r"\1- "),
    (re.compile(r"^([ \t]*\d{1,3}\.)[\u3000\xa0]+"), r"\1 "),
    # A picture's size as some editors write it: ![](seal.png =120x80)
    (re.compile(r"(\.\w{3,4}) =(\d{1,4})x(\d{1,4})\)"), r"\1){width=\2 height=\3}"),
    (re.compile(r"(\.\w{3,4}) =(\d{1,4}%?)x?\)"), r"\1){width=\2}"),
    # A picture whose path has spaces.
    (re.compile(r'(!\[[^\[\]]*\]\()([^<>()"\s]+ [^<>()"]{0,300}\.\w{3,4})\)'), r"\1<\2>)"),
)


def mended(text: str) -> str:
    """The same lines, with near misses such as `##標題` and `• item` spelled as Markdown."""
    lines, fence, is_row = [], "", False
    for line, below in pairwise([*text.split("\n"), ""]):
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
            is_row = bool(line) and (is_row or ("|" in below and bool(_TABLE_RULE.fullmatch(below))))
            line = with_filters_escaped(line) if is_row else line
        lines.append(line)
    return "\n".join(lines)


def with_filters_escaped(row: str) -> str:
    """The bar in `{{ price | money }}` parts no cells."""
    return TEMPLATE_TAG.sub(lambda tag: re.sub(r"(?<!\\)\|", r"\\|", tag[0]), row)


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
        if is_single and _is_a_sign(state.src, start):
            delimiter.open = delimiter.close = False
        elif not is_single or _IS_WIDE.match(before) or _IS_WIDE.match(after):
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _is_a_sign(text: str, at: int) -> bool:
    """Whether this asterisk multiplies, as in `金額*5%*天數` and `總價=單價*數量`, or is the wildcard of `*.exe`."""
    before, after = text[max(at - 60, 0) : at], text[at + 1 : at + 3]
    return bool(
        re.match(r"\.[A-Za-z]", after)
        or (re.search(r"[A-Za-z0-9]\Z", before) and re.match("[A-Za-z0-9]", after))
        or (re.search(r"[\w%％)）]\Z", before) and re.match(r"\d", after))
        or (re.search(r"\w\*\d[\d.,]*[%％]?\Z", before) and re.match(r"\w", after))
        or (re.search(r"[=＝] ?[^\s，。；*][^\s，。；]*\Z", before) and re.match(r"[\w(（]", after))
    )


def _comment(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Of HTML blocks, only comments: any other would swallow the Markdown below it."""
    return line_at(state, first).startswith("<!--") and rules_block.html_block(state, first, last, silent)


def _definition(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """To CommonMark `[備註]: 含稅` defines a link, and so disappears."""
    return bool(_DEFINITION.match(line_at(state, first))) and rules_block.reference(
        state, first, last, silent
    )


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
    markdown.inline.ruler.before("escape", "extensions", extensions)
    markdown.disable("html_inline")
    ends_text = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.before("table", "grid_table", block_rules.grid_table, {"alt": ["paragraph"]})
    markdown.block.ruler.before("code", "div", block_rules.div, {"alt": ends_text})
    markdown.block.ruler.before("code", "html", block_rules.html, {"alt": ends_text})
    for rule in (
        block_rules.admonition,
        block_rules.note,
        block_rules.definition,
        block_rules.attribute_line,
    ):
        markdown.block.ruler.before("fence", rule.__name__, rule, {"alt": ends_text})
    markdown.block.ruler.before("fence", "own_paragraph", block_rules.own_paragraph, {"alt": ["paragraph"]})
    markdown.block.ruler.at("html_block", _comment, {"alt": ["paragraph", "reference", "blockquote"]})
    markdown.block.ruler.at("reference", _definition)
    return markdown
