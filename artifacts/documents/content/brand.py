"""A firm's colours, fonts, logo, lines and templates, as `brand.yaml` gives them."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import yaml

from artifacts.documents.content.colours import contrast, mixed, readable
from artifacts.documents.content.details import Company
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.pictures import Pictures
from artifacts.documents.content.requests import colour
from artifacts.documents.content.theme import Theme, theme_named
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Finding

MAX_CHARACTERS = 20_000
MAX_LINES = 6
# Office takes no longer name.
_FONT = re.compile(r"[\w .+-]{0,31}")
_GREY = "A9B1B8"

# Each key, and the other spellings that it has.
_KEYS = {
    "theme": (),
    "company": ("name", "company_name"),
    "lines": ("company_lines", "details"),
    **dict.fromkeys(("address", "phone", "email", "website"), ()),
    "logo": (),
    "colors": ("colours", "color", "colour", "palette"),
    "fonts": ("font",),
    "templates": ("template",),
    "footer": (),
}
_COLOURS = {
    "primary": ("main", "brand"),
    "secondary": (),
    "accents": ("accent", "chart"),
    "text": ("ink",),
    "link": (),
}
_FONTS = {
    "text": ("body", "latin"),
    "heading": ("headings", "title"),
    "east_asian": ("cjk", "eastasia"),
    "code": (),
}
_TEMPLATES = {"docx": ("word", "dotx", "pdf"), "pptx": ("powerpoint", "potx", "slides")}
# To YAML, `primary: #1F4E79` and `Suite #4` end in comments.
_HASH, _STAND_IN = re.compile(r"^(\s*#.*)|#(?=\S)", re.MULTILINE), "\uf8f0"


class Brand(NamedTuple):
    """`templates` are names to read, by the extension that they serve."""

    theme: Theme
    company: Company
    templates: dict[str, str]
    footer: str


def read_brand(text: str, name: str, theme: str, read: ReadFile, findings: list[Finding]) -> Brand:
    """`theme` wins over the brand's. The files that it names lie beside it."""
    shown = os.path.basename(name)
    try:
        return _Reader(name, read, findings).brand(_parsed(text), theme)
    except InputError as error:
        raise InputError(f"{shown}: {error}", error.code) from error


def _parsed(text: str) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"it has more than {MAX_CHARACTERS:,} characters.", "too_large")
    try:
        # This loader leaves every value a text: 003366 is a colour, and no octal number.
        return yaml.load(_HASH.sub(lambda found: found[1] or _STAND_IN, text), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f'it is not YAML{line}: {error.problem}. Put a text that holds ": " in quotes.'
        ) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError("it is not YAML.") from error


