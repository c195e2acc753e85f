"""The fields of a paragraph, each with the fields that its code holds, and the words of that code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from artifacts.documents.formats.word.editing.filling.paragraphs import own
from artifacts.documents.formats.word.editing.properties import made
from artifacts.documents.package.elements import Element, attribute, local

# A text, and the run whose formatting it has.
Stretch = tuple[str, Element]
_NAME = re.compile(r'\s*MERGEFIELD\s+(?:["“]([^"”]*)|([^\s\\]+))', re.IGNORECASE)


@dataclass(eq=False)
class Field:
    """`nodes` are all that it is made of, from its start on, and `result` the texts that it shows."""

    nodes: list[Element]
    code: list["Stretch | Field"] = field(default_factory=list)
    result: list[Element] = field(default_factory=list)
    has_result: bool = False

    @property
    def typed(self) -> str:
        return "".join(" " if isinstance(each, Field) else each[0] for each in self.code)

    @property
    def kind(self) -> str:
        return match[1].upper() if (match := re.match(r"\s*(=|\w+)", self.typed)) else ""

    @property
    def name(self) -> str:
        """Of a merge field."""
        return match[1] or match[2] or "" if (match := _NAME.match(self.typed)) else ""

    @property
    def names(self) -> list[str]:
        inner = (name for each in self.code if isinstance(each, Field) for name in each.names)
        return [*filter(None, [self.name]), *inner]

    @property
    def model(self) -> Element:
        """The run that its result is to look like."""
        runs = (run for node in (*self.result[:1], self.nodes[0]) for run in node.iterancestors("{*}r"))
        return next(runs, made(self.nodes[0], "r"))


def fields_of(paragraphs: Sequence[Element]) -> Iterator[Field]:
    """Those that begin and end there, and lie in no other's code."""
    opened: list[Field] = []
    for node in (
        each for p in paragraphs for each in own(p, "fldChar", "fldSimple", "instrText", "t", "br", "tab")
    ):
        name, edge = local(node), attribute(node, "fldCharType")
        if name == "tab" and local(next(node.iterancestors())) != "r":
            continue
        for each in opened:
            each.nodes.append(node)
        ended = None
        if name == "fldSimple":
            ended = Field([node], [], list(node.iter("{*}t")))
            ended.code.append((attribute(node, "instr"), ended.model))
        elif edge == "begin":
            opened.append(Field([node]))
        elif not opened:
            continue
        elif edge == "separate":
            opened[-1].has_result = True
        elif edge == "end":
            ended = opened.pop()
        elif opened[-1].has_result:
            opened[-1].result.append(node)
        elif name != "t":
            text = {"br": "\n", "tab": "\t"}.get(name) or node.text or ""
            opened[-1].code.append((text, next(node.iterancestors())))
        if ended and opened and not opened[-1].has_result:
            opened[-1].code.append(ended)
        elif ended and not (opened and opened[-1].names):
            yield ended


def depth_after(paragraph: Element) -> int:
    edges = [attribute(each, "fldCharType") for each in own(paragraph, "fldChar")]
    return edges.count("begin") - edges.count("end")


def words(code: Sequence[tuple[str, Element, bool]]) -> list[list[Stretch]]:
    """`code` says of each stretch whether it is a value, whose quotes and blanks are its own."""
    found: list[list[Stretch]] = []
    is_open = is_quoted = False
    for text, run, is_value in code:
        for token in [text] if is_value else re.findall(r'\\[\\"#@*]|<>|[<>]=|.', text, re.DOTALL):
            stands_alone = not (is_value or is_quoted) and re.fullmatch(r"\\[#@*]|[<>=]+", token)
            if not is_value and token in '"“”':
                is_open = is_quoted = not is_quoted
                found += [[]] * is_quoted
            elif not (is_value or is_quoted) and token.isspace():
                is_open = False
            else:
                found += [[]] * bool(stands_alone or not is_open)
                is_open = not stands_alone
                letters = token[1] if not is_value and token in ("\\\\", '\\"') else token
                joins = found[-1] and found[-1][-1][1] is run
                found[-1].append((found[-1].pop()[0] + letters if joins else letters, run))
    return found


def plain(word: Sequence[Stretch]) -> str:
    return "".join(text for text, _ in word)
