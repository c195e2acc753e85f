"""Admits a company's own docx or pptx as the design of a new document."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lxml import etree

from artifacts.documents.errors import DocumentError, InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.formats.ooxml.markup import require_transitional, select
from artifacts.documents.package.check import MisnamedError, open_as
from artifacts.documents.package.opening import damage_reported
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import FORMATS


@dataclass(frozen=True)
class Template:
    name: str
    package: Package

    @contextmanager
    def emptied(self) -> Iterator[Package]:
        """The package, for its format to take the old content out and read the design.

        Any part may be missing or malformed. Whatever the design does not use is then left out.
        """
        try:
            yield self.package
            self.package.prune()
            for part in ("", *self.package):
                self._drop_dead_links(part)
        except (LookupError, ValueError, ArithmeticError, etree.XMLSyntaxError) as error:
            raise InputError(f"The template {self.name} is damaged.", "unreadable") from error

    def _drop_dead_links(self, part: str) -> None:
        for key, link in list(self.package.relationships(part).items()):
            if not link.external and link.target not in self.package:
                if part and key in select(self.package.tree(part), "//@r:*"):
                    raise LookupError(link.target)
                self.package.unrelate(part, key)


def read_template(name: str, read: ReadFile, extension: str) -> Template:
    """A .dotx or .potx differs only in the type of its main part, and is relabelled."""
    stream, format = io.BytesIO(read(name)), FORMATS[extension]
    unfit = InputError(f"The template {name} is not a {extension} file without macros.", "unsupported_type")
    try:
        with damage_reported():
            package = open_as(stream, format, editable=True)
            given = package.content_type(package.main)
    except MisnamedError as error:
        raise unfit from error
    except DocumentError as error:
        raise DocumentError(error.problem, f"The template {name} cannot be used. {error}") from error
    if given not in (f"{format.mime}.main+xml", f"{format.mime.rpartition('.')[0]}.template.main+xml"):
        raise unfit
    require_transitional(package)
    package.set_content_type(package.main, f"{format.mime}.main+xml")
    return Template(name, package)
