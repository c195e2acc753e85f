"""A docx's picture is swapped in its frame and its chart gets new data, tracked or not."""

import io
from pathlib import Path

import docx
import pytest
from PIL import Image

from artifacts.documents.errors import InputError
from artifacts.documents.package.parts import Package
from tests.editing import edit
from tests.reading import extract
from tests.specimens import parts, patch, png
from tests.word_specimens import document, p, table

DRAWINGS = "http://schemas.openxmlformats.org/drawingml/2006"
GROUPS = "http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"
OLD = {"old.png": ("image", "image/png", png().getvalue())}


def pic(x=0):
    return (
        f'<pic:pic xmlns:pic="{DRAWINGS}/picture"><pic:nvPicPr><pic:cNvPr id="0" name="P"/><pic:cNvPicPr/>'
        '</pic:nvPicPr><pic:blipFill><a:blip r:embed="old.png"/><a:srcRect l="5000"/></pic:blipFill><pic:spPr>'
        f'<a:xfrm><a:off x="{x}" y="0"/><a:ext cx="1000" cy="1000"/></a:xfrm></pic:spPr></pic:pic>'
    )


def drawing(content, kind=f"{DRAWINGS}/picture"):
    return (
        '<w:drawing><wp:inline><wp:extent cx="1000" cy="1000"/><wp:docPr id="1" name="P" descr="The old shop"/>'
        f'<a:graphic><a:graphicData uri="{kind}">{content}</a:graphicData></a:graphic></wp:inline></w:drawing>'
    )


def shape(style="width:1in;height:72pt"):
    return (
        f'<v:shape style="{style}" alt="The old shop"><v:imagedata r:id="old.png" cropleft="0.1"/></v:shape>'
    )


def swap(at, **more):
    Image.new("RGB", (200, 100), "teal").save("new.png")
    return {"op": "picture", "at": at, "file": "new.png", **more}


def found(name, file="b.docx"):
    return docx.Document(file).element.findall(f".//{{*}}{name}")


def sizes(name="extent", file="b.docx"):
    return [(int(each.get("cx")), int(each.get("cy"))) for each in found(name, file)]


def images(file="b.docx"):
    return sorted(name for name in parts(file) if name.endswith(".png"))


@pytest.mark.parametrize("at", ["picture1", "t1.r1.c1"])
def test_a_picture_fits_the_old_frame_and_nothing_of_the_old_one_stays(at):
    document(table([p(f"<w:r>{drawing(pic())}</w:r>")]), parts=OLD)
    report = edit("a.docx", "b.docx", swap(at))
    assert sizes() == sizes("ext") == [(1000, 500)]
    assert (images(), found("srcRect")) == (["word/media/image1.png"], [])
    assert b"old shop" not in parts("b.docx")["word/document.xml"]
    assert "description" in report.findings[0].message


def test_a_tracked_swap_can_be_rejected_or_accepted():
    document(p(f"<w:r><w:t>Our shop</w:t>{drawing(pic())}</w:r>"), parts=OLD)
    edit("a.docx", "b.docx", swap("picture1", description="The new shop"), track=True)
    assert len({each.get("id") for each in found("docPr")}) == 2
    edit("b.docx", "old.docx", {"op": "reject"})
    edit("b.docx", "new.docx", {"op": "accept"})
    assert extract(Path("old.docx")).text == extract(Path("a.docx")).text
    assert (images("old.docx"), images("new.docx")) == (["word/old.png"], ["word/media/image1.png"])
    assert "The new shop" in extract(Path("new.docx")).text


def test_a_picture_in_vml_is_named_by_its_paragraph():
    document(p(f"<w:r><w:pict>{shape()}</w:pict></w:r>"), parts=OLD)
    edit("a.docx", "b.docx", swap("p1"))
    assert found("shape")[0].attrib == {"style": "width:72.00pt;height:36.00pt"}
    assert images() == ["word/media/image1.png"]


