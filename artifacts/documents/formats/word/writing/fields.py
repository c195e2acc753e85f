"""The runs of a field, such as a page number, whose text Word keeps up to date."""

from artifacts.documents.formats.ooxml.markup import escape


def text_run(text: str) -> str:
    return f'<w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def field_mark(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def field_start(code: str) -> str:
    instruction = f'<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>'
    return field_mark("begin") + instruction + field_mark("separate")


def field(code: str, shown: str) -> str:
    return field_start(code) + text_run(shown) + field_mark("end")
