"""TeX sets signs side by side, where Office wants to know what belongs to a bracket, a sum or a script."""

import re

from artifacts.documents.content.tex.formula import Layout, Row, Run, fenced, layout, matrix
from artifacts.documents.content.tex.symbols import OPERATORS, RELATIONS

RELATION_SIGNS = frozenset({*"=<>", *RELATIONS.values()})
OPERATOR_SIGNS = frozenset({*"+−", *OPERATORS.values()})
_AFTER_TERM = RELATION_SIGNS | {*"+−±∓,;)]}", "\u2003", "\u2003\u2003"}
_CLOSING = {"(": ")]", "[": "])", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉", "|": "|", "‖": "‖"}
_SCRIPTS = ("sSub", "sSup", "sSubSup")
# A longer run of them is no formula, and would nest past what can be written.
_MAX_NESTED = 12


def lines(rows: list[list[Row]]) -> Row:
    """Lines that meet at their `&`."""
    if len(rows) == 1:
        return [node for cell in rows[0] for node in cell]
    return [matrix(rows, "rl" if max(map(len, rows)) > 1 else "c")]


def with_scripts(base: Row, scripts: dict[str, Row], is_below: bool) -> Row:
    match base:
        case [Layout("nary", _, settings) as sign] if not sign.part("e"):
            return [layout("nary", settings, **(dict(sign.parts) | scripts))]
        case [Layout("func") as function] if not function.part("e"):
            return [layout("func", fName=with_scripts(function.part("fName"), scripts, is_below), e=[])]
        case [Layout("groupChr")]:
            is_below = True
    if not is_below:
        return [layout("s" + "".join(map(str.title, scripts)), None, e=base, **scripts)]
    for name, limit in scripts.items():
        base = [layout("limLow" if name == "sub" else "limUpp", e=base, lim=limit)] if limit else base
    return base


def gathered(row: Row) -> Row:
    """With brackets in pairs, and each sum and function holding the term that follows it."""
    done: Row = []
    opened: list[tuple[int, str]] = []
    for node in row:
        script = node if isinstance(node, Layout) and node.kind in _SCRIPTS else None
        base = script.part("e") if script else [node]
        sign = _sign(base[0]) if len(base) == 1 else ""
        # A lone bar, as in P(A|B), is no bracket.
        while sign and sign in ")]}" and opened and opened[-1][1] in "|‖":
            opened.pop()
        if sign and opened and sign in _CLOSING[opened[-1][1]]:
            start, left = opened.pop()
            base = [fenced(left, _with_operands(done[start + 1 :]), sign)]
            del done[start:]
        elif sign in _CLOSING and not script and len(opened) < _MAX_NESTED:
            opened.append((len(done), sign))
        elif script and sign.isdigit():
            # The whole of 1.05 is raised, not its last digit.
            digits = "".join(_sign(each)[:1] or " " for each in done[-30:])
            if number := re.search(r"\d+(\.\d*)?$", digits):
                base = done[-len(number[0]) :] + base
                del done[-len(number[0]) :]
        done += [script._replace(parts=(("e", base), *script.parts[1:]))] if script else base
    return _with_operands(done)


def _sign(node: Run | Layout) -> str:
    return node.text if isinstance(node, Run) and not node.is_words else ""


def _with_operands(row: Row) -> Row:
    """Worked from the right, so that the inner of two sums is whole when the outer takes it."""
    rest: Row = []
    nested = 0
    for node in reversed(row):
        if isinstance(node, Layout) and node.kind in ("nary", "func") and not node.part("e"):
            ends = _AFTER_TERM if node.kind == "nary" else _AFTER_TERM | OPERATOR_SIGNS | {"/"}
            term: Row = []
            nested += 1
            while rest and nested <= _MAX_NESTED and not (_sign(rest[-1]) in ends and term):
                if _sign(rest[-1]) in RELATION_SIGNS:
                    break
                term.append(last := rest.pop())
                if node.kind == "func" and isinstance(last, Layout) and last.kind == "d":
                    break
            node = node._replace(parts=(*node.parts[:-1], ("e", term)))
        elif _sign(node) in _AFTER_TERM:
            nested = 0
        rest.append(node)
    return rest[::-1]
