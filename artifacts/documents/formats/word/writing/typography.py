"""The type of a Word document in each manner: the sizes, spaces, colours and rules of its paragraph styles."""

from typing import NamedTuple

from artifacts.documents.content.colours import contrast, mixed, readable
from artifacts.documents.content.details import Details
from artifacts.documents.content.theme import Manner, Theme
from artifacts.documents.formats.word.writing.properties import border, fill_xml, indent, tab_stop

INDENT = 21
# How much wider than Calibri. A font that we do not know may be as wide as Verdana.
_WIDTHS = {"Calibri": 1.0, "Cambria": 1.08, "Arial": 1.1}
UNKNOWN_WIDTH = 1.25


class Scale(NamedTuple):
    """A long document has larger headings. `tightness`, up to 3, takes room out to save a page."""

    is_long: bool = False
    tightness: int = 0

    @property
    def spaces(self) -> float:
        return (1, 0.85, 0.7, 0.55)[self.tightness]

    @property
    def margin(self) -> float:
        """Above and below the text."""
        return (68, 62, 56, 50)[self.tightness]


class Style(NamedTuple):
    """Lengths are in points. `rules` are borders, `frame` their fill and the tab stops, and `inset` the indent."""

    size: float
    before: float
    after: float
    line: float
    colour: str = ""
    bold: bool = False
    align: str = "left"
    is_heading: bool = False
    keep: bool = False
    rules: str = ""
    frame: str = ""
    inset: str = ""
    tracking: float = 0
    # The indent of its first line.
    first: float = 0


def font_width(font: str) -> float:
    return _WIDTHS.get(font, UNKNOWN_WIDTH)


def header_fill(theme: Theme) -> str:
    """Empty in a manner that has none. A middle tone is darkened, since dark type looks muddy on it."""
    if theme.manner is not Manner.MODERN:
        return ""
    return readable(theme.accent, theme.paper) if contrast(theme.accent, theme.paper) >= 3 else theme.accent


def body_style(details: Details, scale: Scale) -> Style:
    is_wide, theme = details.language.is_east_asian, details.theme
    size = 10.5 if is_wide else {"Calibri": 11, "Cambria": 10.5}.get(theme.text_font, 10)
    line = (18 if is_wide else 15.5) - (0, 0.5, 1.1, 1.75)[scale.tightness]
    return Style(size - 0.5 * (scale.tightness > 1), 0, 8 * scale.spaces, line, align="both" * is_wide)


def paragraph_styles(details: Details, theme: Theme, scale: Scale, width: float) -> dict[str, Style]:
    """By the names that Word knows them by."""
    body, room = body_style(details, scale), scale.spaces
    text, lead = body._replace(align="left"), 1.65 if details.language.is_east_asian else 1.35
    size = min(body.size - 0.5, 10) - 0.5 * details.language.is_east_asian
    # A least height puts its spare room above the text.
    pad = (2.75 if details.language.is_east_asian else 3.5) * room
    cell = Style(size, pad, pad + 1, size * lead)
    # Small type needs more contrast than large.
    grey = mixed(theme.muted, theme.ink, 0.35)
    small = Style(8.5, 0, 0, 8.5 * lead, grey)
    box = "".join(border(side, 0.5, theme.wash, theme, 5) for side in ("top", "left", "bottom", "right"))
    middle = "center" if theme.manner is Manner.CLASSIC else "left"
    caption = Style(9, 0, 14 * room, 9 * lead, grey, align="center")
    header = theme.strong if theme.manner is Manner.CLASSIC else theme.ink
    header = theme.on(header_fill(theme)) if header_fill(theme) else header
    styles = {
        # A Japanese report indents each paragraph by a character.
        "Body Text": body._replace(first=body.size * (scale.is_long and details.language.tag == "ja-JP")),
        "List Paragraph": text._replace(after=3 * room),
        "List Bullet": text._replace(after=3 * room),
        "List Number": text._replace(after=3 * room),
        "Labelled Line": text._replace(after=2 * room),
        "Signature": text._replace(after=3 * room),
        "Quote": text._replace(
            before=10 * room,
            after=13 * room,
            colour=theme.ink,
            rules=border("left", 1.5, theme.accent, theme, 10),
            inset=indent(12, right=INDENT),
        ),
        "Code": Style(
            9, 8, 10, 12, rules=box, frame=fill_xml(theme.wash, theme), inset=indent(5.5, right=5.5)
        ),
        "Rule": Style(4, 0, 10 * room, 4, rules=border("bottom", 0.5, theme.line, theme)),
        "Figure": text._replace(before=14 * room, after=6 * room, align="center"),
        "Equation": text._replace(before=8 * room, after=10 * room),
        "caption": caption,
        "Table Caption": caption._replace(before=12 * room, after=5 * room, align=middle, keep=True),
        "Table Text": cell,
        "Table Heading": cell._replace(colour=header, bold=True, keep=True),
        "Callout Text": text._replace(size=body.size - 0.5, after=4, line=body.line - 1),
        "footnote text": small._replace(after=2),
        "header": small._replace(align=middle.replace("left", "right")),
        "footer": small,
        "Company Name": Style(12, 0, 2, 12 * lead, theme.strong, True, middle, is_heading=True),
        "Company Line": small._replace(align=middle),
    }
    styles |= _titles(theme, scale, bool(details.cover), lead) | _headings(theme, scale, text, lead)
    leader = f"<w:tabs>{tab_stop(width, 'right', 'dot')}</w:tabs>"
    styles["toc 1"] = text._replace(before=7, after=1, colour=theme.ink, bold=True, frame=leader)
    for level in (2, 3):
        styles[f"toc {level}"] = text._replace(after=0, frame=leader, inset=indent(INDENT * (level - 1)))
    return styles


