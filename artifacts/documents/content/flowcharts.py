"""Boxes and the arrows between them."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple


class Direction(StrEnum):
    DOWN = "TB"
    UP = "BT"
    RIGHT = "LR"
    LEFT = "RL"

    @property
    def is_across(self) -> bool:
        return self in (Direction.RIGHT, Direction.LEFT)


class Shape(Enum):
    BOX = auto()
    ROUNDED = auto()
    STADIUM = auto()
    CIRCLE = auto()
    DECISION = auto()
    HEXAGON = auto()
    SUBROUTINE = auto()
    DATABASE = auto()
    SLANTED = auto()
    TRAPEZOID = auto()
    DOCUMENT = auto()


class Stroke(Enum):
    SOLID = auto()
    DOTTED = auto()
    THICK = auto()
    INVISIBLE = auto()


class Node(NamedTuple):
    """`group` is the key of the innermost one that it stands in."""

    key: str
    text: str
    shape: Shape = Shape.BOX
    group: str = ""


class Group(NamedTuple):
    """A titled frame around nodes, which may stand in another `group`."""

    key: str
    text: str
    group: str = ""


class Edge(NamedTuple):
    """Between nodes or groups. `head` and `tail` are empty, or Mermaid's `>`, `o` or `x`."""

    start: str
    end: str
    text: str = ""
    stroke: Stroke = Stroke.SOLID
    head: str = ">"
    tail: str = ""


class Flowchart(NamedTuple):
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    direction: Direction = Direction.DOWN
    groups: tuple[Group, ...] = ()
    title: str = ""

    @property
    def text(self) -> str:
        texts = [each.text for kind in (self.groups, self.nodes, self.edges) for each in kind]
        return "\n".join(filter(None, [self.title, *texts]))

    @property
    def description(self) -> str:
        """For someone who cannot see it: each arrow, and each box that has none."""
        names = {each.key: " ".join(each.text.split()) for kind in (self.nodes, self.groups) for each in kind}
        edges = [edge for edge in self.edges if edge.stroke is not Stroke.INVISIBLE]
        steps = [
            f"{names[edge.start]} {'↔' if edge.tail else '→' if edge.head else '—'} {names[edge.end]}"
            + (edge.text and f" ({' '.join(edge.text.split())})")
            for edge in edges
        ]
        joined = {key for edge in edges for key in edge[:2]}
        alone = [names[node.key] for node in self.nodes if node.key not in joined]
        return "; ".join(filter(None, [self.title, *steps, *alone]))

    def around(self, key: str) -> list[str]:
        """The groups that a node or group stands in, from the outermost."""
        parents = {each.key: each.group for kind in (self.nodes, self.groups) for each in kind}
        found: list[str] = []
        while key := parents[key]:
            found.insert(0, key)
        return found

    def members(self, key: str) -> list[str]:
        """The nodes in a group, or the node itself."""
        if all(group.key != key for group in self.groups):
            return [key]
        return [node.key for node in self.nodes if key in self.around(node.key)]
