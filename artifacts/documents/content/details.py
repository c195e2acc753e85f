"""What is known about a document besides its content: front matter, overridden by the caller's options."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.language import Language
from artifacts.documents.content.theme import Theme


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


class Company(NamedTuple):
    """Whose document it is. `lines` are its address and the like."""

    name: str = ""
    lines: tuple[str, ...] = ()
    logo: Picture | None = None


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
    header: str = ""
    # None leaves it to the writer.
    cover: bool | None = None
    company: Company = field(default_factory=Company)

    @property
    def byline(self) -> str:
        return "  ·  ".join(filter(None, (self.author, self.date)))