@pytest.mark.parametrize("track", [False, True])
def test_the_pictures_of_a_stretched_group_are_swapped_with_their_second_copies(track):
    frame = '<a:xfrm><a:ext cx="8000" cy="1000"/><a:chExt cx="2000" cy="1000"/></a:xfrm>'
    group = f'<g:wgp xmlns:g="{GROUPS}"><g:grpSpPr>{frame}</g:grpSpPr>{pic()}{pic(1000)}</g:wgp>'
    legacy = f"<w:pict><v:group>{shape('left:0;width:100;height:100') * 2}</v:group></w:pict>"
    both = (
        '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f'<mc:Choice Requires="wp">{drawing(group, GROUPS)}</mc:Choice><mc:Fallback>{legacy}</mc:Fallback>'
        "</mc:AlternateContent>"
    )
    document(p(f"<w:r>{both}</w:r>"), parts=OLD)
    with pytest.raises(InputError, match=r"name one of p1\.picture1, p1\.picture2"):
        edit("a.docx", "b.docx", swap("p1"))
    edit("a.docx", "b.docx", swap("p1.picture1"), swap("p1.picture2"), track=track)
    assert sizes("ext")[-2:] == [(500, 1000)] * 2
    assert found("shape")[-1].get("style") == "left:25;width:50;height:100"
    assert ("word/old.png" in images(), len(found("wgp"))) == (track, 1 + track)


def test_a_headers_picture_is_swapped_and_the_bodys_stays():
    Path("old.png").write_bytes(png().getvalue())
    made = docx.Document()
    made.add_picture("old.png")
    made.sections[0].header.paragraphs[0].add_run().add_picture("old.png")
    made.save("a.docx")
    edit("a.docx", "b.docx", swap("header1"))
    package = Package(io.BytesIO(Path("b.docx").read_bytes()))
    shown = [package.related(part, "image") for part in (package.main, "word/header1.xml")]
    assert [package.read(part) == png().getvalue() for (part,) in shown] == [True, False]


@pytest.fixture
def _report(succeeds):
    spec = '{"title": "Sales 2024", "categories": ["Q1", "Q2"], "series": {"North": [1, 2]}}'
    Path("a.md").write_text(f"Intro\n\n```chart\n{spec}\n```\n")
    succeeds("create", "a.md", "--out", "a.docx")


@pytest.mark.usefixtures("_report")
class TestCharts:
    def test_a_tracked_change_has_a_chart_and_workbook_of_its_own(self):
        change = {"op": "chart", "at": "chart1", "title": "Sales 2025", "series": {"South": [7, 8]}}
        edit("a.docx", "b.docx", change, track=True)
        edit("b.docx", "old.docx", {"op": "reject"})
        edit("b.docx", "new.docx", {"op": "accept"})
        charts = {name: data for name, data in parts("a.docx").items() if "chart" in name or "xlsx" in name}
        assert {name: parts("old.docx")[name] for name in charts} == charts
        assert parts("new.docx").keys().isdisjoint(charts)
        assert "Q2\t8" in extract(Path("new.docx")).text
        assert found("docPr", "new.docx")[0].get("descr") == "Sales 2025"

    def test_new_data_goes_with_a_replacement_in_the_title(self):
        change = {"op": "chart", "at": "p2", "series": {"North": [7, 8]}}
        edit("a.docx", "b.docx", change, {"op": "replace", "old": "2024", "new": "2025"})
        assert "2024" not in extract(Path("b.docx")).text
        assert "Q2\t8" in extract(Path("b.docx")).text

    def test_a_description_that_someone_wrote_is_pointed_out(self):
        patch("a.docx", "word/document.xml", 'descr="Sales 2024"', 'descr="Sales doubled"')
        report = edit("a.docx", "b.docx", {"op": "chart", "at": "chart1", "series": {"North": [2, 1]}})
        assert [finding.code for finding in report.findings] == ["description_stale"]

    def test_a_place_without_one_is_refused_with_those_that_there_are(self):
        with pytest.raises(InputError, match="p1 holds no chart; name one of chart1"):
            edit("a.docx", "b.docx", {"op": "chart", "at": "p1", "title": "T"})


def test_an_untracked_swap_is_not_credited_to_whoever_inserted_the_picture():
    inserted = f'<w:ins w:id="1" w:author="Mei"><w:r><w:t>Look</w:t>{drawing(pic())}</w:r></w:ins>'
    document(p(inserted), parts=OLD)
    edit("a.docx", "b.docx", swap("picture1"), track=False)
    assert [len(each.findall(".//{*}drawing")) for each in (*found("ins"), *found("body"))] == [0, 1]


def test_a_floating_picture_keeps_its_centre():
    places = "".join(
        f'<wp:position{axis} relativeFrom="page"><wp:posOffset>100</wp:posOffset></wp:position{axis}>'
        for axis in "HV"
    )
    floating = drawing(pic()).replace("<wp:inline>", f"<wp:anchor>{places}").replace("wp:inline", "wp:anchor")
    document(p(f"<w:r>{floating}</w:r>"), parts=OLD)
    edit("a.docx", "b.docx", swap("picture1"))
    assert ([each.text for each in found("posOffset")], sizes()) == (["100", "350"], [(1000, 500)])
