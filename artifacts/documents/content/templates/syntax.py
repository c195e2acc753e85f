"""Reads what a tag says. Jinja parses it, and is imported only for a tag that is more than a name.

Nothing is ever compiled to Python: the tree is ours, and `evaluation.py` knows all that it can do.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

from artifacts.documents.content.templates.filter_names import FORMATS, LIST_FILTERS, filter_name
from artifacts.documents.content.templates.scope import Path
from artifacts.documents.errors import InputError

_KEYWORDS = "(?:and|or|not|in|is|if|else)"
# Word turns a quote either way, depending on what stands before it.
_STRING = re.compile(
    r"""("(?:[^"\\“”]|\\.)*["“”]|'(?:[^'\\‘’]|\\.)*['‘’]|[“”„＂][^“”"＂]*[“”"＂]|[‘’＇][^‘’'＇]*[‘’'＇]|「[^」]*」)"""
)
_WORD = rf"(?!{_KEYWORDS}\b)\w+"
_NAME = re.compile(rf"(\bis (?:not )?|\| ?)?(?<!\w)((?!\d+\b){_WORD}(?:(?: +|-){_WORD})*)")
_PLAIN = re.compile(rf"(?!(?i:true|false|none|null)$)(?!\d+\b){_WORD}(?:[ .]{_WORD})*")
# Alone in its tag it is a name, even beside values for its parts: {{tax-rate}} is not the tax less the rate.
_HYPHENATED = re.compile(r"(?!loop\.)[\w.]+(?:-[\w.]+)+")
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "≥": ">=", "≤": "<=", "≠": "!=", "、": ","})
_LITERALS = {"true": True, "false": False, "none": None, "null": None}
_FOR = re.compile(r"(?P<names>\w+(?:\s*[,，]\s*\w+)*)\s+in\s+(?P<source>.+)", re.IGNORECASE)
_SET = re.compile(r"(?P<names>\w+)\s*[=＝]\s*(?P<source>.+)")


class Node(NamedTuple):
    """`kind` is path, const, list, get, slice, filter, test, if, and, or, not, compare, ~, neg or an operator."""

    kind: str
    value: Any = None
    operands: tuple["Node", ...] = ()
    named: tuple[tuple[str, "Node"], ...] = ()

    @property
    def children(self) -> tuple["Node", ...]:
        return (*self.operands, *(node for _, node in self.named))


class Use(NamedTuple):
    """A name in a tag. `is_whole` if a list would do as it is, and `is_total` if it is one of a total's."""

    path: Path
    is_whole: bool
    is_total: bool
    is_optional: bool


def assignment(word: str, source: str) -> tuple[list[str], str]:
    """The names that a `for` or `set` brings in, and the rest."""
    if not (match := (_FOR if word == "for" else _SET).fullmatch(source)):
        raise InputError(
            f"write it like {{% {'for item in items' if word == 'for' else 'set tax = total * 0.05'} %}}"
        )
    return re.findall(r"\w+", match["names"]), match["source"]


def parse(source: str, is_key: Callable[[str], bool]) -> Node:
    """`is_key` tells a name of the data, which may hold any character, from an expression."""
    source = source.strip()
    if is_key(source) or _PLAIN.fullmatch(source) or _HYPHENATED.fullmatch(source):
        return Node("path", tuple(source.split(".")))
    names: list[str] = []

    def stand_in(name: str) -> str:
        names.append(name)
        return f"_name{len(names) - 1}_"

    def named(match: re.Match[str]) -> str:
        name = match[2]
        parts = name.split("-")
        is_difference = not is_key(name) and all(is_key(part) or part.isdecimal() for part in parts)
        if match[1] or name.isidentifier() or (len(parts) > 1 and is_difference):
            return match[0]
        return stand_in(name)

    head, *filters = re.split("[|｜]", source, maxsplit=1)
    if filters and not _PLAIN.fullmatch(head.strip()):
        *holders, last = head.strip().split(".")
        if is_key(head) or (is_key(last) and all(map(str.isidentifier, holders))):
            source = f"{stand_in(head.strip())}|{filters[0]}"
    pieces = _STRING.split(source)
    strings = [_string(piece) for piece in pieces[1::2]]
    code = '""'.join(unicodedata.normalize("NFKC", piece).translate(_SIGNS) for piece in pieces[::2])
    code = re.sub(r"\b(AND|OR|NOT)\b", lambda match: match[0].lower(), code.replace("&&", " and "))
    # As Liquid and Django give a filter its arguments.
    code = re.sub(r"(\|\s*\w+)\s*:([^|]+)", r"\1(\2)", code.replace("||", " or "))
    first, *rest = _NAME.sub(named, code).split('""')
    return _parsed(first + "".join(map(str.__add__, strings, rest)), tuple(names))


def _string(typed: str) -> str:
    return '"' + re.sub(r'(?<!\\)"', r'\\"', typed[1:-1]) + '"'


@cache
def _environment() -> Any:
    from jinja2.sandbox import SandboxedEnvironment

    return SandboxedEnvironment()


@lru_cache(4096)
def _parsed(code: str, names: tuple[str, ...]) -> Node:
    from jinja2 import TemplateSyntaxError
    from jinja2.parser import Parser

    try:
        parser = Parser(_environment(), code, state="variable")
        tree = parser.parse_expression()
        if not parser.stream.eos:
            raise InputError(f'"{parser.stream.current.value}" is not expected there')
        return _converted(tree, {f"_name{index}_": name for index, name in enumerate(names)})
    except TemplateSyntaxError as error:
        raise InputError(f"it cannot be read ({str(error.message).rstrip('.')})") from error
    except (RecursionError, ValueError) as error:
        raise InputError("it nests too deeply") from error


