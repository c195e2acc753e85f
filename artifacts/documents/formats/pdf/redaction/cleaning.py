"""Takes the words out of all that is not drawn: annotations, fields, bookmarks, tags, metadata and attachments."""

import re
from contextlib import suppress
from typing import Any

import pikepdf
from lxml import etree
from pikepdf import Array, Dictionary, Name, Stream, String

from artifacts.documents.formats.pdf.redaction.attachments import remove_attachments
from artifacts.documents.formats.pdf.redaction.glyphs import write_steps
from artifacts.documents.formats.pdf.redaction.objects import (
    data_of,
    is_content,
    members,
    part,
    sort_names,
    steps_of,
    text_of,
)
from artifacts.documents.formats.pdf.redaction.stored_text import Entry, entries, held, spelled_out
from artifacts.documents.formats.pdf.redaction.tally import MARK, Tally

# Copies of a page or of the whole source, in forms that cannot be read.
_COPIES = frozenset(("/Thumb", "/PieceInfo", "/Alternates", "/SpiderInfo", "/OPI"))
_SIGNING = frozenset(("/DSS", "/Perms"))
_MEDIA = frozenset(("/Sound", "/Movie", "/3DD", "/RichMediaContent"))
# With a part replaced, these would be invalid, or lead somewhere else.
_ALL_OR_NOTHING = frozenset(("/RC", "/RV", "/CreationDate", "/ModDate", "/M", "/Base"))
_IDENTIFIERS = frozenset(("/T", "/D", "/Dest", "/Names", "/Fields", "/NM"))
_CHOSEN_NAMES = frozenset(("/AS", "/V", "/DV", "/Dest", "/D"))
_INFO = frozenset(
    [
        "/Title",
        "/Author",
        "/Subject",
        "/Keywords",
        "/Creator",
        "/Producer",
        "/CreationDate",
        "/ModDate",
        "/Trapped",
    ]
)


