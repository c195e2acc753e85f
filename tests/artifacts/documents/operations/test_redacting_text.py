"""`redact` on what a PDF stores as text: its pages, and all that goes with them."""

import io
import re
import subprocess
import sys
from pathlib import Path

import pikepdf
import pytest
from fontTools.ttLib import TTFont
from pikepdf import Array, Dictionary, Name, String

from artifacts.documents.errors import InputError
from artifacts.documents.formats.pdf.redaction import cleaning, removal
from artifacts.documents.formats.pdf.redaction.matching import Wanted
from tests.redaction import codes, form, is_stored, only_blackened, pdf_of, redact, shown, text

NAME = "John Smith"


@pytest.mark.parametrize(
    "content",
    [
        shown("To JOHN SMITH here"),
        shown("To John   Smith here"),
        "BT /F 12 Tf 20 150 Td [(To J) 30 (ohn) -300 (Sm) 20 <697468> ( here)] TJ ET",
        "BT /F 12 Tf 20 150 Td (To Jo) Tj /F 14 Tf (hn Sm) Tj 2 Ts (ith here) Tj ET",
        "BT /F 12 Tf 1 Tc 4 Tw 80 Tz 20 150 Td (To John Smith here) Tj ET",
        "BT /F 12 Tf 14 TL 20 150 Td (To John) ' 3 1 (Smith here) \" ET",
        "BT /F 12 Tf 14 TL 20 150 Td (To John Smi-) Tj T* (th here) Tj ET",
        "BT /F 1 Tf 0 12 -12 0 100 20 Tm (To John Smith here) Tj ET",
        "q .8 .6 -.6 .8 60 0 cm " + shown("To John Smith here", 20, 40) + "Q",
        "1 0 0 -1 0 200 cm BT /F 12 Tf 1 0 0 -1 20 50 Tm (To John Smith here) Tj ET",
        shown("To") + shown("Smith here", 70) + shown("John", 40),
    ],
)
def test_only_the_words_go_however_they_are_written(content):
    report = redact(pdf_of(content), NAME)

    assert text() == "To here"
    assert only_blackened()
    assert report.done[:2] == ["Redacted 1 in all: 1 in text.", "Page 1: 1 in text."]
    assert not report.findings


def test_words_are_followed_down_a_cell_and_over_a_page_break():
    rows = shown("Mr John") + shown("first", 150) + shown("Smith", 20, 136) + shown("second", 150, 136)
    foot = shown("Signed by John", 20, 40) + shown("Page 1", 130, 10)

    redact(pdf_of(rows + foot, shown("Heading", 130, 185) + shown("Smith today")), NAME)

    assert text() == "Mr first second Signed by Page 1 Heading today"


def test_letters_that_are_printed_twice_for_bold_go_twice():
    twice = "".join(shown(one, 20 + 9 * at) + shown(one, 20.3 + 9 * at) for at, one in enumerate("AN BOB"))

    redact(pdf_of(twice), "Bob")

    assert set(text()) - {" "} == set("AN")


def test_a_longer_word_or_number_goes_whole_and_chance_neighbours_stay():
    lines = shown("Ann wrote the Annual plan for Japan now") + shown("100 of 1,100.50 at 1.00", y=120)

    report = redact(pdf_of(lines + shown("10", y=90) + shown("0", 80, 90)), "Ann", "100")

    assert text() == "wrote the plan for Japan now of at 1.00 10 0"
    assert "Removed 2 whole" in str(*report.findings)


def test_a_number_is_found_however_it_is_grouped():
    lines = shown("a 0912-345-678 b \\(09\\) 1234 5678 c") + shown("1,250,000 but 12,500.00", y=120)

    redact(pdf_of(lines), "０９１２３４５６７８", "1250000")

    assert text() == "a b ( c but 12,500.00"