def _converted(tree: Any, names: dict[str, str]) -> Node:
    def of(*trees: Any) -> tuple[Node, ...]:
        return tuple(Node("const") if each is None else _converted(each, names) for each in trees)

    def call(kind: str, name: str, *operands: Any) -> Node:
        named = tuple((each.key, *of(each.value)) for each in tree.kwargs)
        return Node(
            kind, filter_name(name) if kind == "filter" else name.lower(), of(*operands, *tree.args), named
        )

    match type(tree).__name__:
        case "Name" if tree.name.lower() in _LITERALS:
            return Node("const", _LITERALS[tree.name.lower()])
        case "Name":
            return Node("path", tuple(names.get(tree.name, tree.name).split(".")))
        case "Const":
            return Node("const", Decimal(repr(tree.value)) if isinstance(tree.value, float) else tree.value)
        case "Getattr":
            return _below(_converted(tree.node, names), Node("const", names.get(tree.attr, tree.attr)))
        case "Getitem" if type(tree.arg).__name__ == "Slice":
            return Node("slice", None, of(tree.node, tree.arg.start, tree.arg.stop))
        case "Getitem":
            return _below(*of(tree.node, tree.arg))
        case "Filter" | "Test":
            return call(type(tree).__name__.lower(), tree.name, tree.node)
        case "Call" if type(tree.node).__name__ == "Getattr":
            return call("filter", tree.node.attr, tree.node.node)
        case "Call" if type(tree.node).__name__ == "Name":
            return call("filter", tree.node.name)
        case "List" | "Tuple":
            return Node("list", None, of(*tree.items))
        case "Concat":
            return Node("~", None, of(*tree.nodes))
        case "CondExpr":
            return Node("if", None, of(tree.test, tree.expr1, tree.expr2)[: 2 if tree.expr2 is None else 3])
        case "Compare":
            signs = tuple(each.op for each in tree.ops)
            return Node("compare", signs, of(tree.expr, *(each.expr for each in tree.ops)))
        case "Not" | "Neg":
            return Node(type(tree).__name__.lower(), None, of(tree.node))
        case "And" | "Or":
            return Node(tree.operator, None, of(tree.left, tree.right))
        case "Add" | "Sub" | "Mul" | "Div" | "FloorDiv" | "Mod" | "Pow":
            return _arithmetic(tree.operator, *of(tree.left, tree.right))
    raise InputError("a template cannot do this")


def _below(holder: Node, field: Node) -> Node:
    if field.kind == "neg" and field.operands[0].kind == "const":
        field = Node("const", f"-{field.operands[0].value}")
    if holder.kind == "path" and field.kind == "const":
        return Node("path", (*holder.value, str(field.value)))
    return Node("get", None, (holder, field))


def _arithmetic(sign: str, left: Node, right: Node) -> Node:
    """Jinja reads `qty * price | money` as `qty * (price | money)`, which nobody who writes it means."""
    if right.kind == "filter" and right.operands:
        first, *others = right.operands
        lists = {use.path[0] if len(use.path) > 1 else "" for node in (left, first) for use in uses(node)}
        is_of_items = (
            sign == "*" and len(lists) == 1 and lists != {""} and not any(use.is_total for use in uses(left))
        )
        is_rounded = right.value in ("round", "floor", "ceil", "int") and first.kind == "const"
        is_joined = sign in "+%" and _has_text(left)
        if not is_joined and (right.value in FORMATS or is_rounded or (right.value == "sum" and is_of_items)):
            return right._replace(operands=(_arithmetic(sign, left, first), *others))
    return Node(sign, None, (left, right))


def _has_text(node: Node) -> bool:
    if node.kind == "const":
        return isinstance(node.value, str) and not node.value.isdecimal()
    return node.kind == "+" and any(map(_has_text, node.operands))


def is_total(node: Node) -> bool:
    """Whether it works on a list of the data, and not on one that it makes of a single item's values."""
    if node.kind != "filter" or node.value not in LIST_FILTERS or not node.operands:
        return False
    first = node.operands[0]
    is_made = first.kind == "list" or (first.kind == "filter" and first.value == "split")
    is_made = is_made or (first.kind == "filter" and first.value in LIST_FILTERS and not is_total(first))
    return not (is_made or (node.value in ("min", "max") and len(node.operands) > 1))


def uses(node: Node, whole: bool = False, total: bool = False, optional: bool = False) -> Iterator[Use]:
    if node.kind == "path":
        yield Use(node.value, whole, total, optional)
    for index, child in enumerate(node.children):
        is_first = index == 0
        is_tested = node.kind in ("not", "test") or (is_first and node.kind == "if")
        has_default = is_first and (node.kind == "or" or node.value in ("default", "defined", "undefined"))
        passes_on = node.kind in ("and", "or") or has_default
        is_searched = node.kind == "compare" and not is_first and node.value[index - 1] in ("in", "notin")
        yield from uses(
            child,
            is_tested or is_searched or (passes_on and whole) or (is_first and node.kind in ("get", "slice")),
            total or (is_first and is_total(node)),
            optional or has_default,
        )
