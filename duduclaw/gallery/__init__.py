"""Builds the documents of three fictional firms with the commands that an agent would use, and checks each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from artifacts.documents.commands.arguments import Source
from artifacts.documents.commands.registry import Command
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.office import Office
from delivery.skills.local_files import LocalFiles
from delivery.skills.own_office import OwnOffice

SOURCES = Path(__file__).parent
LANGUAGES = ("en", "zh-TW", "ja")
# Each is made from the Markdown of its name, or else from the JSON. One that has both is a template and its values.
DOCUMENTS = (
    "quotation.docx",
    "invoice.docx",
    "contract.docx",
    "minutes.docx",
    "report.docx",
    "budget.xlsx",
    "board-review.pptx",
    "pitch.pptx",
)


@dataclass(frozen=True)
class Built:
    """`findings` are all that any command said of it. `pages` are images, if they were asked for."""

    path: Path
    findings: list[Finding]
    pages: list[Path]


def build(
    out: Path,
    languages: Sequence[str] = LANGUAGES,
    documents: Sequence[str] = DOCUMENTS,
    theme: str | None = None,
    *,
    draw: bool = False,
) -> Iterator[Built]:
    """Into a folder for each language. `theme` is used instead of each firm's own."""
    with OwnOffice() as office:
        for language in languages:
            for name in documents:
                path = out / language / name
                try:
                    yield _built(SOURCES / language / name, path, theme, office, draw)
                except InputError as error:
                    yield Built(path, [Finding(str(error.code), str(error))], [])


def _built(source: Path, path: Path, theme: str | None, office: Office, draw: bool) -> Built:
    findings: list[Finding] = []

    def run(command: str, **values: object) -> Any:
        result: Any = Command(command).run(values, LocalFiles(), office)
        findings.extend(result.findings)
        return result

    text, *data = (each for kind in (".md", ".json") if (each := source.with_suffix(kind)).exists())
    with TemporaryDirectory(prefix="duduclaw-gallery-") as folder:
        made = Path(folder, path.name) if data else path
        given, brand = Source(text.read_bytes(), str(text)), str(source.with_name("brand.yaml"))
        run("create", source=given, out=str(made), brand=brand, theme=theme, accept_errors=True)
        if data:
            run("edit", file=str(made), out=str(path), data=data[0].read_text("utf-8"), accept_errors=True)
    run("check", file=str(path))
    images = run("render", file=str(path), out=str(path.with_name("pages") / path.stem)).paths if draw else []
    return Built(path, list(dict.fromkeys(findings)), [Path(each) for each in images[1:]])
