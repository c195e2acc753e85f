"""pandoc's `{#id .class key=value}` and the attributes and CSS of an HTML tag, as one thing."""

import html
import re
from dataclasses import dataclass, field
from typing import Any

from artifacts.documents.content.blocks import Align
from artifacts.documents.content.colours import contrast
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.errors import InputError

_VALUE = r"""(?:"[^"\n]*"|'[^'\n]*'|“[^”\n]*”|[^\s"'{},]+(?:,\d[^\s"'{},]*)*(?: (?:cm|mm|in|pt|px)\b)?)"""
_ONE = rf"[#.][^\W\d][\w:.-]*+|[A-Za-z][\w-]*+ ?= ?{_VALUE}|-|unnumbered"
GROUP = re.compile(rf"\{{:? *+((?:(?:{_ONE})(?:[ ,;]++|(?=\}}))){{1,20}}+)\}}")
_PART = re.compile(rf"([#.]?)([\w:.-]+)(?: ?= ?({_VALUE}))?")
_HTML_PART = re.compile(r"""([^\s=/<>]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?""")
# `{x=1}` may be a set, or a blank to fill in.
_UNMISTAKABLE = re.compile(
    r"(?:^|\s)(?:[#.]\w|(?:width|height|widths|align|style|layout|color|class|(?:fig|tbl|text)-\w+) ?=)"
)
_LENGTH = re.compile(r"(\d{1,5}(?:\.\d+)?|\.\d+) ?(cm|mm|in|pt|px|em|%|\\(?:text|line)width|)")
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "px": 0.75, "em": 11, "": 0.75}
_ALIGNS = {"left": Align.LEFT, "center": Align.CENTER, "centre": Align.CENTER, "right": Align.RIGHT}
_ALIGNS |= {"centered": Align.CENTER, "end": Align.RIGHT, "flex-end": Align.RIGHT}
_ALIGN_CLASSES = {
    f"{lead}{name}": to for name, to in _ALIGNS.items() for lead in ("", "text-", "align-", "flush")
}
_STYLE_CLASSES = {"underline": "underline", "ul": "underline", "mark": "highlight", "highlight": "highlight"}
_STYLE_CLASSES |= {"bold": "bold", "italic": "italic", "strike": "strike"}
_COLOUR_CLASSES = ("red", "green", "blue", "orange", "purple", "gray", "grey")
# What only a browser needs, and the spacing that the theme decides.
_IDLE = re.compile(
    r"(margin|padding|cell|border-(collapse|spacing|radius)|data-|aria-|box-).*|markdown|target|rel|scope|open|role"
    r"|loading|lang|gap|v(ertical-)?align|align-items|line-height|clear|xmlns"
)
_FAINTEST = 1.5


