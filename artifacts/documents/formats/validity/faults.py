"""Holds a package, or some of its parts, against all the rules."""

from collections.abc import Iterator
from importlib import import_module

from artifacts.documents.findings import Finding
from artifacts.documents.formats.validity import charts
from artifacts.documents.formats.validity.scope import Scope
from artifacts.documents.package import check
from artifacts.system.file_types import Family, Format

_RULES = {Family.DOCUMENT: "word", Family.SHEET: "workbook", Family.SLIDES: "slides"}


def faults_in(scope: Scope, format: Format) -> list[Finding]:
    """Of a file that is known to be a package of this format."""
    broken = list(check.broken_parts(scope.package, scope.opened, scope.remember))
    is_unreadable = any(check.MALFORMED in finding.message for finding in broken)
    return broken if is_unreadable else [*broken, *faults_in_parts(scope, format)]


def faults_in_parts(scope: Scope, format: Format) -> Iterator[Finding]:
    """Of a package whose XML is well-formed."""
    yield from import_module(f"{__package__}.{_RULES[format.family]}").faults(scope)
    for part, root in scope.trees("chart"):
        yield from charts.faults(root, part)
