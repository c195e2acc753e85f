"""Makes a PDF fit a size: first with no loss, and then at the cost of its pictures, the largest first."""

import hashlib
import io
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO

import pikepdf

from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.packing import packed
from artifacts.documents.formats.pdf.stored_pictures import Quality, Smaller, StoredPicture, stored_pictures
from artifacts.documents.package.limits import damaged_pdf
from artifacts.documents.progress import tell

# Below the last, small Chinese type in a scan can no longer be read.
_QUALITIES = [
    Quality(dpi, jpeg)
    for dpi, jpeg in (
        (600, 85),
        (300, 85),
        (300, 70),
        (250, 60),
        (200, 65),
        (200, 50),
        (170, 50),
        (150, 50),
        (150, 38),
        (125, 35),
    )
]
_SAMPLES, _TRIES = 4, 3
# Of the size that was asked for. The rest is for a password, which makes each stream a little longer.
_FILLED = 0.99
# A new picture's entries may be a little longer than the old one's.
_ENTRY_BYTES = 40
_MOST_INFLATED = 128 << 20


def shrunk(source: BinaryIO, most: int, report: Report, finish: Callable[[bytes, Report], bytes]) -> bytes:
    """`finish` has the last word on the bytes. If it adds too many, as a redaction may, room is left for them."""
    before, aim = source.seek(0, io.SEEK_END), most
    for _ in range(_TRIES):
        plain, how = _within(source, before, aim)
        data = finish(plain, own := Report())
        if len(data) <= most:
            report.done.append(
                f"Shrank it from {_size(before)} to {_size(len(data))}, within {_size(most)}, {how}."
                if len(data) < before
                else f"At {_size(len(data))} it is within {_size(most)}, and cannot be smaller with no loss."
            )
            report.done += own.done
            report.findings += own.findings
            return data
        aim = int(len(plain) * most / len(data) * 0.95)
    raise _out_of_reach(len(data), most)


def _within(source: BinaryIO, before: int, most: int) -> tuple[bytes, str]:
    source.seek(0)
    try:
        with pikepdf.open(source) as pdf:
            _tidy(pdf)
            data, how = packed(pdf), "with no loss"
            is_as_good = before <= min(len(data), most) and not pdf.is_encrypted
        if len(data) > most and not is_as_good:
            # Opened anew, so that each picture is as large as it would be written.
            with pikepdf.open(io.BytesIO(data)) as pdf:
                how = _reduce(stored_pictures(pdf), len(data), most, len(pdf.pages))
                data = packed(pdf)
    except pikepdf.PdfError as error:
        raise damaged_pdf() from error
    if is_as_good:
        source.seek(0)
        return source.read(), how
    if len(data) > most:
        raise _out_of_reach(len(data), most)
    return data, how


def _out_of_reach(reached: int, most: int) -> InputError:
    return InputError(
        f"It can be shrunk to {_size(reached)} and stay legible, but not to {_size(most)}: split it with `pages`"
        f" into {max(-(-reached // most), 2)} or more parts, and shrink each.",
        "too_large",
    )


def _size(count: int) -> str:
    if count % 2**20 == 0:
        return f"{count >> 20} MiB"
    return f"{count / 1e6:.2f}".rstrip("0").rstrip(".") + " MB" if count >= 1e6 else f"{count / 1000:.3g} kB"