class _Reader:
    def __init__(self, name: str, read: ReadFile, findings: list[Finding]) -> None:
        self._folder, self._name = os.path.split(name)
        self._read, self._findings = read, findings

    def brand(self, given: Any, asked_theme: str) -> Brand:
        if not isinstance(given, dict):
            raise InputError("it must hold keys, such as `company: Acme`.")
        if isinstance(nested := given.get("company"), dict):
            given = {key: value for key, value in given.items() if key != "company"} | nested
        keys = self._keys(given, _KEYS, "")
        name = _text(keys.get("company"), "company")
        lines = [
            line for key in ("lines", "address", "phone", "email", "website") for line in _lines(keys, key)
        ]
        if len(lines) > MAX_LINES:
            raise InputError(f"a letterhead has room for {MAX_LINES} lines, and it gives {len(lines)}.")
        logo = _text(keys.get("logo"), "logo")
        picture = Pictures(self._read).load(self._beside(logo), name or "Logo", "") if logo else None
        theme = theme_named(asked_theme or _text(keys.get("theme"), "theme"))
        theme = self._in_fonts(self._in_colours(theme, keys.get("colors")), keys.get("fonts"))
        return Brand(
            replace(theme, name=name or theme.name),
            Company(name, tuple(lines), picture and replace(picture, caption=None)),
            self._templates(keys.get("templates")),
            _text(keys.get("footer"), "footer"),
        )

    def _beside(self, name: str) -> str:
        return name if "://" in name else os.path.join(self._folder, name)

    def _keys(self, given: Any, known: Mapping[str, tuple[str, ...]], holder: str) -> dict[str, Any]:
        """A lone value is that of the first key."""
        if not isinstance(given, dict):
            return {next(iter(known)): given} if given else {}
        meant = {spelling: key for key, others in known.items() for spelling in (key, *others)}
        spelled = {key: re.sub("[- ]", "_", key.lower()) for key in given}
        if unknown := [holder + key for key in given if spelled[key] not in meant]:
            message = f"{', '.join(unknown)} was not used; the keys are {', '.join(known)}."
            self._findings.append(Finding("unknown_setting", storable(message), self._name))
        return {meant[spelled[key]]: value for key, value in given.items() if spelled[key] in meant}

    def _in_colours(self, theme: Theme, given: Any) -> Theme:
        keys = self._keys({"accents": given} if isinstance(given, list) else given, _COLOURS, "colors.")
        found = {
            key: [each for typed in _lines(keys, key) if (each := colour(typed, key))] for key in _COLOURS
        }
        if own := list(dict.fromkeys(found["primary"] + found["secondary"] + found["accents"])):
            wash, line = mixed(own[0], "F8F8F8", 0.95), mixed(own[0], "DADADA", 0.9)
            theme = replace(theme, accents=_six(own), wash=wash, line=line, link=readable(own[0], wash))
        texts = {"ink": found["text"], "link": found["link"]}
        ink, link = (
            readable(texts[key][0], theme.wash) if texts[key] else getattr(theme, key) for key in texts
        )
        return replace(theme, ink=ink, link=link, muted=readable(theme.muted, theme.wash))

    def _in_fonts(self, theme: Theme, given: Any) -> Theme:
        fonts = {
            key: _text(value, f"fonts.{key}") for key, value in self._keys(given, _FONTS, "fonts.").items()
        }
        if bad := next((font for font in fonts.values() if not _FONT.fullmatch(font)), ""):
            raise InputError(f"{bad[:60]!r} is not the name of one font.")
        return replace(
            theme,
            text_font=fonts.get("text") or theme.text_font,
            heading_font=fonts.get("heading") or fonts.get("text") or theme.heading_font,
            code_font=fonts.get("code") or theme.code_font,
            east_asian=fonts.get("east_asian", ""),
        )

    def _templates(self, given: Any) -> dict[str, str]:
        if not isinstance(given, dict):
            given = {name.rpartition(".")[2]: name for name in _lines({"templates": given}, "templates")}
        names = {key: _text(name, key) for key, name in self._keys(given, _TEMPLATES, "templates.").items()}
        return {key: self._beside(name) for key, name in names.items() if name}


def _text(value: Any, key: str) -> str:
    if isinstance(value, list | dict):
        raise InputError(f'`{key}` must be one text; put one that holds ": " in quotes.')
    return " ".join(storable(value or "").replace(_STAND_IN, "#").split())


def _lines(keys: dict[str, Any], key: str) -> list[str]:
    given = keys.get(key) or ""
    items = given.split("\n") if isinstance(given, str) else given if isinstance(given, list) else [given]
    lines: list[str] = []
    for item in items:
        # To YAML, `- Tel: 02 2345 6789` is a key and its value.
        pairs = item.items() if isinstance(item, dict) else ()
        lines += [f"{_text(label, key)}: {_text(value, key)}" for label, value in pairs] or [_text(item, key)]
    return list(filter(None, lines))


def _six(own: list[str]) -> tuple[str, ...]:
    """Office has six accents. Those that a brand lacks are grey and shades of its own, each unlike its neighbour."""
    accents, second = own[:6], own[min(1, len(own) - 1)]
    spare = [_GREY, mixed(own[0], "000000", 0.5), mixed(own[0], "FFFFFF", 0.5)]
    spare += ["4A525B", mixed(second, "FFFFFF", 0.7), mixed(second, "000000", 0.25)]
    while len(accents) < len(Theme.accents):
        accents.append(next((each for each in spare if contrast(each, accents[-1]) > 1.5), spare[0]))
        spare.remove(accents[-1])
    return tuple(accents)
