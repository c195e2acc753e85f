"""How a new sheet prints: its paper, scale, header and footer."""

import io
from collections.abc import Sequence
from typing import Any

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.details import Details, Paper
from artifacts.documents.formats.sheets.writing.grid import ROW_HEIGHT

# In points: what an upright page prints at full size, and what is still legible when it is shrunk to fit.
PAGE_WIDTH, WIDEST_UPRIGHT, _WIDEST_ON_ONE_PAGE = 490, 680, 1500
LOGO_WIDTH, LOGO_HEIGHT = 120, 26
_PAPER_CODES = {Paper.A4: 9, Paper.LETTER: 1}
_PAPER_SIZES = {Paper.A4: (595, 842), Paper.LETTER: (612, 792)}
# Margins, in inches.
_SIDE, _TOP, _BOTTOM = 0.6, 0.85, 0.8
# Excel takes 255 characters for a whole header, with its codes.
_MAX_WORDS = 80


def set_page(worksheet: Any, details: Details, width: float, font: str, *, with_logo: bool) -> None:
    worksheet.set_paper(_PAPER_CODES[details.paper])
    worksheet.set_margins(left=_SIDE, right=_SIDE, top=_TOP, bottom=_BOTTOM)
    if _is_turned(details, width):
        worksheet.set_landscape()
    if width <= _WIDEST_ON_ONE_PAGE:
        worksheet.fit_to_pages(1, 0)
    small, company = f'&8&"{font},Regular"', details.company
    worksheet.set_footer(
        f"&L{small}{_words(details.footer) or '&A'}&R{small}&P / &N", {"scale_with_doc": False}
    )
    header = f"&L{small}{words}" if (words := _words(details.header or company.name)) else ""
    if company.logo and with_logo:
        worksheet.set_header(
            f"{header}&R&G", {"image_right": "logo.png", "image_data_right": _small(company.logo)}
        )
    elif header:
        worksheet.set_header(header)


def keep_whole(
    worksheet: Any, details: Details, width: float, padding: float, charts: Sequence[range]
) -> None:
    """A page ends above a chart that it would cut through."""
    across, down = _PAPER_SIZES[details.paper][:: -1 if _is_turned(details, width) else 1]
    room = (down - 72 * (_TOP + _BOTTOM)) * max(1, (width + padding) / (across - 72 * 2 * _SIDE))
    breaks = [0]
    for rows in charts:
        # One row more, since a title and a header are higher than the others.
        if (rows.stop - breaks[-1] + 1) * ROW_HEIGHT > room and rows.start > breaks[-1]:
            breaks.append(rows.start)
    worksheet.set_h_pagebreaks(breaks[1:])


def _is_turned(details: Details, width: float) -> bool:
    return details.landscape or width > WIDEST_UPRIGHT


def _words(text: str) -> str:
    return text[:_MAX_WORDS].replace("&", "&&")


def _small(logo: Picture) -> io.BytesIO:
    """A header shows a picture at the size that its resolution gives."""
    from PIL import Image

    image = Image.open(io.BytesIO(logo.data))
    dots = round(72 * max(image.width / LOGO_WIDTH, image.height / LOGO_HEIGHT))
    image.save(sized := io.BytesIO(), "PNG", dpi=(dots, dots))
    return sized
