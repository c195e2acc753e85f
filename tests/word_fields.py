"""A Word report with numbered headings, contents, captions, a note and cross-references, all up to date."""

import docx

from tests.specimens import run
from tests.word_specimens import document, field, p, story, style

_LIST = '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'
_GALLERY = '<w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj></w:sdtPr>'
_TAB = "<w:r><w:tab/></w:r>"
_LEVELS = (("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"))
_STOPS = (
    '<w:tabs><w:tab w:val="left" w:pos="880"/><w:tab w:val="right" w:leader="dot" w:pos="8630"/></w:tabs>'
)
STYLES = "".join(
    style(f"toc {level}", kind="paragraph", more=f'<w:pPr><w:ind w:left="{220 * (level - 1)}"/></w:pPr>')
    for level in (1, 2)
)


def lists(levels=_LEVELS):
    own = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (kind, text) in enumerate(levels)
    )
    return f'<w:abstractNum w:abstractNumId="90">{own}</w:abstractNum>{_LIST}'


def edge(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def marked(name, content):
    key = sum(ord(each) * 31**index for index, each in enumerate(name)) % 10**6
    return f'<w:bookmarkStart w:id="{key}" w:name="{name}"/>{content}<w:bookmarkEnd w:id="{key}"/>'


def clause(depth, content, more=""):
    return p(content, f'{more}<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="90"/></w:numPr>')


def heading(level, words):
    looks = f'<w:pStyle w:val="Heading{level}"/>' + "<w:pageBreakBefore/>" * (level == 1)
    return clause(level - 1, marked(f"_Toc{words}", marked(f"_Ref{words}", run(words))), looks)


def caption(number, words, code=r"SEQ Figure \* ARABIC", prefix=""):
    label = marked(f"_Ref{words}", run("Figure ") + prefix + field(code, number))
    return p(marked(f"_Toc{words}", label + run(f": {words}")), '<w:pStyle w:val="Caption"/>')


def contents(code, *entries, maker="word"):
    """An entry is its level, its label, its words and its page. Only Word ends the field in a paragraph of its own."""
    lines = []
    for _, label, words, page in entries:
        shown = run(page) if maker == "libreoffice" else field(rf"PAGEREF _Toc{words} \h", page)
        parts = [*map(run, label.split("\t")), *[shown] * bool(page)]
        whole = field(f"PAGEREF _Toc{words}", f"{label}\t{page}").replace("\t", "</w:t><w:tab/><w:t>")
        content = whole if maker == "resaved" else _TAB.join(parts)
        lines.append(f'<w:hyperlink w:anchor="_Toc{words}">{content}</w:hyperlink>')
    lines[0] = f"{edge('begin')}<w:r><w:instrText>{code}</w:instrText></w:r>{edge('separate')}{lines[0]}"
    lines[-1] += edge("end") * (maker != "word")
    own = (
        p(line, f'<w:pStyle w:val="toc {entry[0]}"/>{_STOPS}')
        for line, entry in zip(lines, entries, strict=True)
    )
    return f"<w:sdt>{_GALLERY}<w:sdtContent>{''.join(own)}{p(edge('end')) * (maker == 'word')}</w:sdtContent></w:sdt>"


def note(key):
    return marked(f"_RefNote{key}", f'<w:r><w:footnoteReference w:id="{key}"/></w:r>')


def written(*body, notes=(), levels=_LEVELS):
    own = "".join(f'<w:footnote w:id="{key}">{p(text)}</w:footnote>' for key, text in enumerate(notes, 1))
    parts = {"footnotes.xml": story("footnotes", own)} if notes else {}
    made = docx.Document(path := document("".join(body), styles=STYLES, lists=lists(levels), parts=parts))
    # The library's hundreds of styles take longer to validate than all the rest.
    for each in list(made.styles.element)[1:]:
        if getattr(each, "name_val", "") not in (
            "Normal",
            "heading 1",
            "heading 2",
            "caption",
            "toc 1",
            "toc 2",
        ):
            made.styles.element.remove(each)
    for key, relationship in list(made.part.rels.items()):
        if relationship.reltype.endswith("stylesWithEffects"):
            del made.part.rels[key]
    made.save(path)
    return path


def report(maker="word", *, has_pages=True):
    entries = (
        (1, "1.\tScope", "Scope", "2"),
        (2, "1.1\tGoods", "Goods", "2"),
        (1, "2.\tTerms", "Terms", "3"),
    )
    entries = (*entries, (1, "3.\tLaw", "Law", "4"))
    code = r'TOC \o "1-2" \h \z \u' + r" \n" * (not has_pages)
    return written(
        contents(code, *((*each[:3], each[3] * has_pages) for each in entries), maker=maker),
        heading(1, "Scope"),
        p("What is covered."),
        heading(2, "Goods"),
        caption("1", "Chairs"),
        heading(1, "Terms"),
        p("Payment is due."),
        caption("2", "Prices"),
        heading(1, "Law"),
        p(
            run("See ")
            + field(r"REF _RefPrices \h", "Figure 2")
            + run(" in ")
            + field(r"REF _RefTerms \r", "2")
        ),
    )