class Cleaner:
    def __init__(self, pdf: pikepdf.Pdf, tally: Tally) -> None:
        self._pdf, self._wanted, self._tally = pdf, tally.wanted, tally
        self._spelled_out = spelled_out(tally.wanted)
        self._identifiers: dict[str, str] = {}
        self._taken: set[str] = set()
        self._streams: set[tuple[int, int]] = set()
        self._plain_names: set[str] = set()
        self._renamed: dict[str, str] = {}

    def clean(self) -> None:
        remove_attachments(self._pdf, self._tally)
        for entry in entries(self._pdf):
            if self._must_go(entry):
                del entry.holder[entry.key]
                continue
            if isinstance(entry.value, String):
                self._string(entry)
            elif isinstance(entry.value, Name):
                if (
                    name := self._name(_spelled(entry.value), entry, entry.under in _CHOSEN_NAMES)
                ) is not None:
                    entry.holder[entry.key] = Name(name)
            elif isinstance(entry.value, Stream) and entry.value.objgen not in self._streams:
                self._streams.add(entry.value.objgen)
                self._stream(entry)
            if isinstance(entry.value, Dictionary | Stream):
                self._keys(entry)
        trees = self._pdf.Root.get("/Names")
        for tree in trees.values() if self._identifiers and isinstance(trees, Dictionary) else ():
            sort_names(tree)
        self._follow_in_contents()

    def _follow_in_contents(self) -> None:
        """A content stream is written anew if it names a renamed resource, or may have the words in a comment."""
        forms = filter(is_content, self._pdf.objects)
        for owner in [*(page.obj for page in self._pdf.pages), *forms]:
            contents = owner.get("/Contents", owner)
            data = b"\n".join(
                data_of(one) or b"" for one in members(contents) or [contents] if isinstance(one, Stream)
            )
            if self._renamed or held(self._wanted, b"\n".join(re.findall(rb"%[^\r\n]*", data))):
                write_steps(self._pdf, owner, map(self._with_new_names, steps_of(owner)))

    def _with_new_names(self, step: Any) -> Any:
        if not any(isinstance(one, Name) for one in step.operands):
            return step
        operands = [
            Name(self._renamed[name])
            if isinstance(one, Name) and (name := _spelled(one)) in self._renamed
            else one
            for one in step.operands
        ]
        return pikepdf.ContentStreamInstruction(operands, step.operator)

    def _holds(self, value: Any, entry: Entry, kind: str = "") -> bool:
        if isinstance(value, Array):
            return any(self._holds(member, entry, kind) for member in members(value))
        spellings: list[Any] = [data_of(value) or b""] if isinstance(value, Stream) else []
        spellings += [text_of(value), bytes(value)] if isinstance(value, String) else []
        return any(self._tally.found(data, entry.page, kind or entry.kind) for data in spellings)

    def _lose(self, message: str) -> bool:
        self._tally.lost.append(message)
        return True

    def _must_go(self, entry: Entry) -> bool:
        key, value = entry.key, entry.value
        if key in _COPIES or key in _SIGNING:
            return True
        if key in _MEDIA or (key == "/R" and part(entry.holder, "/S") == Name.Rendition):
            return self._lose(
                "Sound, video and 3D content cannot be searched for the words, and was removed."
            )
        if key == "/V" and part(value, "/ByteRange") is not None:
            for member in value.values():
                self._holds(member, entry, "signatures")
            return self._lose("Its digital signatures were removed, since a certificate names people.")
        if key == "/XFA":
            packets = [data_of(one) or b"" for one in members(value) or [value] if isinstance(one, Stream)]
            if self._holds(value, entry) or any(re.search(rb"[A-Za-z0-9+/]{70}", one) for one in packets):
                self._pdf.Root.NeedsRendering = False
                return self._lose("Its XFA form was removed; the ordinary form fields stay.")
        if self._holds(part(value, "/URI"), entry, "links") or self._holds(
            part(value, "/JS"), entry, "scripts"
        ):
            # An action that does nothing, since nothing can be missing from an array or a tree.
            for own in list(value.keys()):
                del value[own]
            value.S, value.JS = Name.JavaScript, ""
            return isinstance(key, str)
        return key in _ALL_OR_NOTHING and self._holds(value, entry)

    def _string(self, entry: Entry) -> None:
        if self._holds(entry.value, entry):
            text = text_of(entry.value)
            # An annotation's /T is its author.
            is_identifier = entry.under in _IDENTIFIERS and entry.kind != (
                "annotations" if entry.key == "/T" else ""
            )
            entry.holder[entry.key] = String(
                self._identifier(text) if is_identifier else self._tally.replaced(text)
            )

    def _identifier(self, text: str) -> str:
        """The same wherever it is referred to, and unlike any other."""
        if text not in self._identifiers:
            name = self._tally.replaced(text)
            while name in self._taken:
                name += "*"
            self._taken.add(name)
            self._identifiers[text] = name
        return self._identifiers[text]

    def _name(self, name: str, entry: Entry, is_chosen: bool) -> str | None:
        """`/Annots` does not hold "Ann": most names are PDF's own, and only those that someone chose are words."""
        if name in self._plain_names:
            return None
        if not (words := held(self._wanted, spelling := name[1:].encode(errors="surrogateescape"))):
            self._plain_names.add(name)
        if not words or not (is_chosen or any(self._wanted.words[word].is_distinctive for word in words)):
            return None
        self._tally.found(spelling, entry.page, entry.kind)
        new = "/" + self._identifier(spelling.decode(errors="replace"))
        return new if is_chosen else self._renamed.setdefault(name, new)

    def _keys(self, entry: Entry) -> None:
        is_states = entry.above == "/AP" and isinstance(entry.value, Dictionary)
        for key in list(entry.value.keys()):
            is_chosen = is_states or (entry.key == "/Dests" and entry.above == "/Root")
            if name := self._name(key, entry, is_chosen or (entry.key == "/Info" and key not in _INFO)):
                entry.value[name] = entry.value[key]
                del entry.value[key]

    def _stream(self, entry: Entry) -> None:
        stream = entry.value
        if entry.is_text_stream:
            data = data_of(stream)
            if entry.key == "/Metadata":
                data = self._xmp(data or b"", entry)
                if data:
                    stream.write(data)
                else:
                    del entry.holder[entry.key]
            elif data is None or self._tally.found(data, entry.page, entry.kind):
                is_text = data is not None and entry.key in ("/V", "/DV")
                stream.write(
                    bytes(String(self._tally.replaced(text_of(String(data or b""))))) if is_text else b""
                )
        elif self._spelled_out and (entry.under.startswith("/FontFile") or "/N" in stream):
            # The name of a font's or a colour profile's maker.
            data, count = self._spelled_out.subn(lambda match: b"x" * len(match[0]), data_of(stream) or b"")
            if count:
                stream.write(data)

    def _xmp(self, data: bytes, entry: Entry) -> bytes:
        """Nothing, if it cannot be made clean."""
        if not self._tally.found(data, entry.page, "metadata") and b"GImg" not in data:
            return data
        try:
            root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True))
        except etree.XMLSyntaxError:
            return b""
        etree.strip_elements(root, "{*}Thumbnails", "{*}PageInfo")
        for element in root.iter(etree.Element):
            if element.text and held(self._wanted, element.text):
                element.text = self._tally.replaced(element.text)
            for key, value in element.items():
                element.set(key, self._tally.replaced(value) if held(self._wanted, value) else value)
        data = etree.tostring(root.getroottree(), encoding="utf-8")
        return b"" if held(self._wanted, data) else data


def clear_value(annotation: Any) -> None:
    """A field that showed a part of the words, or showed them formatted, would draw them again from its value."""
    for holder in (annotation, part(annotation, "/Parent")):
        key = "/Contents" if part(holder, "/Subtype") == Name.FreeText else "/V"
        if (
            isinstance(value := part(holder, key), String)
            and "/Opt" not in holder
            and MARK not in text_of(value)
        ):
            holder[key] = MARK


def _spelled(name: Any) -> str:
    with suppress(UnicodeError):
        return str(name)
    return bytes(name).decode(errors="surrogateescape")
