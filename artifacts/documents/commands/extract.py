"""`duduclaw-office extract`: a document's text on standard output, with whatever its reader must know."""

import argparse
import json
from pathlib import Path

from artifacts.documents.commands.sources import named, positive, readable
from artifacts.documents.content.selection import MAX_CHARS
from artifacts.documents.formats.reading import Extraction, extract


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--format", choices=("md", "json"), default="md", type=str.lower)
    parser.add_argument("--pages", help="pages or slides, such as 1-3,7")
    parser.add_argument("--sheet", help="one sheet, by name or number; the only way to read a hidden one")
    parser.add_argument(
        "--max-chars", type=positive, default=MAX_CHARS, metavar="N", help="cut the text here"
    )


def run(arguments: argparse.Namespace) -> int:
    with named(arguments.file):
        extraction = extract(
            readable(arguments.file),
            max_chars=arguments.max_chars,
            pages=arguments.pages,
            sheet=arguments.sheet,
            calculate=True,
            office=arguments.office,
        )
    print(present(extraction, arguments.format))
    return 0


def present(extraction: Extraction, format: str) -> str:
    """Warnings go with the text, not to standard error: agents often read only standard output."""
    if format == "json":
        return json.dumps(extraction.as_json(), ensure_ascii=False)
    warnings = "\n".join(f"[warning: {warning}]" for warning in extraction.warnings)
    return "\n\n".join(filter(None, (extraction.markdown, warnings)))