def _titles(theme: Theme, scale: Scale, on_cover: bool, lead: float) -> dict[str, Style]:
    size = (34 if on_cover else 28 if scale.is_long else 25) - 2 * (lead > 1.5)
    title = Style(size, 0, 6, size * (lead - 0.2), theme.strong, True, is_heading=True)
    subtitle = Style(16 if on_cover else 13, 0, 4, (16 if on_cover else 13) * lead, theme.muted, keep=True)
    byline = Style(11 if on_cover else 10, 0, 4, 11 * lead, theme.muted)
    if theme.manner is Manner.CLASSIC:
        title = title._replace(size=size - 3, bold=False, align="center", tracking=2 if lead > 1.5 else 0.4)
        subtitle, byline = subtitle._replace(align="center"), byline._replace(align="center")
    elif theme.manner is Manner.MINIMAL:
        # East Asian type that is not bold looks lighter than the headings below it.
        title = title._replace(colour=theme.ink, bold=lead > 1.5)
    elif on_cover:
        # They bear the colour of the shape behind them, so that a viewer which draws no shapes shows them too.
        ink, fill = theme.on(theme.accent), fill_xml(theme.accent, theme)
        title, subtitle = (each._replace(colour=ink, frame=fill) for each in (title, subtitle))
    return {"Title": title._replace(after=14) if on_cover else title, "Subtitle": subtitle, "Byline": byline}


def _headings(theme: Theme, scale: Scale, text: Style, lead: float) -> dict[str, Style]:
    sizes = (17, 13, text.size + 0.5) if scale.is_long else (text.size + 2.5, text.size + 1, text.size)
    first = theme.ink if theme.manner is Manner.MINIMAL else theme.strong
    colours = (first, theme.ink, theme.strong, theme.ink, theme.muted, theme.muted)
    styles = {}
    for level, (size, colour) in enumerate(zip((*sizes, *[text.size] * 3), colours, strict=True), 1):
        before, after = size * (1.6 if level == 1 and scale.is_long else 1.25), size * 0.42
        styles[f"heading {level}"] = Style(
            size,
            before * scale.spaces,
            after * scale.spaces,
            size * (lead - 0.1),
            colour,
            True,
            is_heading=True,
        )
    top = styles["heading 1"]
    if scale.is_long and theme.manner is Manner.CLASSIC:
        top = top._replace(size=16, after=10, rules=border("bottom", 0.5, theme.line, theme, 4))
    elif scale.is_long and theme.manner is Manner.MINIMAL:
        top = top._replace(size=19 - (lead > 1.5), bold=lead > 1.5, before=32, after=10)
    return styles | {"heading 1": top, "TOC Heading": top._replace(after=12)}