@pytest.mark.parametrize(
    ("words", "same", "other"),
    [
        (
            "090-1111-2222",
            "０９０ー１１１１ー２２２２|090・1111・2222|090一1111一2222|+81 90 1111 2222",
            "090-1111-2223",
        ),
        ("０９０ー１１１１ー２２２２", "09011112222|090.1111.2222", "90-1111"),
        ("100-0001", "100ｰ0001|100─0001|100～0001|100.0001", "1,000.001"),
        ("(02) 2345-6789", "(02)2345-6789|02.23456789", "2345-6789"),
        ("0912.345.678", "0912345678|0912 345 678", "0912.345"),
        ("11,062.6", "11062.6", "110,626"),
        ("ABC Co., Ltd.", "ABC Co.,Ltd|ABC CO LTD|A.B.C. Co. Ltd.", "ABC Ltd."),
        ("U.S.", "US|U. S.", "bus|use"),
        ("O'Brien", "O’Brien|O`Brien|OBRIEN", "Brien"),
        ("約翰·史密斯", "約翰．史密斯|約翰史密斯|約翰＝史密斯", "約翰"),
        ("ルーシー", "ﾙ-ｼ-|ル一シ一", "ルシ"),
        ("高橋", "髙橋", "高島"),
        ("王小明", "王·小明", "王○明|王*明|王、小明"),
    ],
)
def test_separators_and_punctuation_make_no_difference(words, same, other):
    wanted = Wanted([words])

    assert {wanted.replaced(one, "#") for one in same.split("|")} == {"#"}
    assert wanted.replaced(other, "#") == other


@pytest.mark.parametrize(
    "spell",
    [
        *(lambda name, one=one: name.encode(one) for one in ("cp932", "big5", "gbk", "utf-8", "utf-16-le")),
        lambda name: name.encode("utf-16-be"),
        lambda name: f"<{name.encode('cp932').hex()}>",
        lambda name: "".join(f"\\{byte:03o}" for byte in name.encode("utf-16")),
        lambda name: name.encode().decode("latin-1"),
    ],
)
def test_a_string_is_found_in_any_encoding(spell):
    (pdf := pdf_of("")).docinfo.Keywords = String(spell("田中"))

    redact(pdf, "田中")

    with pikepdf.open("out.pdf") as result:
        assert result.docinfo.Keywords == "***"


def test_a_box_is_read_as_blocks_in_its_place_and_covers_no_neighbour(succeeds):
    redact(pdf_of(shown(f"Paid to {NAME} I {NAME} today.")), NAME)

    read = succeeds("extract", "out.pdf")

    assert "Paid to █████ I █████ today." in read
    assert "warning" not in read


def test_a_table_keeps_its_header_and_shows_a_redacted_amount(succeeds):
    rows = [
        ("Item", "Paid", "Left"),
        ("Rent", "4,403", "4,403"),
        ("Fuel", "1,200", "3,203"),
        ("Tea", "1,003", "2,200"),
    ]
    cells = (
        shown(one, 20 + 100 * x, 150 - 20 * y) for y, row in enumerate(rows) for x, one in enumerate(row)
    )

    redact(pdf_of("".join(cells)), "4,403")

    assert "| Item | Paid | Left |\n|---|---|---|\n| Rent | ███ | ███ |" in succeeds("extract", "out.pdf")


def test_text_that_cannot_be_seen_goes_too():
    pdf = pdf_of(
        shown("Kept")
        + shown(NAME, -200)
        + f"q 3 Tr {shown(NAME, y=120)} Q {shown(NAME, y=90)} 1 g 0 80 300 30 re f"
        + f" /OC /Layer BDC {shown(NAME, y=60)} EMC"
        + f" /Span <</ActualText ({NAME})>> BDC EMC % by {NAME}\n"
    )
    layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name=f"Notes of {NAME}"))
    pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
    pdf.pages[0].Resources.Properties = Dictionary(Layer=layer)
    pdf.pages[0].Resources.XObject = Dictionary(Spare=form(pdf, shown(NAME)))

    report = redact(pdf, NAME)

    assert report.done[0] == "Redacted 7 in all: 5 in text, 1 in layer names, 1 in tags."
    assert text() == "Kept"
    assert not is_stored("Smith")


