"""`create`: a finished document from a few lines of Markdown, CSV or JSON."""

import io
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from artifacts.documents.commands.arguments import (
    Format,
    Output,
    Source,
    SourceText,
)
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.create_settings import BRAND_FILES, Inputs, Options, Settings, SourceFormat
from artifacts.documents.commands.output import AcceptErrors, Written
from artifacts.documents.content.blocks import Break, Note, shown_text
from artifacts.documents.content.language import SAMPLE_CHARACTERS
from artifacts.documents.content.markdown.front_matter import split_front_matter
from artifacts.documents.content.markdown.text import read_json, storable
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Finding
from artifacts.documents.formats.text.decoding import decode
from artifacts.documents.office import Office
from artifacts.documents.package.signatures import TextForm, text_form
from artifacts.system.fence import MAX_FILE_SIZE, too_large
from artifacts.system.file_types import Family, format_of

OUTPUTS = ("docx", "xlsx", "pptx", "pdf")
MAX_SOURCE_MIB, MAX_CSV_MIB = 32, 200
MAX_MARKDOWN_CHARACTERS = 1_000_000

_BY_EXTENSION = {"md": "md", "markdown": "md", "csv": "csv", "tsv": "csv", "json": "json"}
_TABLE_RULE = re.compile(r"^[ |:-]*(\|[ :]*-|-[ :]*\|)[ |:-]*$|^<table\b|^\+-[-+]*\+$", re.MULTILINE)

# Models often put the whole source in a code fence.
_WRAPPED = re.compile(r"\A(\s*+)(`{3,})(?:markdown|md|csv|tsv|json|source)[ \t]*(\n.*\n)\2\s*\Z", re.DOTALL)


@dataclass(kw_only=True)
class Arguments(Options):
    source: Annotated[Source, SourceText("The document as text: Markdown, or for an xlsx also CSV or JSON")]
    out: Annotated[str, Output("The file to write: a .docx, .xlsx, .pptx or .pdf")]
    accept_errors: AcceptErrors = False
    format: Format = "text"


def run(arguments: Arguments, call: Call) -> Written:
    """Make a docx, xlsx, pptx or pdf from Markdown, CSV or JSON."""
    source, target = arguments.source, call.draft(arguments.out)
    format = format_of(source.name)
    if format.family is not Family.OTHER and format.extension not in _BY_EXTENSION:
        raise InputError(
            f"{source.name}: a source is Markdown, CSV or JSON; use `convert` or `edit` on a document."
        )
    content = source.content if isinstance(source.content, bytes) else b""
    if format.is_office and text_form(io.BytesIO(content), format) is not TextForm.SEPARATED:
        raise InputError(f"{source.name}: it is not the separated text that its name claims; `convert` it.")

    def read(name: str) -> bytes:
        if len(content := call.read(name)) > MAX_FILE_SIZE:
            raise InputError(f"{name}: {too_large()}", "too_large")
        return content

    found = (call.own_file(name, [source.name, arguments.out]) for name in BRAND_FILES)
    inputs = Inputs(read, os.path.dirname(source.name), next(filter(None, found), ""))
    options = replace(arguments, source_format=arguments.source_format or _BY_EXTENSION.get(format.extension))
    findings = create(source.content, target, inputs, call.office, options)
    return Written.kept(call, target, findings, arguments.accept_errors)


def create(
    source: str | bytes, target: Path, read: ReadFile | Inputs, office: Office, options: Options | None = None
) -> list[Finding]:
    """Write `target` in the format of its extension. Raises one of `errors.EXPECTED`."""
    options, inputs = options or Options(), read if isinstance(read, Inputs) else Inputs(read)
    output = format_of(target).extension
    if output not in OUTPUTS:
        raise InputError(
            f"{target.name}: the name must end in .docx, .xlsx, .pptx or .pdf.", "unsupported_type"
        )
    findings: list[Finding] = []
    _require_within(source, may_be_csv=output == "xlsx" and options.source_format in (None, "csv"))
    text = _text_of(source, options.encoding, findings)
    source_format = _format_of(text, output, options.source_format)
    _require_within(source, may_be_csv=source_format is SourceFormat.CSV)
    if output == "xlsx" and options.template:
        raise InputError("A template is for docx, pptx and pdf; fill in a workbook with `edit`.")
    if source_format is SourceFormat.MARKDOWN:
        _from_markdown(text, target, inputs, office, options, findings)
    elif source_format is SourceFormat.CSV:
        from artifacts.documents.formats.sheets.writing import from_csv

        details = Settings({}, options, inputs, findings).details(text[:SAMPLE_CHARACTERS], "xlsx")
        from_csv(text, target.stem, target, details, findings)
    else:
        _from_spec(text, target, inputs, office, options, findings)
    return list(dict.fromkeys(findings))


