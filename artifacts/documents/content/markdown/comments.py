"""Comments that ask for something: a new page, its orientation, the contents or a slide's layout."""

import re

from artifacts.documents.content.blocks import Aside, Break, Note
from artifacts.documents.content.markdown.images import Layout
from artifacts.documents.content.markdown.source import Source

_BREAKS = {"pagebreak": Break.PAGE, "newpage": Break.PAGE, "clearpage": Break.PAGE}
_BREAKS |= {"landscape": Break.LANDSCAPE, "portrait": Break.PORTRAIT, "/landscape": Break.PORTRAIT}
_BREAKS |= {"endlandscape": Break.PORTRAIT, "toc": Break.CONTENTS, "tableofcontents": Break.CONTENTS}
_LAYOUT = re.compile(r"_?(?:layout|class) ?[:=] ?[\"']?([\w -]{1,40})[\"']?", re.IGNORECASE)
# Marp's.
_DIRECTIVE = re.compile(r"(_[a-z]\w+|paginate|theme|background[A-Z]\w+|headingDivider|\.slide): .*")


def read_comment(text: str, source: Source) -> list[Break | Layout | Note]:
    """What `<!-- text -->` asks for. Any other is a remark for the speaker."""
    if found := _BREAKS.get(re.sub(r"^orientation:|[\s\\_-]", "", text.lower())):
        return [found]
    if text == "fit":
        return []
    if layout := _LAYOUT.fullmatch(text):
        return [Layout(layout[1].strip().lower(), source.line, may_lead=True)]
    if _DIRECTIVE.fullmatch(text):
        source.skip(f"<!-- {text} -->")
        return []
    return [Note(Aside.SPEAKER_NOTES, text)]
