"""What is known about a document besides its content: front matter, overridden by the caller's options."""

from dataclasses import dataclass, field
from enum import StrEnum

from artifacts.documents.content.language import Language
from artifacts.documents.content.theme import Theme


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


@dataclass(frozen=True)
class Details:
    language: Language
    title: str = ""
    subtitle: str = ""
    author: str = ""
    date: str = ""
    footer: str = ""
    toc: bool = False
    paper: Paper = Paper.A4
    landscape: bool = False
    decimal: str = ""
    theme: Theme = field(default_factory=Theme)

    @property
    def byline(self) -> str:
        return "  ·  ".join(filter(None, (self.author, self.date)))