def _from_spec(
    text: str, target: Path, inputs: Inputs, office: Office, options: Options, findings: list[Finding]
) -> None:
    from artifacts.documents.formats.sheets.writing import Spec, from_spec, read_spec

    spec = Spec(read_json(text, "The source"))
    details = Settings(spec.settings, options, inputs, findings).details(spec.sample, "xlsx")
    drafts = read_spec(spec, details, findings)
    if not spec.additions:
        return from_spec(drafts, target, details, office, findings)
    from artifacts.documents.operations.spec_workbook import create_workbook

    return create_workbook(drafts, spec.additions, target, details, inputs.beside, office, findings)


def _require_within(source: str | bytes, *, may_be_csv: bool) -> None:
    if len(source) > (most := MAX_CSV_MIB if may_be_csv else MAX_SOURCE_MIB) * 1024 * 1024:
        raise InputError(f"The source is larger than the limit of {most} MiB.", "too_large")


def _text_of(source: str | bytes, encoding: str | None, findings: list[Finding]) -> str:
    if isinstance(source, bytes):
        decoded = decode(source, encoding)
        source = decoded.text
        findings += (Finding("guessed_encoding", doubt) for doubt in decoded.doubts)
    if "\0" in source:
        raise InputError("The source holds binary data, not Markdown, CSV or JSON.")
    text = storable(source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    text = _WRAPPED.sub(r"\1\3", text)
    if not text or text.isspace():
        raise InputError("The source is empty.")
    return text


def _format_of(text: str, output: str, asked: str | None) -> SourceFormat:
    if asked:
        found = SourceFormat(asked)
    elif re.match(r'\s*(\[\s*)?(\{\s*["}]|\[\s*["\d]\S*[^\n(]*\]\s*[,\]])', text[:1000]):
        found = SourceFormat.JSON
    elif output == "xlsx" and not _TABLE_RULE.search(text) and not re.match(r"\s*(#+ |---\n)", text):
        found = SourceFormat.CSV
    else:
        found = SourceFormat.MARKDOWN
    if found is not SourceFormat.MARKDOWN and output != "xlsx":
        raise InputError(
            f"{found.name} makes only an xlsx: write Markdown for a {output}.", "unsupported_type"
        )
    return found


def _from_markdown(
    text: str, target: Path, inputs: Inputs, office: Office, options: Options, findings: list[Finding]
) -> None:
    # Each writer's library takes a tenth of a second to import, so only the one that is needed is.
    from artifacts.documents.content.markdown.reader import read_markdown
    from artifacts.documents.content.numbering import numbered

    if len(text) > MAX_MARKDOWN_CHARACTERS:
        limit = f"{MAX_MARKDOWN_CHARACTERS:,} characters"
        raise InputError(f"The Markdown is longer than {limit}: split it, or give data as CSV.", "too_large")
    given, text = split_front_matter(text, findings)
    settings, output = Settings(given, options, inputs, findings), format_of(target).extension
    family = "docx" if output == "pdf" else output
    blocks = read_markdown(text, inputs.beside, findings)
    details = settings.details(shown_text(blocks), family)
    if not details.title and all(isinstance(block, Note | Break) for block in blocks):
        raise InputError("The source holds nothing that would show on a page.")
    counts = settings.is_on("numbered")
    blocks = numbered(blocks, text, details, findings, family, numbers_headings=counts)
    if output == "xlsx":
        from artifacts.documents.formats.sheets import writing as sheets

        return sheets.from_blocks(blocks, target, details, findings)
    from artifacts.documents.formats.ooxml.template import read_template

    name = settings.template(family)
    template = read_template(name, inputs.read, family) if name else None
    if output == "pptx":
        from artifacts.documents.formats.slides.writing import write_deck as write
    elif output == "docx":
        from artifacts.documents.formats.word.writing import write_docx as write
    else:
        from artifacts.documents.content.status_marks import with_printable_marks
        from artifacts.documents.formats.word.writing import write_pdf as write

        blocks = with_printable_marks(blocks)
    return write(blocks, target, details, template, office, findings)
