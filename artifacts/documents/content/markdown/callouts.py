"""The many names of the five kinds of callout."""

import re
from dataclasses import replace

from artifacts.documents.content.blocks import Callout, ListItem, NewBlock, Paragraph
from artifacts.documents.content.spans import cut, spans_of

_NAMES = {
    "note": "note notes info information abstract summary example question faq seealso todo remark nb "
    "註 注 注記 備註 备注 備考 說明 说明 補足 補充 补充 メモ 參考 参考 참고",
    "tip": "tip tips hint success 提示 小提示 建議 建议 ヒント ポイント 팁",
    "important": "important 重要 重點 重点 重要事項 重要提醒 중요",
    "warning": "warning warn attention alert 警告 注意 注意事項 注意事项 請注意 ご注意 提醒 경고 주의",
    "caution": "caution danger error failure bug 危險 危险 危険 小心 위험",
}
KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_ALERT = re.compile(r"\[!(\w{1,20})\][+-]? *([^\n]*)\n?")
_LABEL = re.compile(r"[^\w\n]{0,4}(\w{1,12}) ?(?:[:：！!】]\s*|\n|$)")
_LONGEST_TITLE, _LONGEST_SENTENCE = 140, 60


class DefaultTitle(str):
    """One that the author did not write, and that is put into the document's language."""


def titled(name: str, title: str, blocks: list[NewBlock]) -> Callout:
    kind = KINDS.get(name, "note")
    if not title and name:
        title = DefaultTitle(name.capitalize()) if name in _NAMES else name.capitalize()
        title = (
            DefaultTitle(kind.capitalize())
            if name in ("info", "warn", "alert", "danger", "success")
            else title
        )
    # One in a list's item is not indented again within itself.
    depth = min((each.depth for each in blocks if isinstance(each, Paragraph | ListItem)), default=0)
    inner = (replace(b, depth=b.depth - depth) if isinstance(b, Paragraph | ListItem) else b for b in blocks)
    return Callout(kind, title, tuple(inner))


def labelled(blocks: list[NewBlock]) -> Callout | None:
    """Of blocks that begin with `[!NOTE]` or `**Note:**`."""
    if not blocks or not isinstance(first := blocks[0], Paragraph):
        return None
    text = first.text
    if alert := _ALERT.match(text):
        longest = _LONGEST_SENTENCE if alert[2].endswith((".", "。")) else _LONGEST_TITLE
        has_title = len(alert[2]) <= longest and (alert.end() < len(text) or len(blocks) > 1)
        name, title = alert[1].lower(), alert[2] if has_title else ""
        start = alert.end() if has_title else alert.start(2)
    elif (
        (label := _LABEL.match(text))
        and label[1].lower() in KINDS
        and spans_of(cut(text, *label.span(1)))[0].bold
    ):
        name, title, start = label[1].lower(), label[1], label.end()
    else:
        return None
    rest = cut(text, start, len(text))
    return titled(name, title, [replace(first, text=rest), *blocks[1:]] if rest else blocks[1:])
