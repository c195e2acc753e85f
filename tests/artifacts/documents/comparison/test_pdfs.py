import random
import textwrap

from tests.specimens import PDF_PICTURE, pdf, pdf_text

WORDS = "supplier buyer shall deliver goods within days notice price order invoice court agreed period"


def prose(seed):
    return " ".join(random.Random(seed).choices(WORDS.split(), k=45)).capitalize() + f" item {seed}00."


def laid_out(name, paragraphs, width, per_page):
    lines = [line for each in paragraphs for line in (*textwrap.wrap(each, width), "")]
    pages = [lines[start : start + per_page] for start in range(0, len(lines), per_page)]
    return pdf(
        name,
        *(
            pdf_text("Acme supply agreement", y=800)
            + "".join(pdf_text(line, y=700 - 14 * row) for row, line in enumerate(page))
            + pdf_text(f"Page {number} of {len(pages)}", y=40)
            for number, page in enumerate(pages, 1)
        ),
    )


def test_text_that_only_reflowed_has_no_change(changes):
    text = [prose(seed) for seed in range(12)]
    assert changes(laid_out("a.pdf", text, 80, 31), laid_out("b.pdf", text, 55, 17)) == []


def test_a_changed_number_and_a_move_are_found_in_reflowed_text(changes):
    text = [prose(seed) for seed in range(12)]
    new = [*text[1:], text[0]]
    new[4] = new[4].replace("500", "550")
    moved, changed = changes(laid_out("a.pdf", text, 80, 31), laid_out("b.pdf", new, 60, 23))
    assert moved.startswith("moved paragraph page1.")
    assert "item {--500--}{++550++}." in changed


def test_a_picture_is_never_passed_as_unchanged(succeeds):
    said = succeeds("compare", pdf("a.pdf", PDF_PICTURE), pdf("b.pdf", PDF_PICTURE.replace("80>", "20>")))
    assert "changed picture page1 (another image)" in said
    assert "Both files: OCR found no text in the picture on page 1" in said


def test_a_printed_table_and_chinese_text_that_fall_on_other_pages(changes, created):
    text = "".join(f"第{n}項服務應於驗收後三十日內完成，逾期者每日計罰千分之{n}。" for n in range(1, 60))
    table = "|品項|金額|\n|-|-|\n" + "".join(f"|零件 {n}|{n * 37}|\n" for n in range(70))
    source = f"# 合約\n\n{text}\n\n{table}"
    old = created("a.pdf", "---\npaper: a4\n---\n" + source)
    new = created("b.pdf", "---\npaper: letter\n---\n" + source.replace("|1850|", "|1950|"))
    (line,) = changes(old, new)
    assert "{--1850--}{++1950++}" in line
