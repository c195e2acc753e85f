"""The MCP tools. Their docstrings and descriptions are what a model reads.

No parser is given a path under the root, where anything can be swapped for a link at any moment. Each call
copies its files through the fence into a private folder, works there, and copies the result back.
"""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Annotated, Literal

from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from artifacts.documents.commands import check, convert, create, edit, extract, render
from artifacts.documents.commands.output import marker, refuse_overwrite
from artifacts.documents.commands.sources import named
from artifacts.documents.errors import EXPECTED, InputError, one_line
from artifacts.documents.formats import reading
from artifacts.documents.operations.changes import Changes, as_typed
from artifacts.system.fence import Fence
from artifacts.system.fenced_output import locate_output, place
from artifacts.system.refusal import Refusal
from artifacts.system.workspace_fence import WorkspaceFence, fence_around
from delivery.skills.own_office import OwnOffice

# A model's context holds far less than a shell's pipe.
DEFAULT_MAX_CHARS = 100_000
MAX_PAGE_IMAGES = 4
INSTRUCTIONS = (
    "Makes, reads and changes Word, Excel, PowerPoint and PDF files in the working directory. A tool that "
    "writes a file ends with a 📎DELIVER: line. End your reply with that line, unchanged, or the user will "
    "not get the file."
)

Source = Annotated[str, Field(description="A file in the working directory, by relative or absolute path")]
Target = Annotated[
    str, Field(description="The file to write, such as report.docx; its extension is its format")
]
Pages = Annotated[str | int | None, Field(description="Pages or slides, such as 1-3,7")]
Sheet = Annotated[str | int | None, Field(description="One sheet, by name or number")]
Values = dict[str, str | int | float | bool | None] | None


def _text(value: str | int | None) -> str | None:
    return None if value is None else str(value)


@dataclass(frozen=True)
class Reach:
    """In a chat's workspace the agent's own files can be read too, and no other chat's."""

    root: Path
    readable: Fence
    writable: Fence

    def source(self, name: str) -> Path:
        return self.readable.meant_by(name) if isinstance(self.readable, WorkspaceFence) else self.root / name

    def output(self, name: str) -> tuple[Path, tuple[str, ...]]:
        return locate_output(self.root / name, self.readable, self.writable)


