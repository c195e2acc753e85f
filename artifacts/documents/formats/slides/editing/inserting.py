"""What `insert` makes of its Markdown, which depends on what it goes beside."""

from artifacts.documents.content.blocks import Break, Heading, Note
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.requests import Beside
from artifacts.documents.errors import InputError
from artifacts.documents.formats.slides.editing import prose, tables, texts
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.targets import FRAMES, Kind, Target, target_of
from artifacts.documents.formats.slides.layouts import placeholder_type


def insert(deck: Deck, beside: Beside, content: Fragment) -> None:
    target = None if beside.edge else target_of(deck, beside.at)
    where = beside.named(target.at if target else "")
    if target and target.holder is Kind.TABLE and target.kind is not Kind.TABLE and content.rows is not None:
        line = (
            target
            if target.kind is Kind.COLUMN
            else target._replace(kind=Kind.ROW, at=f"{target.whole}.r{target.row}")
        )
        tables.insert_lines(deck, line, beside, content.rows)
    elif (
        target is None or target.kind is Kind.SLIDE or (target.holder is Kind.TITLE and _opens_slide(content))
    ):
        # The builder is loaded only for what needs it.
        from artifacts.documents.formats.slides.editing.new_slides import insert_slides, topics_in

        where = beside.named(target.slide_at if target else "")
        insert_slides(
            deck, topics_in(prose.blocks_of(content)), beside, target.slide if target else None, where
        )
    elif target.kind in (Kind.ROW, Kind.COLUMN):
        tables.rows_in(content, f"a place beside {target.at}")
    elif target.kind not in (*FRAMES, *texts.TEXTS):
        raise target.refusal()
    elif _opens_slide(content) and target.holder is not Kind.NOTES:
        raise InputError(
            f"`#` and `##` begin a slide, which goes beside {target.slide_at}; write `###` for a subheading."
        )
    elif target.holder is Kind.NOTES or (
        target.kind in texts.TEXTS and target.holder is not Kind.TITLE and _is_text(content)
    ):
        texts.insert_text(deck, target, beside.is_after, content, where)
    else:
        _beside_shape(deck, target, beside, content, where)


def _opens_slide(content: Fragment) -> bool:
    return "#" in content.markdown and any(
        isinstance(each, Heading) and each.level < 3 for each in content.blocks
    )


def _is_text(content: Fragment) -> bool:
    return (content.is_one_paragraph and content.rows is None) or all(
        map(prose.is_prose, prose.blocks_of(content))
    )


def _beside_shape(deck: Deck, target: Target, beside: Beside, content: Fragment, where: str) -> None:
    from artifacts.documents.formats.slides.editing import additions, whole_slide

    blocks = [each for each in prose.blocks_of(content) if not isinstance(each, Note | Break)]
    if len(blocks) < len(prose.blocks_of(content)) or not blocks:
        raise InputError(
            f"Notes and breaks do not go beside a shape: `set` {target.slide_at}.notes, or `insert` a slide."
        )
    if content.rows is not None and all(map(prose.is_prose, blocks)):
        raise InputError(
            f"Rows go beside a row, such as {target.whole if target.kind is Kind.TABLE else 'slide3.t1'}.r1; "
            "a new table needs a line like `|---|---|` under its header."
        )
    if target.holder is Kind.TITLE and _is_text(content):
        slide = target._replace(kind=Kind.SLIDE, at=target.slide_at)
        bodies = whole_slide.bodies_on(deck, slide, target)
        if body := next(
            (each for each in bodies if placeholder_type(each.shape)), None
        ) or whole_slide.waiting_body(deck, slide):
            texts.insert_text(
                deck, Target(Kind.SHAPE, body.at, target.slide, body.at, body.shape), False, content, where
            )
            return
    additions.add_content(deck, target, blocks, beside.is_after, where)
