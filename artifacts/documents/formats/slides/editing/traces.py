"""What the rest of a file knows of its slides: links and zooms to them, their titles, and a picture of the first."""

from collections.abc import Container, Sequence

from artifacts.documents.formats.ooxml.alternates import ALTERNATE
from artifacts.documents.formats.ooxml.shape_text import body_text
from artifacts.documents.formats.slides.editing import animations
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.links import references
from artifacts.documents.formats.slides.layouts import TITLES, Slide, placeholder_type
from artifacts.documents.package.elements import Element, child, children, find, integer, local, remove

ZOOMS = ("{*}sldZmObj", "{*}sectionZmObj", "{*}summaryZmObj")


def forget(deck: Deck, slides: Sequence[Slide], ids: Container[str]) -> None:
    """Leaves these slides out. `ids` are theirs, and those of the sections that they opened."""
    package, parts = deck.package, {slide.part for slide in slides}
    if not parts:
        return
    own_notes = {notes for part in parts for notes in package.related(part, "notesSlide")}
    numbers = {slide.part: f"slide{number}" for number, slide in enumerate(deck.slides, 1)}
    for owner in [part for part in package if part.endswith(".xml") and part not in parts | own_notes]:
        keys = {
            key
            for key, one in package.relationships(owner).items()
            if one.target in parts and not one.external
        }
        has_zooms = "/slides/" in owner and b"ZmObj" in package.read(owner)
        if owner == package.main or not (keys or has_zooms):
            continue
        root = package.tree(owner)
        used = {key for _, _, key in references(root)}
        if drop_links(root, keys, ids):
            message = "A link to a deleted slide was removed."
            deck.report.warn("link_removed", message, numbers.get(owner, owner.rpartition("/")[2]))
        package.unrelate(owner, *keys, *(used - {key for _, _, key in references(root)}))
    main = package.main
    keys = {key for key, one in package.relationships(main).items() if one.target in parts}
    drop_links(package.tree(main), keys, ids)
    # PowerPoint's record of who changed which slide.
    package.unrelate(
        main, *keys, *(key for key, one in package.relationships(main).items() if one.kind == "changesInfo")
    )
    if deck.slides[0].part in parts:
        forget_thumbnail(deck)


def forget_thumbnail(deck: Deck) -> None:
    """It shows the first slide as it was. PowerPoint draws a new one when it saves."""
    deck.package.drop("", "thumbnail")


def drop_links(root: Element, keys: Container[str], ids: Container[str]) -> bool:
    """Takes out what names these relationships or slides. Returns whether a reader could have clicked on any."""
    shapes = {each.get("id", "") for each in root.iter("{*}cNvPr")}
    zooms = [each for each in root.iter(*ZOOMS) if each.get("sldId", each.get("sectionId")) in ids]
    for zoom in zooms:
        whole = next(zoom.iterancestors(ALTERNATE), zoom)
        remove(zoom if len(list(whole.iter(*ZOOMS))) > 1 else whole)
    links = [each for each, _, key in references(root) if key in keys]
    for link in links:
        is_zoom = any(list(each.iter(*ZOOMS)) for each in link.iterancestors(ALTERNATE))
        remove(next(link.iterancestors("{*}pic"), link) if is_zoom else link)
    animations.forget_shapes(root, shapes - {each.get("id") for each in root.iter("{*}cNvPr")})
    return bool(zooms) or any(local(link).startswith("hlink") for link in links)


def title_of(root: Element) -> str:
    titles = (each for each in root.iter("{*}sp") if placeholder_type(each) in TITLES)
    return next((" ".join(body_text(find(each, "txBody")).split()) for each in titles), "")


def describe(deck: Deck, slides: Sequence[Slide]) -> None:
    """Brings the file's statistics and its list of titles up to date."""
    package = deck.package
    for root in map(package.tree, package.related("", "extended-properties", "extendedProperties")):
        stored = integer(root.findtext("{*}Slides"), -1)
        # Parsing is quicker for a slide that is only looked at.
        pages = [each.root if "root" in vars(each) else package.parse(each.part) for each in slides]
        counts = {
            "Slides": len(slides),
            "Notes": sum(bool(package.related(slide.part, "notesSlide")) for slide in slides),
            "HiddenSlides": sum(each.get("show") in ("0", "false") for each in pages),
        }
        for name, value in counts.items():
            for each in children(root, name):
                each.text = str(value)
        _list_titles(root, stored, [title_of(each) or "PowerPoint Presentation" for each in pages])


def _list_titles(root: Element, stored: int, titles: list[str]) -> None:
    """The list has groups, such as fonts and themes, under headings in the author's language."""
    names, sizes = find(root, "TitlesOfParts", "vector"), root.findall("{*}HeadingPairs/*/*/{*}i4")
    if names is None:
        return
    lengths = [integer(each.text) for each in sizes]
    # The titles come last, or before the custom shows.
    group = next(
        (at for at in range(len(sizes) - 1, max(len(sizes) - 3, 0), -1) if lengths[at] == stored), None
    )
    if group is None or sum(lengths) != len(names) or not titles:
        remove(find(root, "TitlesOfParts"))
        remove(find(root, "HeadingPairs"))
        return
    first = sum(lengths[:group])
    del names[first : first + stored]
    for index, title in enumerate(titles, first):
        child(names, "lpstr", index).text = title
    sizes[group].text = str(len(titles))
    names.set("size", str(len(names)))
