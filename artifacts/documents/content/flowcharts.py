"""Boxes and the arrows between them."""

from typing import NamedTuple


class Node(NamedTuple):
    key: str
    text: str


class Edge(NamedTuple):
    start: str
    end: str
    text: str = ""


class Flowchart(NamedTuple):
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]

    @property
    def text(self) -> str:
        return "\n".join(
            filter(None, [node.text for node in self.nodes] + [edge.text for edge in self.edges])
        )
