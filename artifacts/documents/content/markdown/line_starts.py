"""Tells a source line that begins something new from one that an editor wrapped, where the line above is long."""

import re
from collections.abc import Sequence

from artifacts.documents.content.spans import Span, joined

_ITEM = re.compile(
    r"\s*(?:\d{1,2}(?:\.\d{1,2})+\.?\s*[^\sa-z\d]|[(（]\w{1,4}[)）]|\w{1,3}[.)]\s|[①-⑳]|\d{1,2}\u3000|[１-９] "
    r"|[—―]|-- )"
)
_ALWAYS = re.compile(r"\s*(?:※|[一二三四五六七八九十]{1,3}[、\u3000]|（[一二三四五六七八九十]{1,3}）)")
_CLAUSE_END = re.compile(r"""(?:[.;:?!。；：？！]["”'’)）」]?|[;,] (?:and|or))$""")


def begins_anew(above: Sequence[Span], below: Sequence[Span]) -> bool:
    """A numbered clause, a note or an attribution does, and so does the text below a callout's title or a bold line."""
    first, second = joined(*above), joined(*below)
    if _ALWAYS.match(second) or (_ITEM.match(second) and _CLAUSE_END.search(first)):
        return True
    is_bold = all(span.bold for span in above) and not below[0].bold
    is_title = first.startswith("[!") and not re.search(r"[.,;。，、；]$|\. |。", first)
    return (is_bold or is_title) and not second[0].islower()
