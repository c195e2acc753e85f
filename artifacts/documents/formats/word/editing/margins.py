"""Gives a header or footer to a docx that has none."""

from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.spans import lines_of
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.new_text import Writer
from artifacts.documents.formats.word.editing.properties import ensure, made, place, put
from artifacts.documents.formats.word.runs import is_on
from artifacts.documents.formats.word.writing.design import word_type
from artifacts.documents.package.elements import RELATIONSHIP_NAMESPACES, attribute, find, local, namespace


def add_margin(draft: Draft, kind: str, content: Fragment) -> None:
    """Later sections take it from the first."""
    package = draft.package
    root = {"header": "hdr", "footer": "ftr"}[kind]
    blank = f'<w:{root} xmlns:w="{namespace(draft.body)[1:-1]}"/>'
    part, key = package.add(package.main, kind, f"word/{kind}1.xml", word_type(kind), blank)
    writer, style = draft.shared(Writer), draft.styles.get(kind)
    with writer.noting(content):
        paragraphs = [writer.paragraph(None, line, part) for line in lines_of(content.text) if line]
    for paragraph in paragraphs or [made(draft.body, "p")]:
        if style is not None:
            put(ensure(paragraph, "pPr"), "pStyle", val=attribute(style, "styleId"))
        if kind == "footer":
            put(ensure(paragraph, "pPr"), "jc", val="center")
        package.tree(part).append(paragraph)
    draft.inserted(paragraphs)
    sections = (
        each for each in draft.body.iter("{*}sectPr") if local(next(each.iterancestors())) != "sectPrChange"
    )
    section = next(sections, None)
    reference = place(
        ensure(draft.body, "sectPr") if section is None else section,
        made(draft.body, f"{kind}Reference", type="default"),
    )
    reference.set(RELATIONSHIP_NAMESPACES[package.is_strict] + "id", key)
    cover = ", from the second page on, since the first is set apart" * is_on(find(section, "titlePg"))
    draft.report.done.append(f'Added a {kind}{cover}: "{content.text}"')
