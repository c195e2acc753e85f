"""What the builders make goes into other people's files as well as into our own."""

import io
import json
import re
import runpy
from functools import cache

import docx
import pytest

from artifacts.documents.commands.check import check
from artifacts.documents.content.blocks import Break, Heading, Paragraph, Table, plain
from artifacts.documents.content.details import Details
from artifacts.documents.content.language import ENGLISH
from artifacts.documents.content.markdown.reader import read_markdown
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.markup import select
from artifacts.documents.formats.word.writing import builder as word
from artifacts.documents.formats.word.writing.design import Design as WordDesign
from artifacts.documents.package.parts import Package
from tests.documents import SHARED, docx_bytes
from tests.reading import extract
from tests.specimens import changed_parts, parts, patch, png, shared

CHART = {"title": "Claims by year", "categories": ["2025", "2026"], "series": {"Claims": [14, 9]}}
SOURCE = f"""## Warranty

Parts are **covered** as [the terms](https://example.com/terms) say.

3. Call us
4. Send it back
   - in its box

<!-- Mention the hotline. -->

## Prices

| Cover | Price |
|-|-|
| Two years | 1,200 |

## Claims

```chart
{json.dumps(CHART)}
```

## Seal

![Our seal](seal.png)
"""
SHOWN = (
    "Parts are covered as the terms say.",
    "4. Send it back",
    "| Two years | 1,200 |",
    "Claims by year",
    "Our seal",
)
DETAILS = Details(ENGLISH)


def corpus(extension):
    return pytest.mark.parametrize(
        "path", sorted(SHARED.glob(f"corpus/*.{extension}")), ids=lambda path: path.name
    )


@cache
def validator():
    return runpy.run_path(shared("schemas/validate.py"))["errors"]


def blocks(source=SOURCE):
    return read_markdown(source, lambda name: png().getvalue(), [])


def opened(data):
    return Package(io.BytesIO(data), editable=True)


def with_fragments(data, target, *fragments):
    """All are built before any is placed, at the start of the body."""
    package = opened(data)
    builder = word.Builder(WordDesign(package, DETAILS), [])
    built = [piece for fragment in fragments for piece in builder.fragment(fragment)]
    select(package.tree(package.main), "w:body")[0][:0] = built
    package.save(target)
    return target


def assert_sound(before, after, office, changed):
    assert validator()(after) - validator()(before) == set()
    assert "broken_package" not in {finding.code for finding in check(after, office)}
    assert changed_parts(before, after) & parts(before).keys() <= {"[Content_Types].xml", *changed}
    read = extract(after)
    assert [words for words in SHOWN if words not in read.markdown] == []
    assert set(extract(before).text.splitlines()) <= set(read.text.splitlines())


@corpus("docx")
def test_fragments_in_a_real_document_are_valid_and_are_read_back(path, tmp_path, office):
    result = with_fragments(path.read_bytes(), tmp_path / "a.docx", blocks(), blocks())
    changed = ("document.xml", "_rels/document.xml.rels", "styles.xml", "numbering.xml")
    assert_sound(path, result, office, [f"word/{name}" for name in changed])
    assert extract(result).markdown.count("3. Call us") == 2


def test_a_fragment_adds_only_what_it_needs(tmp_path):
    (source := tmp_path / "a.docx").write_bytes(docx_bytes())
    result = with_fragments(source.read_bytes(), tmp_path / "b.docx", blocks("## Terms\n\nText"))
    assert changed_parts(source, result) == {"word/document.xml"}
    result = with_fragments(source.read_bytes(), tmp_path / "c.docx", blocks("```\ncode\n```"))
    old, new = ({style.name for style in docx.Document(one).styles} for one in (source, result))
    assert new - old == {"Code"}


def test_a_fragment_takes_no_id_that_the_document_has(make, tmp_path, photo):
    made = make(f"## One\n\n## Two\n\n![]({photo})", "docx")
    body = docx.Document(with_fragments(made.path.read_bytes(), tmp_path / "b.docx", blocks())).element
    for path in ("//w:bookmarkStart/@w:id", "//w:bookmarkStart/@w:name", "//wp:docPr/@id"):
        assert len(set(body.xpath(path))) == len(body.xpath(path)) > 2


def test_a_fragment_for_a_header_has_its_picture_there(tmp_path):
    letter = docx.Document()
    letter.sections[0].header.paragraphs[0].text = "Larkspur"
    letter.save(data := io.BytesIO())
    package = opened(data.getvalue())
    (header,) = package.related(package.main, "header")
    package.tree(header).extend(
        word.Builder(WordDesign(package, DETAILS), []).fragment(blocks("![](a.png)"), header)
    )
    package.save(tmp_path / "a.docx")
    part = docx.Document(tmp_path / "a.docx").sections[0].header.part
    assert part.related_parts[part.element.xpath("//a:blip/@r:embed")[0]].blob == png().getvalue()


def test_a_page_break_that_ends_a_fragment_is_kept_and_does_not_reach_the_next(tmp_path):
    result = with_fragments(docx_bytes(), tmp_path / "a.docx", [Break.PAGE], [Paragraph("Text")])
    body = docx.Document(result).element
    assert (body.xpath("//w:br/@w:type"), body.xpath("//w:pageBreakBefore")) == (["page"], [])


def test_blocks_that_were_read_can_be_built(make, tmp_path):
    read = extract(make("## Terms\n\n1. a\n2. b\n\n| x | y |\n|-|-|\n| 1 | 2 |", "docx").path).blocks
    again = extract(with_fragments(docx_bytes(), tmp_path / "b.docx", read)).blocks
    assert [type(block) for block in again[:4:3]] == [Heading, Table]
    assert list(map(plain, again[:4])) == ["Terms", "1. a", "2. b", "x\ty\n1\t2"]


def test_strict_open_xml_is_refused_rather_than_mixed_with_ours(tmp_path):
    (path := tmp_path / "a.docx").write_bytes(docx_bytes())
    kind = re.search(r'"([^"]*/officeDocument)"', parts(path)["_rels/.rels"].decode())[1]
    patch(
        path,
        "_rels/.rels",
        f'{kind}"',
        'http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument"',
    )
    with pytest.raises(InputError, match="Strict Open XML"):
        WordDesign(opened(path.read_bytes()), DETAILS)
