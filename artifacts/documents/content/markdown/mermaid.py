"""Reads Mermaid's flowcharts. Colours and clicks are passed over, since the theme gives the look."""

import html
import re

from artifacts.documents.content.blocks import Chart, Diagram, Table
from artifacts.documents.content.flowcharts import Direction, Edge, Flowchart, Group, Node, Shape, Stroke
from artifacts.documents.content.markdown.mermaid_data import read_data
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.errors import InputError

MAX_NODES = 50
MAX_EDGES = 80
MAX_LABEL = 200
MAX_LENGTH = 20_000

# The longer openings come first.
_BRACKETS = (
    ("(((", ")))", Shape.CIRCLE),
    ("((", "))", Shape.CIRCLE),
    ("([", "])", Shape.STADIUM),
    ("[[", "]]", Shape.SUBROUTINE),
    ("[(", ")]", Shape.DATABASE),
    ("{{", "}}", Shape.HEXAGON),
    ("[/", "/]", Shape.SLANTED),
    ("[\\", "\\]", Shape.SLANTED),
    ("[/", "\\]", Shape.TRAPEZOID),
    ("[\\", "/]", Shape.TRAPEZOID),
    ("[", "]", Shape.BOX),
    ("(", ")", Shape.ROUNDED),
    ("{", "}", Shape.DECISION),
    (">", "]", Shape.BOX),
)
_NAMED = {
    Shape.ROUNDED: "rounded event",
    Shape.STADIUM: "stadium pill terminal",
    Shape.CIRCLE: "circle circ dbl-circ",
    Shape.DECISION: "diamond diam decision question",
    Shape.HEXAGON: "hex hexagon prepare",
    Shape.SUBROUTINE: "subroutine subproc subprocess fr-rect",
    Shape.DATABASE: "cyl cylinder database db",
    Shape.SLANTED: "lean-r lean-l lean-right lean-left in-out out-in",
    Shape.DOCUMENT: "doc document docs documents",
}
_KEY = r"[^\s\[\](){}<>|&;:\"@~=.,→-]+"
_NAME = rf"{_KEY}(?:[-.]{_KEY})*"
_PASSED_OVER = r"(?:(?:style|classDef|class|linkStyle|click|direction)[ \t]+\w|accTitle *:|accDescr *:)"
_END = r"[ \t]*(?:;|\n|$|(?=%%))"
_HEAD = r"(?P<head>>|[ox](?=[\s|]))?"
_LINK = rf"(?P<tail>[<ox])?(?P<line>-{{2,}}(?=[>ox])|-{{3,}}|={{2,}}(?=[>ox])|={{3,}}|-\.+-|~{{3,}}){_HEAD}"
_WORDED_LINK = (
    r'(?P<tail><)?(?P<line>--|==|-\.)(?![->=.])(?P<text> *"[^"]*" *|[^\n]+?)'
    rf"(?:-{{2,}}(?=[>ox])|-{{3,}}|={{2,}}(?=[>ox])|={{3,}}|\.+-){_HEAD}"
)


def read_mermaid(source: str) -> Diagram | Chart | Table:
    """Raises an InputError that names what cannot be drawn."""
    title, body = _opened(source)
    return read_data(title, body, _label) or Diagram(read_flowchart(source))


def read_flowchart(source: str) -> Flowchart:
    title, body = _opened(source)
    reader = _Reader(body)
    if not (opening := reader.take(r"(?i)(?:graph|flowchart)(?:-elk)?\b[ \t]*(?:(TB|TD|BT|LR|RL)\b)?")):
        kind = (body.split() or ["empty"])[0][:30]
        raise InputError(f"Mermaid's {kind} cannot be drawn: use a flowchart, a pie, a table or a picture.")
    while reader.take(r"(?:[\s;]|%%.*)*") and reader.at < len(body):
        reader.statement()
    direction = Direction((opening[1] or "TB").upper().replace("TD", "TB"))
    return reader.finished()._replace(direction=direction, title=title)


def _opened(source: str) -> tuple[str, str]:
    """Its title, and what follows its settings."""
    if len(source) > MAX_LENGTH:
        raise InputError(f"A Mermaid diagram has more than {MAX_LENGTH:,} characters.", "too_large")
    body, title = storable(source).replace("\r", "").strip(), None
    if front := re.match(r"---\n(.*?)\n---", body, re.DOTALL):
        body, title = body[front.end() :], re.search(r"(?m)^title:(.*)", front[1])
    body = re.sub(r"(?m)%%\{(?s:.*?)\}%%|^[ \t]*%%.*", "", body)
    return _label(title[1]) if title else "", body.strip()


def _label(written: str) -> str:
    text = written.strip()
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = text[1:-1]
    if len(text) > 1 and text[0] == text[-1] == "`":
        text = re.sub(r"(\*\*?)(\S.*?)\1", r"\2", text[1:-1])
    text = re.sub(r"(?i)</?br\s*/?>|\\n", "\n", text)
    text = re.sub(
        r"(?i)</?(?:b|i|u|em|strong|small|span|font|div|center)(?:\s[^<>]*)?>|\bfa[bsr]?:fa-[\w-]+", "", text
    )
    text = re.sub(
        r"&?#(\d{1,6};)|#([a-z]+;)", lambda found: f"&#{found[1]}" if found[1] else _entity(found[0]), text
    )
    text = re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), text)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in storable(text).split("\n"))))
    if len(text) > MAX_LABEL:
        raise InputError(
            f"The Mermaid label “{text[:30]}…” has more than {MAX_LABEL} characters.", "too_large"
        )
    if re.search(r"(?i)<(img|a|table)\b|\$\$", text):
        raise InputError(f"The Mermaid label “{text[:60]}” cannot be drawn: use plain text.")
    return text


