import pypdfium2
import pytest

from artifacts.documents.content.tex.reader import read_tex
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.equations import equation
from artifacts.documents.formats.ooxml.markup import element
from artifacts.documents.formats.ooxml.math_writer import math_xml
from previews.office.installation import Installation

READINGS = {
    r"\sum_{t=1}^{n} \frac{C_t}{(1+r)^t} - 1{,}000": "∑_(t=1)^n (C_t)/((1+r)^t)−1,000",
    r"\frac{\text{營收} - \text{成本}}{2} \times 100\%": "(營收−成本)/2×100%",
    r"50% + x": "50%+x",
    r"\sqrt[3]{y} \not\in \mathbb{R}": "√(3&y)∉ℝ",
    r"\lim_{x\to 0} \hat\beta": "lim_(x→0) β̂",
    r"\begin{cases} 1 & \text{if } x>0 \\ 0 & y \end{cases}": "{1, if x>0; 0, y",
    r"\begin{aligned} a &= b \\[2pt] &= c \end{aligned}": "a=b; =c",
    r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}": "[1, 2; 3, 4]",
}


def pdf_text(path):
    return "".join(
        "".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(path)
    )


@pytest.mark.parametrize(("tex", "reading"), READINGS.items())
def test_an_equation_reads_back_as_it_was_meant(tex, reading):
    assert equation(element(f"<w:p>{math_xml(tex)}</w:p>")[0]).text == reading


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\foo{a}", r"\foo"),
        (r"\frac{a}", r"argument of \frac"),
        ("a}b", "has }"),
        ("x^2^3", "two ^"),
        (r"\left( a", r"lacks a \right"),
        (r"\begin{tikzcd}a\end{tikzcd}", "environment tikzcd"),
        (r"a \over " * 100 + "b", "too deeply"),
        ("a&" * 100, "rows or columns"),
    ],
)
def test_tex_that_is_not_understood_is_refused_with_its_cause(tex, cause):
    with pytest.raises(InputError) as refusal:
        read_tex(tex)
    assert cause in refusal.value.message


def test_every_kind_of_equation_is_valid_in_a_report(make):
    made = make("\n\n".join(f"$${tex}$$" for tex in READINGS if "50%" not in tex), "docx")
    assert len(made.find("word/document.xml", "//*[local-name()='oMathPara']")) == len(READINGS) - 1


def test_a_slide_has_the_equation_and_a_fallback_that_keeps_its_meaning(make):
    made = make("## Mean\n\nIt is $\\frac{a+b}{2c}$ here.", "pptx")
    slide = "ppt/slides/slide1.xml"
    assert made.find(slide, "//*[local-name()='Choice']//*[local-name()='f']")
    assert "".join(made.find(slide, "//*[local-name()='Fallback']//a:t/text()")) == "(a + b) / (2c)"


def test_a_pdf_draws_signs_that_libreoffice_would_take_for_its_own_commands(make):
    tex = r"\begin{aligned} P(A|B) &= T_{in} \\ &= R^{+} \# \bigcup_k \{ z \end{aligned}"
    text = pdf_text(make(f"$${tex}$$", "pdf").path)
    assert set("|#=in{z") <= set(text)
    assert not set("¿∨\\") & set(text)


def test_a_libreoffice_without_math_prints_equations_as_text(make, monkeypatch):
    monkeypatch.setattr(Installation, "has_math", lambda self: False)
    assert "Itis(a+b)/2." in pdf_text(make(r"It is $\frac{a+b}{2}$.", "pdf").path)