def test_forms_and_patterns_are_changed_for_every_page_that_draws_them():
    pdf = pdf_of(*["/Outer Do /Pattern cs /Tile scn 0 0 300 100 re f"] * 2)
    inner = form(pdf, shown(f"For {NAME} only"), Matrix=[1, 0, 0, 1, 10, 10])
    outer = form(pdf, "/John#20Smith Do", Resources=Dictionary(XObject={"/John Smith": inner}))
    tile = form(pdf, shown(NAME, y=20), PatternType=1, PaintType=1, TilingType=1, XStep=300, YStep=200)
    for page in pdf.pages:
        page.Resources.XObject, page.Resources.Pattern = Dictionary(Outer=outer), Dictionary(Tile=tile)

    redact(pdf, NAME)

    assert text() == "For only For only"
    assert only_blackened(1)
    assert not is_stored("Smith")


def test_a_printed_document_keeps_the_rest_and_its_fonts_forget_the_words(succeeds):
    Path("a.md").write_text(
        "# 王小明的合約\n\n甲方王**小**明，ＱＵＩＺ office，見[網站](https://example.org/)。\n"
    )
    succeeds("create", "a.md", "--out", "in.pdf")

    succeeds(
        "edit", "in.pdf", "--out", "out.pdf", "--redact", "王小明", "--redact", "quiz", "--redact", "Office"
    )

    assert text().replace(" ", "").startswith("的合約甲方，，見網站。")
    assert only_blackened()
    assert not is_stored("王小明")
    with pikepdf.open("in.pdf") as source, pikepdf.open("out.pdf") as result:
        assert [b"<738B>" in _maps(pdf) for pdf in (source, result)] == [True, False]
        assert _outlines(result) < _outlines(source)
        assert result.pages[0].Annots[0].A.URI == "https://example.org/"
        assert "/StructTreeRoot" in result.Root


def _maps(pdf):
    return b"".join(font.ToUnicode.read_bytes() for font in pdf.pages[0].Resources.Font.values())


def _outlines(pdf):
    files = (
        font.get("/FontDescriptor", {}).get("/FontFile2") for font in pdf.pages[0].Resources.Font.values()
    )
    tables = [TTFont(io.BytesIO(file.read_bytes()))["glyf"] for file in files if file is not None]
    return sum(bool(table[name].numberOfContours) for table in tables for name in table.keys())  # noqa: SIM118


@pytest.mark.parametrize(("cmap", "encoding"), [("90ms-RKSJ-H", "cp932"), ("UniJIS-UCS2-V", "utf-16-be")])
def test_fonts_with_a_predefined_encoding_are_read(cmap, encoding):
    pdf = pdf_of(f"BT /J 12 Tf 50 180 Td <{'私は山田太郎です'.encode(encoding).hex()}> Tj ET")
    system = Dictionary(Registry="Adobe", Ordering="Japan1", Supplement=2)
    described = Dictionary(Type=Name.FontDescriptor, FontName=Name.Mincho, Flags=4)
    glyphs = Dictionary(
        Subtype=Name.CIDFontType0, BaseFont=Name.Mincho, CIDSystemInfo=system, FontDescriptor=described
    )
    pdf.pages[0].Resources.Font.J = Dictionary(
        Type=Name.Font, Subtype=Name.Type0, Encoding=Name(f"/{cmap}"), DescendantFonts=[glyphs]
    )

    redact(pdf, "山田 太郎")

    with pikepdf.open("out.pdf") as result:
        shows = [list(one.operands[0]) for one in pikepdf.parse_content_stream(result.pages[0], "TJ")]
        before, gap, after = shows[0][0], *shows[-1][-2:]
        assert (bytes(before).decode(encoding), abs(gap), bytes(after).decode(encoding)) == (
            "私は",
            4000,
            "です",
        )


