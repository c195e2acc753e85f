"""Counts the lines of a paragraph in the themes' fonts, closely enough to tell where pages will break."""

import math
import re
from functools import cache, lru_cache

from artifacts.documents.content.text_width import WIDE

# Of the characters from the space to the tilde, in thousandths of an em.
_WIDTHS = {
    "Calibri": (
        "226 326 401 498 507 715 682 221 303 303 498 498 250 306 252 386 507 507 507 507 507 507 507 507 "
        "507 507 268 268 498 498 498 463 894 579 544 533 615 488 459 631 623 252 319 520 420 855 646 662 "
        "517 673 543 459 487 642 567 890 519 487 468 307 386 307 498 498 291 479 525 423 525 498 305 471 "
        "525 230 239 455 230 799 525 527 525 525 349 391 335 525 452 715 433 453 395 314 460 314 498 "
    ),
    "Cambria": (
        "220 286 393 619 506 890 687 237 382 382 427 554 205 329 206 490 517 362 472 461 492 475 470 470 "
        "485 478 264 264 554 554 554 422 885 599 579 519 625 540 509 539 696 343 304 630 501 888 693 599 "
        "533 599 613 453 557 687 598 889 571 557 507 350 490 350 554 371 151 470 520 421 520 441 313 459 "
        "554 277 255 525 271 813 558 480 520 501 396 392 325 546 470 720 483 482 428 387 316 387 712 "
    ),
    "Arial": (
        "278 278 355 556 556 889 667 191 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 "
        "556 556 278 278 584 584 584 556 1015 667 667 722 722 667 611 778 722 278 500 667 556 833 722 778 "
        "667 778 722 667 611 722 667 944 667 667 611 278 278 278 469 556 333 556 556 500 556 556 278 556 "
        "556 222 222 500 222 833 556 556 556 556 333 500 278 556 500 722 500 500 500 334 260 334 584 "
    ),
}
_LIKE = str.maketrans("\xa0‘’“”–−£€", " ''\"\"0000")
_LATIN = rf"[^ \n{WIDE}-]"
_WORD = re.compile(rf"[（「『]*(?:[{WIDE}]|{_LATIN}+-?|-)[、。，．：；！？）」』]* *|\n| +")
_GAP = re.compile(r"(?<=[ぁ-鿿])(?=[0-9A-Za-z])|(?<=[0-9A-Za-z])(?=[ぁ-鿿])")


@cache
def _widths(font: str) -> dict[str, float]:
    """Any other font is taken to be as wide as Arial."""
    widths = _WIDTHS.get(font, _WIDTHS["Arial"]).split()
    return {chr(code): int(width) / 1000 for code, width in enumerate(widths, 32)}


def ems(text: str, font: str) -> float:
    widths = _widths(font)
    return sum(widths.get(each, 1 if each >= "\u2000" else 0.55) for each in text)


@lru_cache(4096)
def count_lines(text: str, font: str, room: float) -> int:
    """`room` is in ems. Office programs put a little space between East Asian and Latin letters."""
    lines, used = 1, 0.0
    for word in _WORD.findall(text if text.isascii() else _GAP.sub(" ", text.translate(_LIKE))):
        width = ems(word.rstrip(), font)
        if word == "\n" or (used and used + width > room):
            lines, used = lines + 1, 0
        if width > room:
            lines, width = lines + math.floor(width / room), width % room
        used += width + _widths(font)[" "] * word.count(" ")
    return lines
