"""Finds the text that is set as program code, where `**` and `{{x}}` are meant to show."""

import re
from typing import BinaryIO

from artifacts.documents.findings import Survey
from artifacts.documents.package.elements import attribute, children, find
from artifacts.documents.package.parts import Package

CODE_FONT = re.compile("mono|courier|consolas|menlo|code|verbatim|preformatted", re.IGNORECASE)


def survey(stream: BinaryIO) -> Survey:
    return Survey([], code_in(Package(stream)))


def code_in(package: Package) -> str:
    slides = package.related(package.main, "slide")
    pieces: list[str] = []
    for part in (package.main, *slides, *package.related(package.main, "sharedStrings")):
        for run in package.xml(part).iter("{*}r"):
            properties = find(run, "rPr")
            looks = (
                attribute(find(run.getparent(), "pPr", "pStyle")),
                attribute(find(properties, "rStyle")),
                attribute(find(properties, "rFonts"), "ascii"),
                attribute(find(properties, "latin"), "typeface"),
                attribute(find(properties, "rFont")),
            )
            if CODE_FONT.search(" ".join(looks)):
                pieces += (node.text or "" for node in children(run, "t"))
    return "".join(pieces)
