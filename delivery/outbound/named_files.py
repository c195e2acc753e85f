"""Which of some files a reply names beyond doubt. Where chats share a folder, the sweep sends no other."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from artifacts.models.search_tokens import fold

_MAX_FOLDERS = 4


def named_in(text: str, paths: Collection[str]) -> set[str]:
    """A name that several of the files have names none of them: it takes enough of the path to tell them apart."""
    text = fold(unquote(text).replace("\\_", "_"))
    text = re.sub(r"(?<![\w./])\./", "", text)
    endings = {path: list(_endings(fold(path))) for path in paths}
    uses = Counter(ending for own in endings.values() for ending in own)
    said = {ending for ending, count in uses.items() if count == 1 and ending in text}
    # 報告.docx is not named by 年度報告.docx, though no space parts a name from the words before it.
    longer = {own[0] for own in endings.values() if own[0] in text}
    return {
        path
        for path, own in endings.items()
        if any(_stands_alone(ending, text, longer) for ending in own if ending in said)
    }


def _endings(path: str) -> Iterator[str]:
    """The name, the name under more and more of its folders, and the whole path."""
    parts = path.split("/")
    yield from ("/".join(parts[-count:]) for count in range(1, min(len(parts), _MAX_FOLDERS + 2)))
    yield path


def _stands_alone(ending: str, text: str, names: Collection[str]) -> bool:
    for name in names:
        if name != ending and name.endswith(ending):
            text = text.replace(name, " ")
    # Neither the end of a longer name or of some other path, nor the beginning of one.
    before, after = r"(?<![a-z0-9/])(?<!\w[._-])", r"(?![a-z0-9]|[._-][a-z0-9])"
    return re.search(before + re.escape(ending) + after, text) is not None
