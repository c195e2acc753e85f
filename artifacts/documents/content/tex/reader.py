"""Reads TeX mathematics. The converters on PyPI print an unknown command, or drop the rest after a slip."""

import re
import unicodedata
from functools import lru_cache

from artifacts.documents.content.tex import symbols
from artifacts.documents.content.tex.formula import TEXT, Layout, Row, Run, fenced, layout, matrix
from artifacts.documents.content.tex.grouping import gathered, lines, with_scripts
from artifacts.documents.errors import InputError

MAX_LENGTH = 5000
MAX_DEPTH = 40
MAX_SIDE = 30

_TOKEN = re.compile(r"\\(?:[a-zA-Z]+|.)|\s+|.", re.DOTALL)
_ENDS = ("", "}", "&", "\\\\", "\\end", "\\right")
_TYPED = {"-": "−", "*": "∗", "~": " "}


@lru_cache(maxsize=256)
def read_tex(tex: str) -> Row:
    """Raises an InputError that says what is not understood."""
    if len(tex) > MAX_LENGTH:
        raise InputError(f"An equation has more than {MAX_LENGTH:,} characters.", "too_large")
    reader = _Reader(tex)
    row = lines(reader.grid(""))
    if not row:
        raise reader.error("is empty")
    inner = row
    for _ in range(MAX_DEPTH):
        inner = [
            node for each in inner if isinstance(each, Layout) for _, part in each.parts for node in part
        ]
    if inner:
        raise reader.error("is nested too deeply")
    return row