def _entity(written: str) -> str:
    """Mermaid spells `&quot;` as `#quot;`."""
    return sign if len(sign := html.unescape("&" + written[1:])) == 1 else written


class _Reader:
    def __init__(self, body: str) -> None:
        self.body, self.at = body, 0
        self.nodes: dict[str, Node] = {}
        self.groups: dict[str, Group] = {}
        self.edges: list[Edge] = []
        self.open = [""]

    def take(self, pattern: str) -> re.Match[str] | None:
        start = self.at
        while self.body[start : start + 1] in (" ", "\t", "\u3000", "\xa0"):
            start += 1
        if found := re.compile(pattern).match(self.body, start):
            self.at = found.end()
        return found

    def error(self, advice: str = 'write A["Text"] -->|label| B') -> InputError:
        line = self.body[self.body.rfind("\n", 0, self.at) + 1 :].partition("\n")[0].strip()
        return InputError(f"The Mermaid line “{line[:80]}” cannot be drawn: {advice}.")

    def statement(self) -> None:
        if self.take(rf'{_PASSED_OVER}(?:"[^"\n]*"|[^\n;])*|accDescr *\{{[^}}]*\}}'):
            return
        if self.take(r"subgraph\b"):
            self.group()
        elif len(self.open) > 1 and self.take(rf"end(?={_END})"):
            self.open.pop()
        else:
            self.chain()
        if not self.take(_END):
            raise self.error()

    def group(self) -> None:
        found = self.take(rf'({_NAME}) *\[("[^"]*"|[^\n]*)\]') or self.take(r'(("[^"]*"|[^\n;]*))')
        key = found[1].strip() if found else ""
        if not found or not key or key in self.groups or len(self.groups) >= MAX_NODES:
            raise self.error("give each subgraph a name of its own")
        self.groups[key] = Group(key, _label(found[2]), self.open[-1])
        self.open.append(key)

    def chain(self) -> None:
        starts = self.several()
        while link := self.take(rf"\s*{_LINK}") or self.take(rf"\s*{_WORDED_LINK}"):
            barred = self.take(r'\|( *"[^"]*" *|[^|\n]*)\|')
            text = _label(barred[1] if barred else link.groupdict().get("text", ""))
            strokes = {".": Stroke.DOTTED, "=": Stroke.THICK, "~": Stroke.INVISIBLE}
            stroke = strokes.get(link["line"][1], Stroke.SOLID)
            looks = (text, stroke, link["head"] or "", (link["tail"] or "").replace("<", ">"))
            self.take(r"\s*")
            ends = self.several()
            self.edges += [Edge(start, end, *looks) for start in starts for end in ends]
            if len(self.edges) > MAX_EDGES:
                raise InputError(f"A flowchart has more than {MAX_EDGES} arrows: split it.", "too_large")
            starts = ends

    def several(self) -> list[str]:
        keys = [self.node()]
        while self.take("&"):
            keys.append(self.node())
        return list(dict.fromkeys(keys))

    def node(self) -> str:
        if not (name := self.take(_NAME)):
            raise self.error()
        key = name[0]
        node = self.nodes.get(key, Node(key, key))
        if drawn := self.outline(node):
            node = node._replace(text=_label(drawn[0]), shape=drawn[1])
        self.take(r":::\w+(?:-\w+)*")
        # A node belongs to the first subgraph that names it, or to one within that.
        self.nodes[key] = node._replace(group=self.open[-1]) if node.group in self.open else node
        if len(self.nodes) > MAX_NODES:
            raise InputError(f"A flowchart has more than {MAX_NODES} boxes: split it.", "too_large")
        return key

    def outline(self, node: Node) -> tuple[str, Shape] | None:
        if found := self.take(r'@\{((?:"[^"]*"|[^}"])*)\}'):
            given = dict(re.findall(r'(\w+)\s*:\s*("[^"]*"|[^,\s]+)', found[1]))
            if given.keys() - {"shape", "label"}:
                raise self.error("give only a shape and a label")
            named = (shape for shape, names in _NAMED.items() if given.get("shape") in names.split())
            return given.get("label", node.text), next(named, Shape.BOX)
        for opening, closing, shape in _BRACKETS:
            # Mermaid wants quotes around brackets within a label, which models forget.
            inner = r' *"[^"]*" *|(?>\([^()\n]*\)|\[[^\[\]\n]*\]|[^\n\[\]])*?'
            if found := self.take(rf"{re.escape(opening)}({inner}){re.escape(closing)}"):
                return found[1], shape
        return None

    def finished(self) -> Flowchart:
        if len(self.open) > 1:
            raise InputError(f"The Mermaid subgraph {self.open[-1][:40]} lacks its end.")
        nodes = [node for node in self.nodes.values() if node.key not in self.groups]
        parents = {each.group for kind in (nodes, self.groups.values()) for each in kind}
        # An empty subgraph is a box.
        nodes += [
            Node(key, text, group=group) for key, text, group in self.groups.values() if key not in parents
        ]
        if not nodes:
            raise InputError("The Mermaid flowchart has no boxes.")
        groups = tuple(group for group in self.groups.values() if group.key in parents)
        chart = Flowchart(tuple(nodes), tuple(self.edges), groups=groups)
        for start, end, *_ in self.edges:
            if {start, end} & parents and set(chart.members(start)) & set(chart.members(end)):
                raise InputError(
                    f"The Mermaid arrow from {start} to {end} joins a subgraph to a part of itself."
                )
        return chart
