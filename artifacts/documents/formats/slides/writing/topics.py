"""Cuts a document into what each slide is about, and tells what is shown from what is only said."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from artifacts.documents.content.blocks import (
    BULLET,
    Break,
    Callout,
    Caption,
    Chart,
    Columns,
    Diagram,
    Equation,
    Heading,
    ListItem,
    NewBlock,
    Note,
    Paragraph,
    Picture,
    Role,
    Table,
    every_block,
)
from artifacts.documents.content.spans import cut, joined, restyled, spans_of
from artifacts.documents.content.text_width import text_width

Prose = Heading | Paragraph | ListItem
Figure = Picture | Chart | Diagram
Content = Prose | Table | Figure | Equation | Callout | Columns

# The layout of the place where the source asks for the agenda.
CONTENTS = "\0contents"
_NOTES = re.compile(
    r"^(notes|speaker(?:'s)? notes?|演?[講讲]者[備备][註注]|[講讲]稿|備忘稿|(?:発表者|スピーカー)?ノート)"
    r" ?[:：]\s*",
    re.IGNORECASE | re.MULTILINE,
)
_HERO = re.compile(r"[A-Z]{0,3}[$€£¥￥] ?\d[\d.,]* ?\w{0,7}\+?|[+−-]?\d[\d.,]* ?[%％x×倍]")
AGENDA = re.compile(
    "(today's |meeting )?(agenda|outline|(table of )?contents)|(本日の?|今日|會議|簡報)?"
    "(議程|议程|大綱|大纲|目錄|目录|目次|アジェンダ|議題)",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(thank(s(?! to)| you)|(any )?questions\b(?=$| (and|&))|q ?[&＆] ?a"
    "|[謝谢感][謝谢](?!祭)|敬請指教|ご清聴|ありがとう|質疑応答|問[與与]答).{0,24}",
    re.IGNORECASE,
)


@dataclass
class Topic:
    """One slide, or several where its content is long."""

    title: str
    content: list[Content] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    continues: bool = False
    level: int = 2
    layout: str = ""


def read_topics(blocks: Sequence[NewBlock], given_title: str | None) -> tuple[Topic, list[Topic]]:
    """The opening, which is the title and whatever stands before the first slide, and the slides.

    A first `#` heading is the title unless another is given. With None there is no title at all.
    """
    rest = list(blocks)
    opening = Topic(given_title or "")
    first = next((block for block in rest if not isinstance(block, Note | Break)), None)
    if isinstance(first, Heading) and first.level == 1 and given_title in ("", first.text):
        opening.title, opening.layout = first.text, first.layout
        rest.remove(first)
    slide_level = max(2, min((block.level for block in rest if isinstance(block, Heading)), default=2))
    topics, in_notes, after_break = [opening], False, False
    for before, block in zip([None, *rest], rest, strict=False):
        if isinstance(block, Heading) and isinstance(before, Heading) and _HERO.fullmatch(block.text):
            # A figure that is made large by a heading's marks belongs to the slide above it.
            block = block if block.level > slide_level else Paragraph(restyled(block.text, bold=True))
        if isinstance(block, Heading) and block.number:
            block = replace(block, text=joined(block.number, " ", block.text), number="")
        if block is Break.CONTENTS:
            topics.append(Topic("", layout=CONTENTS))
            after_break = True
        elif isinstance(block, Break):
            in_notes, after_break = False, bool(topics[-1].content) or topics[-1] is opening
        elif isinstance(block, Note):
            topics[-1].notes.append(_NOTES.sub("", block.text))
        elif isinstance(block, Heading) and (
            block.level <= slide_level or after_break or isinstance(before, Break)
        ):
            topics.append(Topic(block.text, level=block.level, layout=block.layout))
            in_notes = after_break = False
        else:
            if after_break:
                last = next(each for each in reversed(topics) if each.layout != CONTENTS)
                # A quote stands by itself.
                title = "" if isinstance(block, Paragraph) and block.role is Role.QUOTE else last.title
                topics.append(Topic(title, continues=last is not opening))
            in_notes, after_break = _add(topics[-1], block, in_notes), False
    return opening, topics[1:]


def _add(topic: Topic, block: Content, in_notes: bool) -> bool:
    """Returns whether the notes have begun. They hold only text, so a table after them is still shown."""
    if not isinstance(block, Paragraph | ListItem):
        if isinstance(block, Table) and block.caption:
            topic.content.append(Paragraph(restyled(caption_text(block.caption), bold=True)))
        topic.content += opened([block]) if isinstance(block, Columns) and len(block.columns) < 2 else [block]
        if isinstance(block, Callout | Columns):
            topic.notes += [_NOTES.sub("", one.text) for one in every_block([block]) if isinstance(one, Note)]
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


def caption_text(caption: Caption | None) -> str:
    return joined(caption.label, "  " * bool(caption.label and caption.text), caption.text) if caption else ""


def is_section(topic: Topic) -> bool:
    """A heading alone, or a `#` with a line under it."""
    if topic.level > 1 or len(topic.content) != 1:
        return not topic.content
    (line,) = topic.content
    return isinstance(line, Paragraph) and line.role is Role.BODY and text_width(line.text, 1) < 60


def is_closing(topic: Topic) -> bool:
    return _CLOSING.fullmatch(topic.title.strip(" !！.。?？")) is not None


def with_agenda(topics: list[Topic], title: str, is_asked: bool) -> list[Topic]:
    """It lists the sections, or the slides where there are not at least two. A closing "Thank you" is neither."""
    place = next((at for at, each in enumerate(topics) if each.layout == CONTENTS), None)
    topics = [each for each in topics if each.layout != CONTENTS]
    if not topics or (place is None and not is_asked):
        return topics
    # An empty heading just above the place is the agenda's own.
    if place and not topics[place - 1].content and AGENDA.fullmatch(topics[place - 1].title):
        title = topics.pop(place := place - 1).title
    listed = [each for each in topics if each.title and not each.continues]
    if len(listed) > 1 and (is_closing(listed[-1]) or not listed[-1].content):
        listed.pop()
    if len(sections := list(filter(is_section, listed))) > 1:
        listed = sections
    items: list[Content] = [
        ListItem(0, f"{number}.", joined(*(span for span in spans_of(each.title) if not span.note)))
        for number, each in enumerate(listed, 1)
    ]
    topics.insert(place or 0, Topic(title, items, layout="agenda"))
    return topics


def opened(blocks: Iterable[NewBlock]) -> list[Content]:
    """Callouts and columns as what they hold, one thing after the other."""
    found: list[Content] = []
    for block in every_block(blocks):
        if isinstance(block, Callout):
            found += [Heading(3, block.title)] * bool(block.title)
        elif not isinstance(block, Columns | Note | Break):
            found.append(block)
    return found
