"""The blanks of Word's own templates that were never filled in: merge fields, and content controls.

They are known by their markup, so the language does not matter and «a quotation» is none. Copying and converting
strip the markup; what is left then is known only if it is one of Word's own prompts, or spelled as a field's name.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.word.stories import SIDE_STORIES
from artifacts.documents.package.elements import Element, attribute, find, is_true, local, namespace
from artifacts.documents.package.parts import Package

_MERGING = re.compile(r"\s*(MERGEFIELD|ADDRESSBLOCK|GREETINGLINE)\b", re.IGNORECASE)
_BLANK = re.compile(r"«[^»]*»|<<.*?>>|^<[^<>]+>$")
_PROMPT = re.compile(
    r"Click (?:or tap )?(?:here )?to enter (?:text|a date)\.|Choose an item\.$"
    r"|按一下(?:或點選)?(?:這裡)?以輸入(?:文字|日期)。|单击(?:或点击)?此处输入(?:文字|日期)。"
    r"|(?:ここを)?クリック(?:またはタップ)?して(?:テキスト|日付)を入力してください。"
)
# No language quotes such words.
_FIELD_NAME = re.compile(r"«(?:\w+_\w+|[A-Za-z]+Name|AddressBlock|GreetingLine)»")


@dataclass
class _Field:
    code: str = ""
    shown: str = ""


def unfilled(package: Package) -> Iterator[Finding]:
    main = package.main
    for kind, part in (("", main), *package.parts(*(kind for kind in SIDE_STORIES if kind != "comments"))):
        if package.entry(part).file_size:
            root = package.xml(part)
            marked = [*_merge_fields(root), *_controls(root)]
            for blank in (*marked, *_stripped(root, "\n".join(marked))):
                advice = "`edit --fill` with its name, or " * (blank in marked)
                message = f"{blank} was never filled in; use {advice}`edit --replace`."
                yield Finding("leftover_placeholder", message, kind, Severity.ERROR)


def _text(element: Element | None) -> str:
    return "" if element is None else "".join(text.text or "" for text in element.iter("{*}t"))


def _merge_fields(root: Element) -> Iterator[str]:
    for field in _fields(root):
        if _MERGING.match(field.code) and (blank := _BLANK.search(field.shown.strip())):
            # After a merge the field shows a value, which may itself stand in such marks.
            name = blank[0].strip("«»<> ").casefold()
            if name in field.code.casefold() or "MERGEFIELD" not in field.code.upper():
                yield f'The merge field "{blank[0][:80]}"'


def _fields(root: Element) -> Iterator[_Field]:
    word = namespace(root)
    begun: list[_Field] = []
    for element in root.iter(*(word + name for name in ("fldSimple", "fldChar", "instrText", "t"))):
        name, mark = local(element), attribute(element, "fldCharType")
        if name == "fldSimple":
            yield _Field(attribute(element, "instr"), _text(element))
        elif mark == "begin":
            begun.append(_Field())
        elif begun and mark == "end":
            yield begun.pop()
        elif begun and name == "instrText":
            begun[-1].code += element.text or ""
        elif begun:
            begun[-1].shown += element.text or ""


def _controls(root: Element) -> Iterator[str]:
    for control in root.iter(namespace(root) + "sdt"):
        showing = find(control, "sdtPr", "showingPlcHdr")
        is_showing = showing is not None and is_true(attribute(showing, default="on"))
        if is_showing and (prompt := " ".join(_text(find(control, "sdtContent")).split())):
            name = attribute(find(control, "sdtPr", "alias")) or attribute(find(control, "sdtPr", "tag"))
            yield f'The content control {f"({name[:40]}) " * bool(name)}that shows "{prompt[:80]}"'


def _stripped(root: Element, marked: str) -> Iterator[str]:
    """`marked` quotes the blanks that still have their markup."""
    texts = [_text(paragraph) for paragraph in root.iter(namespace(root) + "p")]
    for kind, pattern in (("prompt", _PROMPT), ("merge field", _FIELD_NAME)):
        blanks = dict.fromkeys(blank[:80] for text in texts for blank in pattern.findall(text))
        yield from (f'The {kind} "{blank}"' for blank in blanks if blank not in marked)
