"""TeX as Office Math, for a paragraph of Word or of a slide. TeX that is not understood is an InputError."""

from collections.abc import Callable

from artifacts.documents.content.spans import Span
from artifacts.documents.content.tex.formula import TEXT, Layout, Row, Run
from artifacts.documents.content.tex.linear import linear
from artifacts.documents.content.tex.reader import read_tex
from artifacts.documents.formats.ooxml.fallbacks import for_powerpoint
from artifacts.documents.formats.ooxml.markup import WORD, escape
from artifacts.documents.formats.ooxml.math_runs import BLANK, in_runs, is_literal

MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"
_FONT = "Cambria Math"
_ALIGNS = {"l": "left", "c": "center", "r": "right"}

# The properties of a run in its host's own markup, given the run.
Looks = Callable[[Run], str]


def math_xml(tex: str, display: bool = False, properties: str = "") -> str:
    """A child for a `w:p`: `m:oMathPara` if `display`, else `m:oMath`. It declares its own namespaces.

    `properties` are children of `w:rPr` from `w:color` on, such as a colour and a size.
    """

    def looks(run: Run) -> str:
        font = "" if run.is_words else f'<w:rFonts w:ascii="{_FONT}" w:hAnsi="{_FONT}"/>'
        weight = {f"{TEXT} b": "<w:b/>", f"{TEXT} i": "<w:i/>"}.get(run.style, "")
        return f"<w:rPr>{font}{weight}{properties}</w:rPr>"

    return _math(tex, display, looks, f' xmlns:w="{WORD}"')


def slide_math_xml(tex: str, display: bool = False, attributes: str = "", fill: str = "") -> str:
    """A child for an `a:p`, in place of a run. The prefix `a` is left for the paragraph to declare.

    `attributes` are those of `a:rPr`, such as `lang` and `sz` but not `b` or `i`, and `fill` is its `a:solidFill`.
    """

    def looks(run: Run) -> str:
        is_italic = run.style in ("", "i", "bi", f"{TEXT} i")
        is_bold = run.style in ("b", "bi", f"{TEXT} b")
        font = "" if run.is_words else f'<a:latin typeface="{_FONT}"/>'
        return f'<a:rPr {attributes} b="{is_bold:d}" i="{is_italic:d}">{fill}{font}</a:rPr>'

    def plain(span: Span) -> str:
        if span.text == "\n":
            return f"<a:br><a:rPr {attributes}/></a:br>"
        height = 30000 if span.superscript else -25000 if span.subscript else 0
        own = f'{attributes} b="{span.bold:d}" i="{span.italic:d}" baseline="{height}"'
        return f"<a:r><a:rPr {own}>{fill}</a:rPr><a:t>{escape(span.text)}</a:t></a:r>"

    # LibreOffice would drop an equation that has words beside it.
    fallback = "".join(map(plain, linear(read_tex(tex), display)))
    return for_powerpoint(f"<a2010:m>{_math(tex, display, looks)}</a2010:m>", fallback)


def math_text(tex: str) -> str:
    """The formula on one line, to be measured, or shown where no equation can stand."""
    return "".join(span.text for span in linear(read_tex(tex), False))


def _math(tex: str, display: bool, looks: Looks, namespaces: str = "") -> str:
    inner, declared = _row(read_tex(tex), looks), f'xmlns:m="{MATH}"{namespaces}'
    if display:
        return f"<m:oMathPara {declared}><m:oMath>{inner}</m:oMath></m:oMathPara>"
    return f"<m:oMath {declared}>{inner}</m:oMath>"


def _row(row: Row, looks: Looks) -> str:
    return "".join(
        _run(node, looks) if isinstance(node, Run) else _layout(node, looks) for node in in_runs(row)
    )


def _run(run: Run, looks: Looks) -> str:
    if run.is_words:
        style = "<m:nor/>"
    elif len(run.style) > 2:
        style = f'<m:scr m:val="{run.style}"/><m:sty m:val="p"/>'
    else:
        style = run.style and f'<m:sty m:val="{run.style}"/>'
    style = "<m:lit/>" * (is_literal(run) and not run.is_words) + style
    style = style and f"<m:rPr>{style}</m:rPr>"
    return f'<m:r>{style}{looks(run)}<m:t xml:space="preserve">{escape(run.text)}</m:t></m:r>'


def _matrix(node: Layout, looks: Looks) -> str:
    aligns, rows = node.settings["columns"], ""
    for line in node.part("rows"):
        cells = zip(line.parts if isinstance(line, Layout) else (), aligns, strict=True)
        # LibreOffice centres every cell but one that begins with words.
        written = (
            _run(BLANK, looks) * (align == "l" or not cell) + _row(cell, looks) for (_, cell), align in cells
        )
        rows += f"<m:mr>{''.join(f'<m:e>{cell}</m:e>' for cell in written)}</m:mr>"
    column = '<m:mc><m:mcPr><m:count m:val="1"/><m:mcJc m:val="{}"/></m:mcPr></m:mc>'
    columns = "".join(column.format(_ALIGNS[each]) for each in aligns)
    # The two sides of an equation have no gap between them.
    gap = '<m:cGpRule m:val="3"/><m:cGp m:val="0"/>' * (aligns == "rl")
    return f'<m:m><m:mPr><m:plcHide m:val="1"/>{gap}<m:mcs>{columns}</m:mcs></m:mPr>{rows}</m:m>'


def _layout(node: Layout, looks: Looks) -> str:
    if node.kind == "m":
        return _matrix(node, looks)
    hidden = {f"{name}Hide": "1" for name, row in node.parts if name in ("sub", "sup", "deg") and not row}
    settings = node.settings | (hidden if node.kind in ("nary", "rad") else {})
    own = "".join(f'<m:{name} m:val="{escape(value)}"/>' for name, value in settings.items())
    # The bar of a fraction and the like take their colour from here.
    xml = f"<m:{node.kind}Pr>{own}<m:ctrlPr>{looks(Run(''))}</m:ctrlPr></m:{node.kind}Pr>"
    for name, row in node.parts:
        # An empty part would be drawn as a dotted box.
        inner = _row(row, looks) or ("" if f"{name}Hide" in settings else _run(BLANK, looks))
        if node.kind == "f" and inner.partition("<m:r>")[2].startswith(
            ("<m:rPr><m:nor/>", "<m:rPr><m:lit/>")
        ):
            # LibreOffice would set it flush left.
            inner = _run(BLANK._replace(style=""), looks) + inner
        xml += f"<m:{name}>{inner}</m:{name}>"
    return f"<m:{node.kind}>{xml}</m:{node.kind}>"