class _Call:
    """The private folder of one call, and the ways into and out of it."""

    def __init__(self, reach: Reach, folder: str, office: OwnOffice) -> None:
        self.office = office
        self._reach = reach
        self._folder = folder
        self._sources: list[Path] = []

    @contextmanager
    def _naming(self, name: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise InputError(f"{name}: {refusal}") from refusal

    def _private(self, name: str) -> Path:
        return Path(mkdtemp(dir=self._folder), Path(name).name)

    def take(self, name: str) -> Path:
        with self._naming(name), self._reach.readable.open(self._reach.source(name)) as file:
            copy = self._private(name)
            with copy.open("wb") as stream:
                shutil.copyfileobj(file.stream, stream)
        self._sources.append(file.path)
        return copy

    def read(self, name: str) -> bytes:
        return self.take(name).read_bytes()

    def target(self, name: str) -> Path:
        """Where to build the file. A place outside the fence is refused before any work is done."""
        with self._naming(name):
            self._reach.output(name)
        return self._private(name)

    def deliver(self, built: Path, name: str, remarks: Iterable[object]) -> str:
        with self._naming(name), built.open("rb") as stream:
            refuse_overwrite(self._reach.root / name, self._sources)
            path = place(stream, *self._reach.output(name))
        return "\n".join([*map(str, remarks), marker(path)])


class Tools:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach

    @contextmanager
    def _call(self) -> Iterator[_Call]:
        with TemporaryDirectory(prefix="duduclaw-mcp-") as folder, OwnOffice() as office:
            try:
                yield _Call(self._reach, folder, office)
            except EXPECTED as error:
                # The model knows its files by name, and has never heard of their copies.
                raise ToolError(re.sub(rf"{re.escape(folder)}/\w+/", "", one_line(error))) from error

    def read_skill(self, name: Literal["docx", "xlsx", "pptx", "pdf"]) -> str:
        """How to write a good source for `create`, with examples. Its shell commands are these tools."""
        return (Path(__file__).parent / name / "SKILL.md").read_text(encoding="utf-8")

    def create(
        self,
        source: Annotated[str, Field(description="The text itself: Markdown, or for xlsx also CSV or JSON")],
        out: Target,
        lang: Annotated[
            str | None, Field(description="zh-TW, zh-CN, ja, ko or en; default: from the text")
        ] = None,
        template: Annotated[str | None, Field(description="A docx or pptx whose design is used")] = None,
        toc: Annotated[bool, Field(description="Add a table of contents")] = False,
        title: Annotated[str | None, Field(description="Default: the opening heading")] = None,
        decimal: Annotated[
            Literal[".", ","] | None,
            Field(description="The decimal mark, where cells such as 1.234 do not show it"),
        ] = None,
    ) -> str:
        """Make a docx, xlsx, pptx or pdf. Call `read_skill` first for slides, charts and formulas."""
        with self._call() as call:
            built = call.target(out)
            options = create.Options(lang=lang, template=template, toc=toc, title=title, decimal=decimal)
            return call.deliver(built, out, create.create(source, built, call.read, call.office, options))

    def extract(
        self,
        file: Source,
        format: Literal["md", "json"] = "md",
        pages: Pages = None,
        sheet: Sheet = None,
        max_chars: Annotated[int, Field(gt=0)] = DEFAULT_MAX_CHARS,
    ) -> str:
        """Read a docx, xlsx, pptx, pdf, csv, doc, xls, ppt, odt, ods or odp. A cut is stated at the end."""
        with self._call() as call, named(Path(file)):
            text = reading.extract(
                call.take(file),
                max_chars=max_chars,
                pages=_text(pages),
                sheet=_text(sheet),
                calculate=True,
                office=call.office,
            )
            return extract.present(text, format)

    def edit(
        self,
        file: Source,
        out: Target,
        replace: Annotated[dict[str, str] | None, Field(description="Old texts and their new texts")] = None,
        fill: Annotated[
            Values, Field(description="Values for {{placeholders}}, or a PDF's form fields")
        ] = None,
        cells: Annotated[
            Values, Field(description='Such as {"Budget!B2": 980, "Budget!B4": "=B2+B3"}')
        ] = None,
        recalculate: Annotated[bool, Field(description="Store a value for every formula")] = False,
        merge: Annotated[list[str] | None, Field(description="PDFs to append")] = None,
        pages: Annotated[
            str | int | None, Field(description="The pages of a PDF to keep, such as 1-3,7")
        ] = None,
    ) -> str:
        """Write a changed copy of a docx, xlsx, pptx or pdf, keeping everything else in it."""
        with self._call() as call:
            built = call.target(out)
            others = tuple(map(call.take, merge or ()))
            changes = Changes(
                replace or {}, as_typed(fill or {}), as_typed(cells or {}), recalculate, others, _text(pages)
            )
            report = edit.edit(call.take(file), built, changes, call.office)
            return call.deliver(built, out, [*report.done, *report.findings])

    def convert(self, file: Source, out: Target, sheet: Sheet = None) -> str:
        """Save a document in another format, such as a docx as a pdf, or one sheet as a csv."""
        with self._call() as call:
            built = call.target(out)
            return call.deliver(
                built, out, convert.convert(call.take(file), built, call.office, _text(sheet))
            )

    def render(self, file: Source, pages: Pages = None) -> list[str | Image]:
        """Look at a document: up to four pages come as an image each, more as one contact sheet."""
        with self._call() as call:
            rendering = render.render(call.take(file), call.office, _text(pages))
        few = len(rendering.pages) <= MAX_PAGE_IMAGES
        images = rendering.pages.values() if few else [rendering.contact_sheet]
        return [rendering.summary, *(Image(data=image, format="png") for image in images)]

    def check(self, file: Source) -> str:
        """Find what to mend before sending: formula errors, overflowing slides, leftovers, missing glyphs."""
        with self._call() as call, named(Path(file)):
            return check.present(check.check(call.take(file), call.office))


def server(root: Path, read: Sequence[Path] = (), write: Sequence[Path] = ()) -> MCPServer:
    root = Path(os.path.abspath(root))
    read, write = ([Path(os.path.abspath(path)) for path in paths] for paths in (read, write))
    tools = Tools(Reach(root, fence_around(root, *read, *write), Fence(root, *write)))
    result = MCPServer("duduclaw-office", instructions=INSTRUCTIONS, log_level="WARNING")
    writers = (tools.create, tools.edit, tools.convert)
    for tool in (tools.read_skill, *writers, tools.extract, tools.render, tools.check):
        hints = ToolAnnotations(read_only_hint=tool not in writers, open_world_hint=False)
        result.add_tool(tool, annotations=hints, structured_output=False)
    return result
