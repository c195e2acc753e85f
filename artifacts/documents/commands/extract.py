"""`extract`: a document's text, with whatever its reader must know."""

from dataclasses import dataclass
from typing import Annotated, Any

from artifacts.documents.commands.arguments import Choice, Count, File, Flag, Text, TextOrNumber
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.commands.results import Result
from artifacts.documents.commands.text_options import Encoding
from artifacts.documents.content.selection import MAX_CHARS, some
from artifacts.documents.formats.reading import extract
from artifacts.documents.formats.registry import READ_EXTENSIONS
from artifacts.documents.formats.template_needs import template_needs

_MOST_NEEDS = 200


@dataclass(kw_only=True)
class Arguments:
    """With no option, all of the document."""

    file: Annotated[str, File(f"One of {', '.join(READ_EXTENSIONS)}")]
    format: Annotated[str, Choice("Markdown, or typed blocks with their addresses", "md", "json")] = "md"
    pages: Annotated[str | None, TextOrNumber("Pages or slides, such as 1-3,7")] = None
    sheet: Annotated[
        str | None, TextOrNumber("One sheet, by name or number; the only way to read a hidden one")
    ] = None
    at: Annotated[
        str | None,
        Text("Only this part, such as p12, slide3, section:Warranty or Budget!B2:D9", metavar="ADDRESS"),
    ] = None
    outline: Annotated[bool, Flag("Only the headings, slides or sheets, with their sizes")] = False
    addresses: Annotated[bool, Flag("Put before each block the address by which `edit` knows it")] = False
    changes: Annotated[
        bool, Flag("Show tracked changes as {++new++} and {--old--}, with address, author and date")
    ] = False
    max_chars: Annotated[int, Count("Cut the text here")] = MAX_CHARS
    start: Annotated[
        str | None, Text("Continue a text that was cut, from the place that it named", metavar="PLACE")
    ] = None
    encoding: Encoding = None


@dataclass
class Markdown(Result):
    """`text` ends with any warnings. If it is `truncated`, give `next` as `start` to read on."""

    text: str
    truncated: bool
    next: str | None

    def __str__(self) -> str:
        return self.text


@dataclass
class Blocks(Result):
    """The answer to `format: json`. A template's `needs` each have a name, a kind, `optional`, and any fields."""

    truncated: bool
    warnings: list[str]
    blocks: list[dict[str, Any]]
    next: str | None = None
    needs: list[dict[str, Any]] | None = None


def run(arguments: Arguments, call: Call) -> Markdown | Blocks:
    """Read a document's text, by OCR in scans and photos. A cut is stated at the end, with the place to go on."""
    source = call.take(arguments.file)
    with named(source):
        found = extract(
            source,
            source.name,
            office=call.office,
            max_chars=arguments.max_chars,
            pages=arguments.pages,
            sheet=arguments.sheet,
            calculate=True,
            at=arguments.at,
            start=arguments.start,
            outline=arguments.outline,
            addresses=arguments.addresses,
            changes=arguments.changes,
            encoding=arguments.encoding,
        )
        is_whole = (arguments.at, arguments.pages, arguments.start) == (None, None, None)
        needs = template_needs(source, found) if is_whole and not arguments.outline else []
    if arguments.format == "json":
        fields: dict[str, Any] = found.as_json()
        return Blocks(**fields, needs=[need.as_json() for need in needs] or None)
    # Warnings go with the text, not to standard error: agents often read only standard output.
    warnings = "\n".join(f"[warning: {warning}]" for warning in found.warnings)
    asked = f"[template, for `edit --data`: {some(needs, _MOST_NEEDS)}]" * bool(needs)
    return Markdown("\n\n".join(filter(None, (found.markdown, asked, warnings))), found.truncated, found.next)
