"""`duduclaw-office create`."""

import argparse
import sys
from pathlib import Path

from artifacts.documents.commands.create import MAX_SOURCE_MIB, Options, SourceFormat, create
from artifacts.documents.commands.output import announce, refuse_overwrite
from artifacts.documents.errors import InputError
from artifacts.documents.files import local_files
from artifacts.system.file_types import Family, format_of

_BY_EXTENSION = {"md": "md", "markdown": "md", "csv": "csv", "tsv": "csv", "json": "json"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a Markdown, CSV or JSON file, or - for standard input")
    add("--out", "-o", metavar="FILE", type=Path, required=True, help="a .docx, .xlsx, .pptx or .pdf")
    add(
        "--from",
        dest="source_format",
        choices=list(map(str, SourceFormat)),
        help="default: by name or content",
    )
    add("--lang", help="zh-TW, zh-CN, ja, ko, en or another tag; default: found in the text")
    add("--template", metavar="FILE", type=Path, help="a docx, dotx, pptx or potx whose design is used")
    add("--toc", action="store_true", help="add a table of contents, or an agenda slide")
    add("--title", help="default: the front matter's title, or the opening heading")
    add(
        "--decimal",
        choices=[".", ","],
        metavar="MARK",
        help=". or , where cells such as 1.234 do not show it",
    )


def run(arguments: argparse.Namespace) -> int:
    source, target = Path(arguments.source), arguments.out
    format = format_of(source)
    refuse_overwrite(target, [source])
    if format.family is not Family.OTHER and format.extension not in _BY_EXTENSION:
        raise InputError(
            f"{source}: a source is Markdown, CSV or JSON; use `convert` or `edit` on a document."
        )
    with sys.stdin.buffer if arguments.source == "-" else source.open("rb") as stream:
        data = stream.read(MAX_SOURCE_MIB * 1024 * 1024 + 1)
    read_local = local_files(source.parent)

    def read(name: str) -> bytes:
        refuse_overwrite(target, [source.parent / name])
        return read_local(name)

    options = Options(
        source_format=arguments.source_format or _BY_EXTENSION.get(format.extension),
        lang=arguments.lang,
        template=arguments.template and str(arguments.template.absolute()),
        toc=arguments.toc,
        title=arguments.title,
        decimal=arguments.decimal,
    )
    announce(target, create(data, target, read, arguments.office, options))
    return 0
