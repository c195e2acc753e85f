"""Makes a font forget the glyphs that only the removed words used. A subset lists them in the order of first use."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name, Stream

from artifacts.documents.formats.pdf.redaction.contents import roots_of
from artifacts.documents.formats.pdf.redaction.fonts import Font, Fonts
from artifacts.documents.formats.pdf.redaction.objects import members, part

_SECTION = re.compile(r"\d+\s+beginbf(char|range)(.*?)endbf\1", re.DOTALL)
_ENTRIES = {
    "char": re.compile(r"<([0-9A-Fa-f]+)>()\s*(<[\w\s]*>)"),
    "range": re.compile(r"<([0-9A-Fa-f]+)>\s*<([0-9A-Fa-f]+)>\s*(<[\w\s]*>|\[.*?\])", re.DOTALL),
}
# A longer range is a part of the alphabet, and tells nothing.
_LONGEST_RANGE = 200
_MOST_ENTRIES = 100
# The kinds of TrueType table that take a code straight to a glyph.
_BY_CODE = ((1, 0), (3, 0))
# The keys with which Type 1 fonts are encrypted.
_EEXEC, _CHARSTRING = 55665, 4330


def forget_glyphs(pdf: pikepdf.Pdf, names: set[str]) -> None:
    """In the fonts of these `names`. A form's fonts stay whole, for what is yet to be typed."""
    fonts = Fonts(pdf)
    for _ in roots_of(pdf, fonts):
        pass  # It notes what is `used` now.
    form = part(fonts.form_resources, "/Font")
    typed = {font.objgen for font in form.values()} if form else set()
    maps: dict[Any, list[Font]] = defaultdict(list)
    programs: dict[Any, list[Font]] = defaultdict(list)
    for font in fonts.known.values():
        for shared, stream in ((maps, font.dictionary.get("/ToUnicode")), (programs, program_of(font))):
            if isinstance(stream, Stream):
                shared[stream.objgen].append(font)

    def is_changed(users: list[Font]) -> bool:
        return any(one.name in names for one in users) and not any(
            one.dictionary.objgen in typed for one in users
        )

    for users in filter(is_changed, maps.values()):
        _trim_map(
            users[0].dictionary.ToUnicode, {int.from_bytes(code) for font in users for code in font.used}
        )
    for users in filter(is_changed, programs.values()):
        if re.match(r"/[A-Z]{6}\+", users[0].name):
            _trim_program(users)
    for font in fonts.known.values():
        if is_changed([font]) and part(font.dictionary, "/CharProcs"):
            _trim_type3(font)


def _trim_map(stream: Any, used: set[int]) -> None:
    """What stays is sorted by character, and no longer by first use."""
    text, chars, ranges = stream.read_bytes().decode("latin-1"), [], []
    for kind, body in _SECTION.findall(text):
        for low, high, target in _ENTRIES[kind].findall(body):
            codes, targets = range(int(low, 16), int(high or low, 16) + 1), re.findall(r"<([\w\s]*)>", target)
            if target.startswith("<"):
                if len(codes) > _LONGEST_RANGE:
                    ranges.append(f"<{low}> <{high}> {target}")
                    continue
                first = "".join(targets[0].split())
                targets = [f"{int(first or '0', 16) + step:0{len(first)}X}" for step in range(len(codes))]
            chars += [
                (one, f"<{code:0{len(low)}X}> <{one}>")
                for code, one in zip(codes, targets, strict=False)
                if code in used
            ]
    sections = [
        f"{len(some)} beginbf{kind}\n" + "\n".join(some) + f"\nendbf{kind}\n"
        for kind, lines in (("range", ranges), ("char", [line for _, line in sorted(chars)]))
        for start in range(0, len(lines), _MOST_ENTRIES)
        for some in [lines[start : start + _MOST_ENTRIES]]
    ]
    stream.write(
        _SECTION.sub("", text).replace("endcmap", "".join(sections) + "endcmap", 1).encode("latin-1")
    )


def _differences(font: Font) -> Iterator[tuple[int, str]]:
    code = 0
    for item in members(part(font.dictionary, "/Encoding", "/Differences")):
        if isinstance(item, Name):
            yield code, str(item)
        code = code + 1 if isinstance(item, Name) else int(item)


def _trim_type3(font: Font) -> None:
    kept = {name for code, name in _differences(font) if bytes([code % 256]) in font.used}
    glyphs = font.dictionary.CharProcs
    if kept and not glyphs.is_indirect:
        for name in glyphs.keys() - kept:
            del glyphs[name]
        # A name may be the glyph's number in the font that it came from.
        used = [(code, name) for code, name in _differences(font) if name in kept]
        font.dictionary.Encoding = Dictionary(
            Differences=[one for code, name in used for one in (code, Name(name))]
        )


def _glyph_font(font: Font) -> Any:
    return next(iter(members(font.dictionary.get("/DescendantFonts"))), font.dictionary)


def program_of(font: Font) -> Any:
    descriptor = part(_glyph_font(font), "/FontDescriptor")
    files = (part(descriptor, key) for key in ("/FontFile", "/FontFile2", "/FontFile3"))
    return next((file for file in files if file is not None), None)


