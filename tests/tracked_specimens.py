"""The XML of Word's tracked changes, for `word_specimens.document`."""

from itertools import count

from tests.specimens import run
from tests.word_specimens import p

_IDS = count(100)


def by(author="Mei"):
    return f'w:id="{next(_IDS)}" w:author="{author}" w:date="2025-04-02T09:00:00Z"'


def mark(tag, author="Mei", more=""):
    return f"<w:{tag} {by(author)} {more}/>"


def tracked(tag, content, author="Mei"):
    content = content if content.startswith("<") else run(content)
    if tag == "del":
        for live, gone in (("t", "delText"), ("instrText", "delInstrText")):
            content = content.replace(f"<w:{live} ", f"<w:{gone} ").replace(f"</w:{live}>", f"</w:{gone}>")
    return f"<w:{tag} {by(author)}>{content}</w:{tag}>"


def new(content, author="Mei"):
    return tracked("ins", content, author)


def old(content, author="Mei"):
    return tracked("del", content, author)


def ending(tag, author="Mei"):
    """The properties of a paragraph whose mark is tracked."""
    return f"<w:rPr>{mark(tag, author)}</w:rPr>"


def whole(tag, text, author="Mei"):
    return p(tracked(tag, text, author), ending(tag, author))


def moved(tag, text, name="move1"):
    key = next(_IDS)
    start = f'<w:{tag}RangeStart w:id="{key}" w:author="Mei" w:date="2025-04-02T09:00:00Z" w:name="{name}"/>'
    return p(start + tracked(tag, text), ending(tag)) + f'<w:{tag}RangeEnd w:id="{key}"/>'


def formerly(kind, properties="", author="Mei"):
    return f"<w:{kind}Change {by(author)}><w:{kind}>{properties}</w:{kind}></w:{kind}Change>"


def cell(text, properties="", width=2000):
    content = text if text.startswith("<w:p") else p(text)
    return f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{properties}</w:tcPr>{content}</w:tc>'


def row(*cells, properties=""):
    own = (each if each.startswith("<w:tc>") else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(own)}</w:tr>"


def tracked_row(tag, *texts, author="Mei"):
    return row(*(whole(tag, text, author) for text in texts), properties=mark(tag, author))


def grid(columns, *rows, properties="", former=""):
    widths = '<w:gridCol w:w="2000"/>' * columns
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{widths}{former}</w:tblGrid>{''.join(rows)}</w:tbl>"
