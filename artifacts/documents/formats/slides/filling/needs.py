"""Whether a deck needs more of a fill than new words. Most do not, and are spared the rest of this folder."""

from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.formats.ooxml.filled_shapes import has_tagged_links, tags_in
from artifacts.documents.formats.slides.layouts import slide_parts
from artifacts.documents.package.parts import Package

# Where a tag can stand for a picture, or for a chart's data.
_BESIDE_TEXT = (
    "//*[local-name()='cNvPr'][contains(@descr, '{{') or contains(@name, '{{')]"
    " | //*[local-name()='v'][contains(., '{{')]"
    " | //*[*/*/*[local-name()='ph'][@type='pic']][contains(., '{{')]"
)


def needs_expanding(package: Package, filling: Filling) -> bool:
    slides = slide_parts(package)
    parts = {
        *slides,
        *(part for own in slides for part in package.related(own, "notesSlide", "chart", "slideLayout")),
    }
    roots = list(map(package.tree, parts))
    return (
        filling.may_expand("".join(map(tags_in, roots)))
        or any(root.xpath(_BESIDE_TEXT) for root in roots)
        or any(has_tagged_links(package, part) for part in slides)
    )