def _trim_program(users: list[Font]) -> None:
    """Only where it is certain which glyph each code draws. Every glyph keeps its number."""
    stream, encoding = program_of(users[0]), users[0].dictionary.get("/Encoding")
    if any(font.dictionary.get("/Encoding") != encoding for font in users):
        return
    codes, data = {int.from_bytes(code) for font in users for code in font.used}, stream.read_bytes()
    is_identity = encoding in (Name("/Identity-H"), Name("/Identity-V"))
    trim: Callable[[], bytes] | None = None
    for font in users if is_identity else ():
        _trim_widths(_glyph_font(font), codes)
    if data[:4] in (b"\0\1\0\0", b"true") and (is_identity or encoding is None):
        if isinstance(table := _glyph_font(users[0]).get("/CIDToGIDMap"), Stream):
            numbers = table.read_bytes()
            codes = {int.from_bytes(numbers[2 * code : 2 * code + 2]) for code in codes}
        trim = partial(_true_type, data, codes, is_identity)
    elif data[:1] == b"\1" and is_identity:
        trim = partial(_compact, data, codes)
    elif data[:2] == b"%!" and encoding is None:
        trim = partial(_type1, data, int(stream.Length1), int(stream.Length2), codes)
    try:
        trimmed = trim() if trim else data
    except Exception:  # fontTools meets a font that it cannot read with any error. It stays as it is.
        return
    stream.write(trimmed)
    if data[:2] != b"%!" and "/Length1" in stream:
        stream.Length1 = len(trimmed)


def _trim_widths(font: Any, codes: set[int]) -> None:
    widths: dict[int, Any] = {}
    items = members(font.get("/W"))
    while len(items) > 1:
        if listed := members(items[1]):
            widths |= dict(enumerate(listed, int(items[0])))
        elif len(items) > 2 and isinstance(items[1], int):
            widths |= {code: items[2] for code in codes if items[0] <= code <= items[1]}
        del items[: 3 if isinstance(items[1], int) else 2]
    font.W = [one for code in sorted(codes & widths.keys()) for one in (code, [widths[code]])]
    if "/CIDSet" in font.FontDescriptor:
        del font.FontDescriptor.CIDSet


def _true_type(data: bytes, codes: set[int], is_identity: bool) -> bytes:
    from fontTools.ttLib import TTFont
    from fontTools.ttLib.tables._g_l_y_f import Glyph

    font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
    order, glyphs = font.getGlyphOrder(), font["glyf"]
    tables = font["cmap"].tables if "cmap" in font else []
    if is_identity:
        kept = [order[code] for code in codes if code < len(order)]
    elif tables and all((table.platformID, table.platEncID) in _BY_CODE for table in tables):
        kept = [name for table in tables for code, name in table.cmap.items() if code & 0xFF in codes]
    else:
        return data
    for name in kept:
        kept += [one for one in glyphs[name].getComponentNames(glyphs) if one not in kept]
    for name in set(order[1:]) - set(kept):
        glyphs[name] = Glyph()
    font.save(stream := io.BytesIO())
    return stream.getvalue()


def _compact(data: bytes, codes: set[int]) -> bytes:
    from fontTools.cffLib import CFFFontSet
    from fontTools.ttLib import TTFont

    (fonts := CFFFontSet()).decompile(io.BytesIO(data), holder := TTFont(recalcBBoxes=False))
    top = fonts.topDictIndex[0]
    for number, name in enumerate(top.charset):
        if number and (int(name[3:]) if hasattr(top, "ROS") else number) not in codes:
            top.CharStrings[name].setProgram(["endchar"])
    fonts.compile(stream := io.BytesIO(), holder)
    return stream.getvalue()


def _type1(data: bytes, clear: int, hidden: int, codes: set[int]) -> bytes:
    """Nothing changes its length, since the PDF states those."""
    from fontTools.misc.eexec import decrypt, encrypt

    head, body = data[:clear], bytearray(decrypt(data[clear : clear + hidden], _EEXEC)[0])
    entries = re.findall(rb"dup (\d+) ?/(\S+) put", head)
    used = {name for code, name in entries if int(code) in codes}
    # Only those named by a number: an accented letter may be put together from plain ones.
    unused = {name: code for code, name in entries if name not in used and re.search(rb"\d{3}", name)}
    for glyph in re.finditer(rb"/(\S+) (\d+) (?:RD|-\|) ", bytes(body)):
        if glyph[1] in unused and (size := int(glyph[2])) >= 8:
            # Four bytes of nothing, then: 0 0 hsbw endchar.
            blank = encrypt(b"\0\0\0\0\x8b\x8b\x0d".ljust(size, b"\x0e"), _CHARSTRING)[0]
            name = unused[glyph[1]].rjust(len(glyph[1]), b"x")
            body[glyph.end() : glyph.end() + size], body[glyph.start(1) : glyph.end(1)] = blank, name
            head = head.replace(b"/%b put" % glyph[1], b"/%b put" % name)
    return head + bytes(encrypt(bytes(body), _EEXEC)[0]) + data[clear + hidden :]
