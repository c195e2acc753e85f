"""Word files of hand-written XML, with the styles, lists and parts that a test of reading needs."""

from pathlib import Path

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.specimens import run

NAMESPACES = (
    nsdecls("w", "r", "m", "wp", "a")
    + ' xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"'
)
KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def elements(xml):
    return list(parse_xml(f"<w:all {NAMESPACES}>{xml}</w:all>"))


def p(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def table(*rows, properties=""):
    """Each cell is the XML inside its `w:tc`."""
    grid = '<w:gridCol w:w="2000"/>' * len(rows[0])
    body = "".join(f"<w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in row)}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"


def style(name, looks="", kind="character", based_on="", more=""):
    parent = f'<w:basedOn w:val="{based_on}"/>' if based_on else ""
    inner = f'<w:name w:val="{name}"/>{parent}' + (f"<w:rPr>{looks}</w:rPr>" if looks else "") + more
    return f'<w:style w:type="{kind}" w:styleId="{name}">{inner}</w:style>'


def field(code, result=None):
    edge = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    shown = "" if result is None else edge("separate") + run(result)
    return f'{edge("begin")}<w:r><w:instrText xml:space="preserve">{code}</w:instrText></w:r>{shown}{edge("end")}'


def story(kind, xml):
    """A header, a footer or the notes, as one of `document`'s parts."""
    root = {"header": "hdr", "footer": "ftr"}.get(kind, kind)
    return kind, f"{WORD_TYPE}.{kind}+xml", f"<w:{root} {NAMESPACES}>{xml}</w:{root}>".encode()


def document(body, *, styles="", lists="", section="", parts=None, even_pages=False, path="a.docx"):
    """`parts` gives the kind, content type and bytes of each by its name, which is also its relationship's id."""
    made = docx.Document()
    last = made.element.body[-1]
    for element in elements(body):
        last.addprevious(element)
    for element in elements(section):
        last.insert(len(last) - 1 if element.tag.endswith("titlePg") else 0, element)
    made.styles.element.extend(elements(styles))
    for element in elements(lists):
        numbering = made.part.numbering_part.element
        numbering.insert(0 if element.tag.endswith("abstractNum") else len(numbering), element)
    made.settings.odd_and_even_pages_header_footer = even_pages
    for name, (kind, content_type, data) in (parts or {}).items():
        part = Part(PackURI(f"/word/{name}"), content_type, data, made.part.package)
        made.part.rels.add_relationship(f"{KINDS}/{kind}", part, name)
    made.save(path)
    return Path(path)


def heading(text, level=1):
    return p(text, f'<w:pStyle w:val="Heading{level}"/>')


def item(content, depth=0, key=90, properties=""):
    return p(content, f'{properties}<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{key}"/></w:numPr>')


def scheme(*levels, key=90):
    """A list for `document`, whose levels are each a format and a pattern, such as ("decimal", "%1.")."""
    own = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (format, text) in enumerate(levels)
    )
    instance = f'<w:num w:numId="{key}"><w:abstractNumId w:val="{key}"/></w:num>'
    return f'<w:abstractNum w:abstractNumId="{key}">{own}</w:abstractNum>{instance}'
