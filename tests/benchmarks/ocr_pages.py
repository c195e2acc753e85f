"""Pages whose every character and its place are known: those of the corpus, and generated ones.

The corpus has little Chinese or Japanese and few amounts. The generated prose is Django's own translations.
"""

import gettext
import random
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import django
import pypdfium2

from tests.documents import SHARED
from tests.scans import Sheet

DPI = 200
CORPUS = [
    *(
        "markitdown_test.pdf",
        "tika_testPDFVarious.pdf",
        "poi_chinese-provinces.xls",
        "poi_IllustrativeCases.docx",
    ),
    *(
        "odftoolkit_spreadsheet5.ods",
        "poi_TestChineseProperties.doc",
        "poi_54880_chinese.ppt",
        "tika_testEXCEL-formats.xls",
    ),
    *("docling_text_document_03_odt.pdf", "docling_word_sample.docx", "tika_testEXCEL_phonetic.xlsx"),
    *("poi_TestShiftJIS.doc", "poi_AverageTaxRates.xlsx", "odftoolkit_Text7.odt", "docling_textbox.docx"),
    "markitdown_test_with_comment.docx",
]
LANGUAGES = {"zh_Hant": "TC", "ja": "JP", "zh_Hans": "SC", "en_GB": ""}


def corpus_page(name, folder):
    """The first page, and its text layer."""
    pdf = SHARED / "corpus" / name
    if pdf.suffix != ".pdf":
        source, pdf = pdf, Path(folder, f"{name}.pdf")
        if not pdf.exists():
            command = [Path(sys.executable).with_name("duduclaw-office"), "convert", source, "--out", pdf]
            subprocess.run(command, check=True, capture_output=True)
    with pypdfium2.PdfDocument(pdf) as document:
        page, scale, sheet = document[0], DPI / 72, Sheet(1, 1)
        sheet.image, text = page.render(scale=scale).to_pil().convert("RGB"), page.get_textpage()
        for index in range(text.count_chars()):
            left, bottom, right, top = (side * scale for side in text.get_charbox(index))
            letter = chr(pypdfium2.raw.FPDFText_GetUnicode(text, index)).replace("\x02", "-")
            if letter.isprintable() or letter.isspace():
                sheet.glyphs.append(
                    (letter, (left, sheet.image.height - top, right, sheet.image.height - bottom))
                )
    return sheet


def prose(language, seed):
    """A4, in 10 to 12 points."""
    chance, sheet = random.Random(f"{language}{seed}"), Sheet(1654, 2339)
    size, family = chance.randint(28, 33), _family(language, chance)
    text = ("" if LANGUAGES[language] else " ").join(chance.sample(_phrases(language), 200))
    width = 1300 // size * (1 if LANGUAGES[language] else 2)
    for row, y in enumerate(range(220, 2100, int(size * 1.9))):
        sheet.write(170, y, text[row * width : (row + 1) * width].strip(), size, family)
    return sheet


def statement(language, seed):
    """A5, in 8 to 11 points: dates, items, quantities and amounts, with rules or without."""
    chance, sheet = random.Random(f"{language}{seed}"), Sheet(1165, 1654)
    size, family, is_ruled = chance.randint(22, 30), _family(language, chance), chance.random() < 0.5
    figures = chance.choice([family, "Liberation Sans", "Liberation Serif", "Liberation Mono", "Carlito"])
    items = [one for one in _phrases(language) if len(one.encode()) < 20]
    pitch = int(size * chance.uniform(1.5, 2.1))
    for y in range(150, 1500, pitch):
        sheet.write(70, y, f"2026/{chance.randint(1, 12):02}/{chance.randint(1, 28):02}", size, figures)
        sheet.write(275, y, chance.choice(items), size, family)
        sheet.write(640, y, chance.choice(["1", "1", "2", "7", "12", "-"]), size, figures, right=True)
        for right in (860, 1090):
            amount = f"{10 ** chance.uniform(0, 5.9):{chance.choice([',.2f', ',.0f', '.1f'])}}"
            form = chance.choice(["{}", "{}", "{}", "-{}", "({})", "${}"])
            sheet.write(right, y, form.format(amount), size, figures, right=True)
        top = y - (pitch + 0.7 * size) // 2
        for left, right in zip((60, 265, 570, 650, 870), (265, 570, 650, 870, 1100), strict=True):
            sheet.draw.rectangle((left, top, right, top + pitch), outline="black", width=is_ruled)
    return sheet


def _family(language, chance):
    style = chance.choice(["Sans", "Serif"])
    return f"Noto {style} CJK {LANGUAGES[language]}" if LANGUAGES[language] else f"Liberation {style}"


@cache
def _phrases(language):
    files = sorted(Path(django.__file__).parent.glob(f"**/locale/{language}/LC_MESSAGES/django.mo"))
    catalogues = []
    for file in files:
        with file.open("rb") as stream:
            catalogues += gettext.GNUTranslations(stream)._catalog.values()
    return sorted({one for one in catalogues if len(one) > 1 and not re.search(r"[%{<\n`]", one)})
