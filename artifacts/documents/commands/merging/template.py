"""The template of a merge, which is read and checked once and filled for each row."""

import io
import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from artifacts.documents.commands.call import Call
from artifacts.documents.commands.draft_faults import package_errors, slide_faults
from artifacts.documents.commands.merging.pdf_steps import for_row
from artifacts.documents.commands.merging.request import Request
from artifacts.documents.content.templates.needs import Need, needs
from artifacts.documents.content.templates.scope import key
from artifacts.documents.content.templates.tags import has_tags, tags
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding, Report
from artifacts.documents.formats.registry import open_source
from artifacts.documents.formats.source import Source
from artifacts.documents.formats.word.slimming import slim_styles
from artifacts.documents.operations.editing import edit
from artifacts.documents.operations.registry import of_stage
from artifacts.documents.package.parts import Package
from artifacts.documents.package.reused import ReusedPackage, StandInChangedError
from artifacts.system.file_types import Container, Family, format_of

_TEXT = re.compile(rb">[^<]+<")


class Template:
    def __init__(self, path: Path, request: Request, call: Call) -> None:
        self.path, self.format, self._request, self._call = path, format_of(path), request, call
        if self.format.container not in (Container.OOXML, Container.PDF):
            message = f"{path.name}: a template is a docx, xlsx, pptx or PDF form; `convert` it first."
            raise InputError(message, "unsupported_type")
        self.data = path.read_bytes()
        self._backend, self._source = open_source(
            io.BytesIO(self.data), self.format, call.office, editable=True
        )
        # An operation may choose among the styles that no table has yet.
        is_slimmed = self.format.family is Family.DOCUMENT and not request.has_operations
        self._stand_ins = slim_styles(self._source.package) if is_slimmed else {}
        self._inflated: dict[str, bytes] = {}
        self._read = cache(call.read)
        self._checked: dict[int, list[Finding]] = {}
        self.needs = needs(self._texts) or [Need(name, "value") for name in self.form_fields]

    def _opened(self) -> Source:
        package = None
        if self._source.opened:
            package = ReusedPackage(self.data, self._stand_ins, self._inflated)
            package.well_formed = self._source.package.well_formed
        return self._source._replace(stream=io.BytesIO(self.data), opened=package)

    @cached_property
    def form_fields(self) -> list[str]:
        if self.format.family is not Family.PDF:
            return []
        from artifacts.documents.formats.pdf.field_tree import fields_of
        from artifacts.documents.formats.pdf.objects import reader_of

        return list(fields_of(reader_of(io.BytesIO(self.data))))

    @cached_property
    def _texts(self) -> list[str]:
        if self.format.family is Family.PDF:
            return []
        if self.format.family is Family.DOCUMENT:
            from artifacts.documents.formats.word.editing.filling.blanks import template_texts

            return template_texts(self._opened().package)
        editor = self._backend.editor_class(self._opened(), Report())
        return [passage.map.text for passage in editor.passages(None, has_tags)]

    @cached_property
    def _keys(self) -> set[str]:
        typed = (tag.source.partition("|")[0] for text in self._texts for tag in tags(text))
        return set(map(key, (*typed, *_names(self.needs))))

    def names(self, column: str) -> bool:
        return key(column) in self._keys

    def fill(
        self, values: Mapping[str, object], target: Path, row_values: Mapping[str, object] | None = None
    ) -> Report:
        request, source = self._request, self._opened()
        operations = for_row(request.operations(values), row_values or values)
        try:
            report = edit(
                self.path,
                target,
                operations if self.format.family is Family.PDF else of_stage(operations, printed=False),
                self._read,
                self._call.office,
                track=request.track,
                author=request.author,
                opened=source,
            )
        except StandInChangedError:
            self._stand_ins = {}
            return self.fill(values, target, row_values)
        if source.opened:
            report.findings += self._faults(source.opened, target)
        return report

    def _faults(self, package: Package, draft: Path) -> list[Finding]:
        """Words cannot damage a docx, so of the letters that differ in nothing else only the first is checked."""
        if self.format.family is not Family.DOCUMENT:
            return [*package_errors(draft, self.path, self._call.inputs()), *slide_faults(draft, self.path)]
        assert isinstance(package, ReusedPackage)
        shape = hash(tuple(_TEXT.sub(b"><", content) for content in package.written))
        if shape not in self._checked:
            self._checked[shape] = package_errors(draft, self.path, self._call.inputs())
        return self._checked[shape]

    def slimmed(self, filled: bytes) -> bytes:
        """For LibreOffice, which would take longer over the unused styles than over the letter."""
        if not self._stand_ins:
            return filled
        package = ReusedPackage(filled, {}, {})
        for part, content in self._stand_ins.items():
            package.put(part, content)
        package.drop(package.main, "stylesWithEffects")
        package.save(copy := io.BytesIO())
        return copy.getvalue()


def _names(found: list[Need], above: str = "") -> Iterator[str]:
    for need in found:
        yield from (need.name, above + need.name)
        yield from _names(list(need.fields.values()), f"{above}{need.name}.")