def _tidy(pdf: pikepdf.Pdf) -> None:
    """Merged files bring the same logo and fonts many times, and a page that was split off all of its file's."""
    pdf.remove_unreferenced_resources()
    for page in pdf.pages:
        if "/Thumb" in page:
            del page["/Thumb"]
    for stream in pdf.objects:
        if isinstance(stream, pikepdf.Stream) and stream.get("/Filter") == pikepdf.Name.FlateDecode:
            _deflate_well(stream)
    digests = {
        one.objgen: hashlib.sha256(one.read_raw_bytes()).digest()
        for one in pdf.objects
        if isinstance(one, pikepdf.Stream)
    }
    # A picture is the same as another only once its mask and its colour profile are.
    for _ in range(3):
        firsts: dict[tuple[bytes, bytes], pikepdf.Object] = {}
        twins = {}
        for key, digest in digests.items():
            stream = pdf.get_object(key)
            if (first := firsts.setdefault((digest, _entries(stream)), stream)).objgen != key:
                twins[key] = first
        for holder, place, value in (
            each for one in (pdf.objects if twins else ()) for each in _references(one)
        ):
            if value.objgen in twins:
                holder[place] = twins[value.objgen]
        digests = {key: digest for key, digest in digests.items() if key not in twins}


def _deflate_well(stream: Any) -> None:
    """If its header says that it was done in haste."""
    raw, inflater = stream.read_raw_bytes(), zlib.decompressobj()
    if raw[1:2] >= b"\x80":
        return
    with suppress(zlib.error):
        better = zlib.compress(inflater.decompress(raw, _MOST_INFLATED))
        if inflater.eof and len(better) < len(raw):
            stream.write(
                better, filter=stream.Filter, decode_parms=stream.get("/DecodeParms"), type_check=False
            )


def _entries(stream: Any) -> bytes:
    return b"".join(
        key.encode() + pikepdf.Array(list(value) if isinstance(value, pikepdf.Array) else [value]).unparse()
        for key, value in sorted(stream.items())
        if key != "/Length"
    )


def _references(holder: Any) -> Iterator[tuple[Any, Any, Any]]:
    is_keyed = isinstance(holder, pikepdf.Dictionary | pikepdf.Stream)
    for place, value in list(
        holder.items() if is_keyed else enumerate(holder) if isinstance(holder, pikepdf.Array) else ()
    ):
        if isinstance(value, pikepdf.Object):
            yield from [(holder, place, value)] if value.is_indirect else _references(value)


def _reduce(pictures: list[StoredPicture], size: int, most: int, pages: int) -> str:
    """At the best quality that is enough. Each try starts from the originals, and holds only one decoded."""
    pictures.sort(key=lambda picture: -picture.size)
    aim = int(most * _FILLED)
    for quality in _QUALITIES[_first_likely(pictures, size - aim) :]:
        reached, kept = size, 0
        smaller: list[Smaller] = []
        for done, picture in enumerate(pictures, 1):
            if new := picture.at(quality):
                reached, kept = reached - picture.size + len(new.data) + _ENTRY_BYTES, kept + len(new.data)
                smaller += [new] if kept <= most else []
            tell("Shrinking", done * pages // len(pictures), pages)
            if reached <= aim:
                for one in smaller:
                    one.store()
                lowered = f", at {quality.dpi} dpi" if any(one.is_downsampled for one in smaller) else ""
                count = f"{len(smaller):,} picture{'s' * (len(smaller) > 1)}"
                return f"by storing {count} as JPEG of quality {quality.jpeg}{lowered}"
            if kept > most and quality != _QUALITIES[-1]:
                break
    raise _out_of_reach(reached, most)


def _first_likely(pictures: list[StoredPicture], excess: int) -> int:
    """Judged by a few of them, and hopefully, so that a long scan is gone through once or twice and not ten times."""
    if len(pictures) <= _SAMPLES:
        return 0
    whole, passed = sum(picture.size for picture in pictures), 0
    sample: list[StoredPicture] = []
    # Each stands for an equal part of the bytes.
    for picture in pictures:
        passed += picture.size
        while len(sample) < _SAMPLES and passed >= (len(sample) + 0.5) * whole / _SAMPLES:
            sample.append(picture)

    def is_enough(quality: Quality) -> bool:
        shares = (len(new.data) / one.size if (new := one.at(quality)) else 1 for one in sample)
        return whole * (1 - 0.95 * sum(shares) / _SAMPLES) >= excess

    return bisect_left(_QUALITIES[:-1], True, key=is_enough)
