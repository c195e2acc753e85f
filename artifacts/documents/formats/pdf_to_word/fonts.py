"""The font that Office has for one in a PDF, and whether that is bold or italic."""

import ctypes
import re
from typing import Any

import pypdfium2.raw as pdfium

from artifacts.documents.formats.pdf_to_word.model import Look

# Kinds of East Asian type. The document's language decides which font each is.
KAI, MING, HEI = "kai", "ming", "hei"
_AS_NAMED = (
    *(
        "Arial Narrow",
        "Arial Black",
        "Aptos",
        "Book Antiqua",
        "Calibri Light",
        "Century Gothic",
        "Comic Sans MS",
    ),
    *("Consolas", "Garamond", "Georgia", "Palatino Linotype", "Segoe UI", "Tahoma", "Trebuchet MS"),
)
_FAMILIES = {
    **{name.replace(" ", "").lower(): name for name in _AS_NAMED},
    "kai(?!s)|kaishu": KAI,
    "ming|mincho|song|sung|simsun|batang|serif(cjk|tc|sc|jp|kr)|hanserif|hiramin|heiseimin": MING,
    "cjk|hei|(ms|yu|ipa|ud|malgun|nanum).*gothic|meiryo|pingfang|hira|sans(tc|sc|jp|kr)|hansans|dengxian": HEI,
    "calibri|carlito": "Calibri",
    "cambria|caladea": "Cambria",
    "mono(?!type)|courier|menlo|code|^cmtt|^sftt|nimbusmon": "Courier New",
    "verdana|dejavusans": "Verdana",
    "dejavuserif": "Georgia",
    "sans|arial|helvet|^cmss": "Arial",
    "times|serif|roman|nimbusrom|^cm|^sf[rbt]|minion|baskerville|century|libertin": "Times New Roman",
}
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|^cmbx|^sfbx|w[6-9]\b|-bd")
_ITALIC = re.compile(r"ital|obli|^cm(ti|mi)|^sfti|-(bold)?it\b")
_FIXED_PITCH, _SERIF, _SLANTED, _FORCED_BOLD = 1, 2, 1 << 6, 1 << 18


def font_look(font: Any) -> Look:
    buffer = ctypes.create_string_buffer(256)
    pdfium.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = re.sub(r"^[A-Z]{6}\+| ", "", buffer.value.decode("latin-1")).lower()
    flags = max(pdfium.FPDFFont_GetFlags(font), 0)
    usual = "Courier New" if flags & _FIXED_PITCH else "Times New Roman" if flags & _SERIF else "Arial"
    family = next((family for pattern, family in _FAMILIES.items() if re.search(pattern, name)), "")
    # A weight is only estimated from the width of stems, so a name that we know counts for more.
    is_bold = (
        _BOLD.search(name) or flags & _FORCED_BOLD or (not family and pdfium.FPDFFont_GetWeight(font) > 600)
    )
    return Look(family or usual, 0, bool(is_bold), bool(_ITALIC.search(name) or flags & _SLANTED))