@dataclass
class Attributes:
    """Whoever understands one takes it, and what is left is reported."""

    anchor: str = ""
    classes: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    is_html: bool = False

    def take(self, *keys: str) -> str:
        return next(filter(None, [self.values.pop(key, "") for key in keys]), "")

    def take_class(self, *names: str) -> str:
        found = next((name for name in self.classes if name in names), "")
        self.classes = [name for name in self.classes if name not in names]
        return found

    def take_anchor(self) -> str:
        anchor, self.anchor = self.anchor, ""
        return anchor

    def take_align(self) -> Align | None:
        found = _ALIGN_CLASSES.get(self.take_class(*_ALIGN_CLASSES))
        for key in ("float", "fig-align", "align", "text-align"):
            if (value := self.values.get(key, "").lower()) in (*_ALIGNS, "justify"):
                found = _ALIGNS.get(value)
                del self.values[key]
        return found

    def take_length(self, *keys: str) -> tuple[float, float]:
        """In points, or else as a share."""
        for key in keys:
            if self.values.get(key) == "auto":
                del self.values[key]
            elif (length := _LENGTH.fullmatch(self.values.get(key, "").lower())) and float(length[1]):
                del self.values[key]
                if length[2] in _POINTS:
                    return max(float(length[1]) * _POINTS[length[2]], 1), 0
                return 0, min(float(length[1]) / (100 if length[2] == "%" else 1), 1)
        return 0, 0

    def take_styles(self) -> dict[str, Any]:
        """As fields of a `Span`."""
        styles: dict[str, Any] = {
            _STYLE_CLASSES[name]: True for name in self.classes if name in _STYLE_CLASSES
        }
        self.take_class(*_STYLE_CLASSES)
        lines = self.take("text-decoration")
        asked = {
            "bold": re.match("bold|[6-9]00", self.take("font-weight")),
            "italic": self.take("font-style") == "italic",
            "underline": "underline" in lines,
            "strike": "line-through" in lines,
        }
        styles |= {style: True for style, is_asked in asked.items() if is_asked}
        if colour := _colour(self.values.get("color") or self.take_class(*_COLOUR_CLASSES)):
            self.take("color")
            styles["color"] = colour
        return styles

    def report(self, source: Source) -> None:
        left = [f"{key}={value}" for key, value in self.values.items() if not _IDLE.fullmatch(key)]
        if not self.is_html:
            left += [f".{name}" for name in self.classes]
        for each in left:
            source.skip(f"The attribute {each}")

    def _set(self, key: str, value: str) -> None:
        value = storable(value[1:-1] if value[:1] in "\"'“" else value).strip()
        if key == "style":
            pairs = (rule.partition(":") for rule in value.lower().replace("!important", "").split(";"))
            self.values |= {name.strip(): given.strip() for name, _, given in pairs if given.strip()}
        elif key == "class":
            self.classes += value.lower().split()
        elif key == "id":
            self.anchor = value
        else:
            self.values[key] = value


def read_attributes(inside: str) -> Attributes:
    """Of what stands between the braces. A bare word is a class."""
    found = Attributes()
    for sign, name, value in _PART.findall(inside):
        if sign == "#":
            found.anchor = name
        elif value:
            found._set(name.lower(), value.rstrip(";"))
        else:
            found.classes += ["unnumbered"] if name == "-" else name.lower().split(".")
    return found


def html_attributes(inside: str) -> Attributes:
    """Of what follows a tag's name."""
    found = Attributes(is_html=True)
    for name, value in _HTML_PART.findall(inside):
        found._set(name.lower(), html.unescape(value))
    return found


def is_unmistakable(inside: str) -> bool:
    return bool(_UNMISTAKABLE.search(inside))


def split_attributes(text: str, is_heading: bool = False) -> tuple[str, Attributes]:
    """Takes off the groups that end a block's text, unless they belong to the picture or span before them."""
    groups: list[str] = []
    while (
        text.endswith("}") and len(groups) < 4 and (group := GROUP.fullmatch(text, max(text.rfind("{"), 0)))
    ):
        before = text[: group.start()]
        is_pictures = before.rstrip(" ").endswith(")") and "![" in before.rpartition("\n")[2]
        is_attached = before.endswith(("]", "\\", "{", "$", "`", "*")) or re.search(
            r"\\[a-z]+$", before[-20:]
        )
        is_equations = re.search(r"(\$\$|\\\]|\\end\{\w+\*?\}) *$", before[-30:])
        if is_pictures or is_equations or is_attached or not (is_heading or is_unmistakable(group[1])):
            break
        groups.insert(0, group[1])
        text = before.rstrip()
    return text, read_attributes(" ".join(groups))


def _colour(typed: str) -> str:
    """Empty for one that would vanish without the background that it was meant for."""
    if not typed:
        return ""
    from artifacts.documents.content.requests import colour

    try:
        found = colour(typed, "color") or ""
    except InputError:
        return ""
    return found if re.fullmatch("[0-9A-F]{6}", found) and contrast(found, "FFFFFF") >= _FAINTEST else ""