def _with_all_else():
    pdf = pdf_of(shown("Nothing here"))
    page, add = pdf.pages[0], pdf.make_indirect

    def annotation(subtype, **entries):
        return add(Dictionary(Type=Name.Annot, Subtype=Name(subtype), Rect=[0, 0, 300, 200], **entries))

    def field(name, **entries):
        return annotation("/Widget", T=name, DA="/F 12 Tf", **entries)

    states = Dictionary(N={"/Smith": form(pdf, ""), "/Off": form(pdf, "")})
    fields = [
        field(
            "Smith",
            FT=Name.Tx,
            V="Dear Smith, hello",
            DV="Smith",
            AP=Dictionary(N=form(pdf, shown("Dear Smith"))),
        ),
        field("王小明", FT=Name.Ch, Opt=[["a", "王小明"], ["b", "Jones"]]),
        field("who", FT=Name.Btn, V=Name.Smith, AS=Name.Smith, AP=states),
        field("other", FT=Name.Tx, V="stays"),
        field("signed", FT=Name.Sig, V=Dictionary(ByteRange=[0, 1, 2, 3], Contents=b"\x30\x05Smith")),
    ]
    page.Annots = [
        *fields,
        annotation("/Text", Contents="Ask 王小明 first", T="Smith", RC="<p>Sm<b>it</b>&#104;</p>"),
        annotation("/Link", A=Dictionary(S=Name.URI, URI="https://example.org/%E7%8E%8B%E5%B0%8F%E6%98%8E")),
        annotation("/Link", Dest="to Smith"),
    ]
    pdf.Root.AcroForm = Dictionary(Fields=fields, XFA=pdf.make_stream(b"<xdp><name>Smith</name></xdp>"))
    pdf.Root.PageLabels = Dictionary(Nums=[0, Dictionary(P="Smith-")])
    pdf.Root.OpenAction = Dictionary(S=Name.JavaScript, JS=r"app.alert('\u738b\u5c0f\u660e')")
    pdf.Root.StructTreeRoot = add(Dictionary(K=Dictionary(S=Name.Figure, Alt="Photo of Smith")))
    pdf.Root.Metadata = pdf.make_stream(
        b'<x:xmpmeta xmlns:x="adobe:ns:meta/" x:by="Smith"><x:t>On &#29579;&#23567;&#26126;</x:t></x:xmpmeta>'
    )
    pdf.docinfo.Title, pdf.docinfo.Smith, pdf.docinfo.Subject = (
        "On Smith",
        "x",
        String("王小明".encode("big5")),
    )
    page.PieceInfo = Dictionary(App=Dictionary(Private=pdf.make_stream(b"Smith")))
    for name, data in {
        "a.txt": "王小明".encode("big5"),
        "b.zip": b"PK\3\4",
        "Smith.txt": b"harmless",
    }.items():
        pdf.attachments[name] = data
    pdf.Root.Names.Dests = add(
        Dictionary(Names=["middle", [page.obj, Name.Fit], "to Smith", [page.obj, Name.Fit]])
    )
    with pdf.open_outline() as outline:
        outline.root.extend([pikepdf.OutlineItem("About 王小明", 0), pikepdf.OutlineItem("Other", 0)])
    return pdf


def test_all_that_goes_with_the_pages_is_cleaned_and_the_rest_kept():
    report = redact(_with_all_else(), "smith", "王小明")

    spellings = ["Smith", "王小明", "%E7%8E%8B", "&#29579;", "u738b", "Sm<b>"]
    assert [(is_stored(one, "in.pdf"), is_stored(one)) for one in spellings] == [(True, False)] * 6
    assert not re.search("smith|王小明", f"{report}", re.IGNORECASE)
    assert all(name in f"{report.findings}" for name in ("a.txt", "b.zip", "XFA", "signatures"))
    with pikepdf.open("out.pdf") as pdf:
        text_field, choice, button, other, _, note, _, link = pdf.pages[0].Annots
        assert (text_field.V, other.V, note.Contents) == ("Dear ***, hello", "stays", "Ask *** first")
        assert text_field.T != choice.T
        assert choice.Opt[1] == Array(["b", "Jones"])
        assert button.AS == button.V
        assert button.AS in button.AP.N
        assert str(link.Dest) in pikepdf.NameTree(pdf.Root.Names.Dests)
        assert [item.title for item in pdf.open_outline().root] == ["About ***", "Other"]
        assert {name: file.get_file().read_bytes() for name, file in pdf.attachments.items()} == {
            "***.txt": b"harmless"
        }
        assert b"On ***" in pdf.Root.Metadata.read_bytes()


