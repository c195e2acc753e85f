"""Cuts a document into what each slide is about, and tells what is shown from what is only said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from artifacts.documents.content.blocks import (
    BULLET,
    Break,
    Chart,
    Heading,
    ListItem,
    NewBlock,
    Note,
    Paragraph,
    Picture,
    Role,
    Table,
)
from artifacts.documents.content.spans import cut

Prose = Heading | Paragraph | ListItem
Content = Prose | Table | Picture | Chart

_NOTES = re.compile(
    r"^(notes|speaker(?:'s)? notes?|演?[講讲]者[備备][註注]|[講讲]稿|備忘稿|(?:発表者|スピーカー)?ノート)"
    r" ?[:：]\s*",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class Topic:
    """One slide, or several where its content is long."""

    title: str
    content: list[Content] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    continues: bool = False
    level: int = 2


def read_topics(blocks: Sequence[NewBlock], given_title: str | None) -> tuple[Topic, list[Topic]]:
    """The opening, which is the title and whatever stands before the first slide, and the slides.

    A first `#` heading is the title unless another is given. With None there is no title at all.
    """
    rest = list(blocks)
    opening = Topic(given_title or "")
    first = next((block for block in rest if not isinstance(block, Note | Break)), None)
    if isinstance(first, Heading) and first.level == 1 and given_title in ("", first.text):
        opening.title = first.text
        rest.remove(first)
    slide_level = max(2, min((block.level for block in rest if isinstance(block, Heading)), default=2))
    topics, in_notes, after_break = [opening], False, False
    for block in rest:
        if isinstance(block, Break):
            in_notes, after_break = False, bool(topics[-1].content) or topics[-1] is opening
        elif isinstance(block, Note):
            topics[-1].notes.append(_NOTES.sub("", block.text))
        elif isinstance(block, Heading) and (block.level <= slide_level or after_break):
            topics.append(Topic(block.text, level=block.level))
            in_notes = after_break = False
        else:
            if after_break:
                topics.append(Topic(topics[-1].title, continues=len(topics) > 1))
            in_notes, after_break = _add(topics[-1], block, in_notes), False
    return opening, topics[1:]


def _add(topic: Topic, block: Content, in_notes: bool) -> bool:
    """Returns whether the notes have begun. They hold only text, so a table after them is still shown."""
    if not isinstance(block, Paragraph | ListItem):
        topic.content.append(block)
        return in_notes and not isinstance(block, Heading)
    words = block.text
    is_code = isinstance(block, Paragraph) and block.role is Role.CODE
    if in_notes:
        mark = "" if isinstance(block, Paragraph) else "• " if block.marker == BULLET else f"{block.marker} "
        topic.notes.append(mark + words)
    elif not is_code and (label := _NOTES.search(words)):
        if label.start():
            topic.content.append(replace(block, text=cut(block.text, 0, label.start() - 1)))
        topic.notes.append(words[label.end() :])
        return True
    else:
        topic.content.append(block)
    return in_notes


def agenda(topics: Sequence[Topic], title: str) -> Topic:
    """The sections, or the slides where there are not at least two sections. A closing "Thank you" is neither."""
    topics = topics if topics[-1].content else topics[:-1] or topics
    sections = [topic for topic in topics if not topic.content]
    listed = sections if len(sections) > 1 else [topic for topic in topics if not topic.continues]
    return Topic(title, [ListItem(0, f"{number}.", topic.title) for number, topic in enumerate(listed, 1)])
