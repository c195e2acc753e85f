"""The runs of a field, such as a page number, whose text Word keeps up to date. `look` is a run's properties."""

from artifacts.documents.formats.ooxml.markup import escape

_OPENING = '<w:t xml:space="preserve">'


def run(content: str, look: str = "") -> str:
    return f"<w:r><w:rPr>{look}</w:rPr>{content}</w:r>" if look else f"<w:r>{content}</w:r>"


def text_run(text: str, look: str = "") -> str:
    words = escape(text).replace("\n", f"</w:t><w:br/>{_OPENING}").replace("\t", f"</w:t><w:tab/>{_OPENING}")
    return run(f"{_OPENING}{words}</w:t>", look)


def field_mark(kind: str, look: str = "") -> str:
    return run(f'<w:fldChar w:fldCharType="{kind}"/>', look)


def field_start(code: str, look: str = "") -> str:
    instruction = run(f'<w:instrText xml:space="preserve"> {escape(code)} </w:instrText>', look)
    return field_mark("begin", look) + instruction + field_mark("separate", look)


def field(code: str, shown: str, look: str = "") -> str:
    return field_start(code, look) + text_run(shown, look) + field_mark("end", look)


def bookmarked(key: int, name: str, runs: str) -> str:
    return f'<w:bookmarkStart w:id="{key}" w:name="{name}"/>{runs}<w:bookmarkEnd w:id="{key}"/>'