def test_words_that_are_spread_over_several_fields_leave_none_of_their_values():
    pdf = pdf_of("")
    fields = [
        Dictionary(
            Subtype=Name.Widget,
            FT=Name.Tx,
            V=value,
            Rect=[x, 0, x + 300, 200],
            AP={"/N": form(pdf, shown(value))},
        )
        for x, value in [(0, "John"), (60, "Smith"), (120, "Taipei")]
    ]
    pdf.pages[0].Annots = fields = list(map(pdf.make_indirect, fields))
    pdf.Root.AcroForm = Dictionary(Fields=fields)

    redact(pdf, NAME)

    with pikepdf.open("out.pdf") as result:
        assert [field.V for field in result.pages[0].Annots] == ["***", "***", "Taipei"]


def test_an_earlier_revision_is_not_carried_over():
    pdf_of(shown(f"By {NAME}")).save(stream := io.BytesIO(), compress_streams=False)
    first = stream.getvalue()
    with pikepdf.open(stream) as pdf:
        number, root, size = pdf.pages[0].Contents.objgen[0], pdf.Root.objgen[0], pdf.trailer.Size
    content, before = shown("By nobody"), int(first.split()[-2])
    update = f"{number} 0 obj <</Length {len(content)}>> stream\n{content}\nendstream endobj\n"
    table = f"xref\n{number} 1\n{len(first):010} 00000 n \ntrailer <</Size {size}/Root {root} 0 R/Prev {before}>>\n"

    report = redact(first + f"{update}{table}startxref\n{len(first) + len(update)}\n%%EOF\n".encode(), NAME)

    assert "earlier revisions" in report.done[0]
    assert text() == "By nobody"
    assert not is_stored("Smith")


def test_words_that_are_nowhere_are_named_and_nothing_is_written(refused):
    pdf_of(shown(NAME)).save("in.pdf")

    error = refused("edit", "in.pdf", "--out", "out.pdf", "--redact", NAME, "--redact", "Jones")

    assert '"Jones"' in error
    assert NAME not in error


@pytest.mark.parametrize("words", ["", " - ", "x" * 1001])
def test_what_is_no_word_is_refused(words):
    with pytest.raises(InputError, match="must have a word"):
        redact(pdf_of(shown(NAME)), words)


def test_a_name_that_holds_the_words_is_pointed_out():
    assert codes(redact(pdf_of(shown(NAME)), NAME, out="john_smith.pdf")) == {"name_not_redacted"}


@pytest.mark.parametrize(("kind", "step"), [(removal.Rewriting, "apply"), (cleaning.Cleaner, "clean")])
def test_nothing_is_written_if_a_removal_fails(refused, monkeypatch, kind, step):
    (pdf := pdf_of(shown(NAME))).docinfo.Author = NAME
    pdf.save("in.pdf")
    monkeypatch.setattr(kind, step, lambda *_, **__: None)

    assert "[not_redacted]" in refused(
        "edit", "in.pdf", "--out", "out.pdf", "--redact", NAME, "--accept-errors"
    )


def test_what_the_first_reader_overlooks_is_found_by_the_second(monkeypatch):
    monkeypatch.setattr(removal.Removal, "_text", lambda *_: None)

    report = redact(pdf_of(shown(f"To {NAME} here")), NAME)

    assert codes(report) == {"page_redrawn"}
    assert text() == "To here"
    assert not is_stored("Smith")


def test_text_and_rules_need_no_ocr():
    pdf_of(shown(NAME) + "10 10 280 180 re S 0 100 m 300 100 l S").save("in.pdf")
    script = "import sys; from delivery.skills.cli import main; main(sys.argv[1:]); print('onnxruntime' in sys.modules)"
    arguments = ["edit", "in.pdf", "--out", "out.pdf", "--redact", NAME]

    assert subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).endswith(
        "out.pdf\nFalse\n"
    )
