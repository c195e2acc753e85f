"""What `create` knows of a document besides its content. Its options win over front matter, and that over the brand."""

import os
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from artifacts.documents.commands.arguments import Choice, File, Flag, Text
from artifacts.documents.commands.text_options import DecimalMark, Encoding
from artifacts.documents.content.details import Company, Details, Paper
from artifacts.documents.content.language import language_of
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.theme import Manner, theme_named
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Finding
from artifacts.documents.formats.text.decoding import decode

if TYPE_CHECKING:
    from artifacts.documents.content.brand import Brand

BRAND_FILES = ("brand.yaml", "brand.yml")
NONE = "none"


class SourceFormat(StrEnum):
    MARKDOWN = "md"
    CSV = "csv"
    JSON = "json"


@dataclass(kw_only=True)
class Options:
    source_format: Annotated[
        str | None, Choice("Default: by the source's name or content", *map(str, SourceFormat), flag="--from")
    ] = None
    lang: Annotated[
        str | None, Text("zh-TW, zh-CN, ja, ko, en or another tag; default: found in the text", metavar="TAG")
    ] = None
    template: Annotated[str | None, File("A docx, dotx, pptx or potx whose design is used")] = None
    brand: Annotated[
        str | None,
        File(
            "A YAML file with company, lines, logo, theme, colors (primary, secondary), fonts (text, heading, "
            "east_asian) and templates (docx, pptx); or none. Default: the agent's brand.yaml"
        ),
    ] = None
    theme: Annotated[str | None, Choice("Default: the brand's, or modern", *map(str, Manner))] = None
    toc: Annotated[bool, Flag("Add a table of contents, or an agenda slide")] = False
    title: Annotated[str | None, Text("Default: the front matter's title, or the opening heading")] = None
    decimal: DecimalMark = None
    encoding: Encoding = None


@dataclass(frozen=True)
class Inputs:
    """How `create` reads files. What a source names lies in its `folder`; what the caller names does not."""

    read: ReadFile
    folder: str = ""
    usual_brand: str = ""

    def beside(self, name: str) -> bytes:
        return self.read(os.path.join(self.folder, name))

    def chosen(self, by_caller: str | None, by_source: str | None, usual: str) -> str:
        """The name of a file to read, or an empty one."""
        if (by_caller or by_source or "").lower() == NONE:
            return ""
        return by_caller or (by_source and os.path.join(self.folder, by_source)) or usual


class Settings:
    """`given` is the front matter, or what a spec says of its workbook."""

    def __init__(
        self, given: dict[str, str], options: Options, inputs: Inputs, findings: list[Finding]
    ) -> None:
        self._given, self._options, self._inputs = given, options, inputs
        self._theme = options.theme or given.get("theme", "")
        if self._theme.lower() not in ("", *Manner):
            message = f"There is no theme {self._theme[:40]!r}; the themes are {', '.join(Manner)}."
            findings.append(Finding("unknown_setting", message))
            self._theme = ""
        self._brand: Brand | None = None
        if not (named := given.get("brand", "")).lower().endswith((".yaml", ".yml", NONE)) and named:
            findings.append(
                Finding("unknown_setting", "Front matter brand must name a .yaml file, or be none.")
            )
            named = ""
        if name := inputs.chosen(options.brand, named, inputs.usual_brand):
            from artifacts.documents.content.brand import read_brand

            decoded = decode(inputs.read(name), None)
            findings += (
                Finding("guessed_encoding", doubt, os.path.basename(name)) for doubt in decoded.doubts
            )
            self._brand = read_brand(decoded.text, name, self._theme, inputs.read, findings)

    def template(self, family: str) -> str:
        if family == "xlsx":
            return ""
        usual = self._brand.templates.get(family, "") if self._brand else ""
        return self._inputs.chosen(self._options.template, self._given.get("template"), usual)

    def is_on(self, key: str) -> bool:
        return self._choice(key, "false", "no", "true", "yes") in ("true", "yes")

    def _choice(self, key: str, *choices: str) -> str:
        value = self._given.get(key, "").lower() or choices[0]
        if value not in choices:
            raise InputError(f"Front matter {key} is {value!r}, but must be one of {', '.join(choices)}.")
        return value

    def details(self, text: str, family: str) -> Details:
        """A template has a letterhead and a footer of its own."""
        options, brand = self._options, None if self.template(family) else self._brand
        words = {key: self._given.get(key, "") for key in ("subtitle", "author", "date", "header", "footer")}
        title = storable(options.title or self._given.get("title", ""))
        language = language_of(
            "\n".join((title, *words.values(), text)), options.lang or self._given.get("lang")
        )
        company = brand.company if brand else Company()
        if not language.font and family != "xlsx":
            # The firm's name may need an East Asian font, but does not decide the document's language.
            language = replace(language, font=language_of("\n".join((company.name, *company.lines))).font)
        return Details(
            language,
            title,
            words["subtitle"],
            words["author"],
            words["date"],
            words["footer"] or (brand.footer if brand else ""),
            toc=options.toc or self.is_on("toc"),
            paper=Paper(self._choice("paper", *Paper)),
            landscape=self._choice("orientation", "portrait", "landscape") == "landscape",
            decimal=options.decimal or "",
            theme=self._brand.theme if self._brand else theme_named(self._theme),
            header=words["header"],
            cover=self.is_on("cover") if self._given.get("cover") else None,
            company=company,
        )