class _Reader:
    def __init__(self, tex: str) -> None:
        self.tex, self.depth, self.style = tex, 0, ""
        self.tokens: list[str] = _TOKEN.findall(tex)[::-1]

    def error(self, fault: str) -> InputError:
        return InputError(f"The equation “{' '.join(self.tex.split())[:60]}” {fault}.")

    def peek(self) -> str:
        while self.tokens and self.tokens[-1].isspace():
            self.tokens.pop()
        return self.tokens[-1] if self.tokens else ""

    def take(self) -> str:
        return self.peek() and self.tokens.pop()

    def takes(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def expect(self, token: str) -> None:
        if (found := self.take()) != token:
            raise self.error(f"has {found} where it cannot stand" if found else f"lacks a {token}")

    def grid(self, end: str) -> list[list[Row]]:
        rows = [[self.row()]]
        while self.peek() in ("&", "\\\\"):
            if self.take() == "\\\\":
                rows.append([])
                if spacing := re.match(r"\[-?[\d.]+(pt|em|ex|mm|cm)]", "".join(self.tokens[:-12:-1])):
                    del self.tokens[-spacing.end() :]
            rows[-1].append(self.row())
        self.expect(end)
        if len(rows) > MAX_SIDE or max(map(len, rows)) > MAX_SIDE:
            raise self.error(f"has more than {MAX_SIDE} rows or columns")
        return [row for row in rows if any(row)] or [[[]]]

    def row(self, *ends: str) -> Row:
        row: Row = []
        style = self.style
        while self.peek() not in (*_ENDS, *ends):
            if self.takes("\\over"):
                row = [layout("f", num=row, den=self.row("\\over", *ends))]
            else:
                row += self.scripted()
        self.style = style
        return gathered(row)

    def scripted(self) -> Row:
        token = self.peek()
        base = [] if token in ("^", "_", "'") else self.atom()
        is_below = (token[1:] in symbols.LIMITS or token[1:] in symbols.LARGE) and token[0] == "\\"
        while self.peek() in ("\\limits", "\\nolimits"):
            is_below = self.take() == "\\limits"
        scripts: dict[str, Row] = {}
        while self.peek() in ("^", "_", "'"):
            if (sign := self.take()) == "'":
                base = [*base, Run("′", "p")]
            elif (name := "sup" if sign == "^" else "sub") in scripts:
                raise self.error(f"has two {sign} on one thing: use braces")
            else:
                scripts[name] = self.argument(sign)
        if scripts.get("sup") == [Run("∘", "p")] and len(scripts) == 1:
            return [*base, Run("°", "p")]
        return with_scripts(base, dict(sorted(scripts.items())), is_below) if scripts else base

    def argument(self, command: str, style: str | None = None) -> Row:
        if self.peek() in (*_ENDS, "^", "_"):
            raise self.error(f"lacks an argument of {command}")
        outer, self.style = self.style, self.style if style is None else style
        row = self.atom()
        self.style = outer
        return row

    def option(self) -> Row:
        if not self.takes("["):
            return []
        row = self.row("]")
        self.expect("]")
        return row

    def verbatim(self) -> list[str]:
        self.expect("{")
        depth, tokens = 1, list[str]()
        while self.tokens:
            depth += {"{": 1, "}": -1}.get(token := self.tokens.pop(), 0)
            if not depth:
                return tokens
            tokens.append(token)
        raise self.error("lacks a }")

    def words(self, style: str) -> Row:
        row: Row = []
        for index, piece in enumerate(re.split(r"(?<!\\)\$(.+?)\$", "".join(self.verbatim()))):
            if index % 2:
                row += read_tex(piece)
            elif text := "".join(map(self.character, _TOKEN.findall(piece))):
                row.append(Run(text, style))
        return row

    def character(self, token: str) -> str:
        if token[0] != "\\":
            return " " if token.isspace() or token == "~" else token.strip("{}")
        if (sign := symbols.SIGNS.get(token[1:], symbols.LETTERS.get(token[1:]))) is None:
            raise self.error(f"has {token} within words, where it is not understood")
        return sign

    def fence(self) -> str:
        token = self.take()
        plain = {".": "", "<": "⟨", ">": "⟩"} | {each: each for each in "()[]|/"}
        if (found := symbols.FENCES.get(token[1:]) if token[:1] == "\\" else plain.get(token)) is None:
            raise self.error(f"has {token or 'nothing'} where a bracket must stand")
        return found

    def atom(self) -> Row:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error("is nested too deeply")
        if (token := self.take()) == "{":
            row = self.row()
            self.expect("}")
        elif token[0] == "\\":
            row = self.command(token[1:])
        elif token == "$":
            raise self.error("has a $ within it: write \\$ for dollars")
        elif unicodedata.east_asian_width(token) in "WF":
            row = [Run(token, TEXT)]
        else:
            # A bare % is taken for per cent. As TeX's comment it would drop the rest of the formula.
            row = [Run(_TYPED.get(token, token), self.style or ("" if token.isalpha() else "p"))]
        self.depth -= 1
        return row

    def command(self, name: str) -> Row:
        token = "\\" + name
        if name in symbols.LETTERS:
            return [Run(symbols.LETTERS[name], self.style)]
        if name in symbols.SIGNS:
            return [Run(symbols.SIGNS[name], "b" if self.style in ("b", "bi") else "p")]
        if sign := symbols.SUMS.get(name) or symbols.INTEGRALS.get(name):
            place = "undOvr" if name in symbols.SUMS else "subSup"
            return [layout("nary", {"chr": sign, "limLoc": place}, sub=[], sup=[], e=[])]
        if name in symbols.FUNCTIONS:
            return [layout("func", fName=[Run(name, "p")], e=[])]
        if name in symbols.ACCENTS:
            return [layout("acc", {"chr": symbols.ACCENTS[name]}, e=self.argument(token))]
        if name == "mathbb":
            row = self.argument(token, symbols.STYLES[name])
            return [
                Run(symbols.NUMBER_SETS[each.text], "p")
                if isinstance(each, Run) and each.text in symbols.NUMBER_SETS
                else each
                for each in row
            ]
        if name in symbols.STYLES:
            return self.argument(token, symbols.STYLES[name])
        if name in symbols.WORDS:
            return self.words(symbols.WORDS[name])
        if name in symbols.SIZES:
            return [Run(self.fence(), "p")]
        if name in symbols.SWITCHES or name in symbols.IGNORED:
            self.style = symbols.SWITCHES.get(name, self.style)
            return []
        return self.structure(name, token)

    def structure(self, name: str, token: str) -> Row:
        match name:
            case "frac" | "dfrac" | "tfrac" | "cfrac":
                return [layout("f", num=self.argument(token), den=self.argument(token))]
            case "binom" | "dbinom" | "tbinom":
                stack = layout("f", {"type": "noBar"}, num=self.argument(token), den=self.argument(token))
                return [fenced("(", [stack], ")")]
            case "sqrt":
                return [layout("rad", deg=self.option(), e=self.argument(token))]
            case "left":
                left, inner = self.fence(), self.row()
                self.expect("\\right")
                right = self.fence()
                # LibreOffice cannot stretch a bracket that faces outwards.
                if left in set(")]}⟩⌋⌉/") or right in set("([{⟨⌊⌈/"):
                    return [Run(left, "p"), *inner, Run(right, "p")]
                return [fenced(left, inner, right)]
            case "middle":
                return [Run(self.fence(), "p")]
            case "overline" | "underline":
                return [layout("bar", {"pos": "top" if name[0] == "o" else "bot"}, e=self.argument(token))]
            case "overbrace" | "underbrace":
                brace = ("⏞", "top", "bot") if name[0] == "o" else ("⏟", "bot", "top")
                settings = dict(zip(("chr", "pos", "vertJc"), brace, strict=True))
                return [layout("groupChr", settings, e=self.argument(token))]
            case "overset" | "stackrel" | "underset":
                limit, base = self.argument(token), self.argument(token)
                return [layout("limLow" if name[0] == "u" else "limUpp", e=base, lim=limit)]
            case "xrightarrow" | "xleftarrow":
                below, arrow = self.option(), Run(symbols.SIGNS[name[1:]], "p")
                return with_scripts([arrow], {"sub": below, "sup": self.argument(token)}, True)
            case "boxed":
                return [layout("borderBox", e=self.argument(token))]
            case "operatorname":
                self.takes("*")
                return [layout("func", fName=self.argument(token, "p"), e=[])]
            case "bmod" | "mod":
                return [Run(" mod ", TEXT)]
            case "pmod":
                return [Run(" ", TEXT), fenced("(", [Run("mod ", TEXT), *self.argument(token)], ")")]
            case "not":
                match self.argument(token):
                    case [Run(sign)] if len(struck := unicodedata.normalize("NFC", sign + "\u0338")) == 1:
                        return [Run(struck, "p")]
            case "tag":
                return [Run("\u2003\u2003(", TEXT), *self.words(TEXT), Run(")", TEXT)]
            case "label" | "hspace":
                self.verbatim()
                return [Run("\u2003", "p")] if name == "hspace" else []
            case "substack":
                self.expect("{")
                return lines(self.grid("}"))
            case "begin":
                return self.environment("".join(self.verbatim()))
        raise self.error(f"has {token}, which is not understood: write it in plainer TeX")

    def environment(self, name: str) -> Row:
        kind = name.rstrip("*")
        if kind not in symbols.MATRICES and kind not in symbols.LINES:
            raise self.error(f"has the environment {name[:30]}: use aligned, cases, array or a matrix")
        given = "".join(each for each in self.verbatim() if each in "lcr") if kind == "array" else ""
        rows = self.grid("\\end")
        if "".join(self.verbatim()) != name:
            raise self.error(f"lacks \\end{{{name}}}")
        if kind in symbols.LINES:
            return lines(rows)
        left, right, aligns = symbols.MATRICES[kind]
        table = matrix(rows, given or aligns)
        return [fenced(left, [table], right) if left or right else table]
