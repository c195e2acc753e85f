"""What a picture of a page shows besides its words: logos, seals, signatures and photos, and which words are bold."""

from statistics import median
from typing import Any

import cv2
import numpy
from PIL import Image

from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.lines import Piece
from artifacts.documents.formats.pdf_to_word.figures import encoded, shown_box
from artifacts.documents.formats.pdf_to_word.model import Figure

# Out of 255, how much ink differs from paper. In points, the sides of a figure and of a seal.
_INK, _SMALLEST, _LARGEST_SEAL = 45, 20, 140


def cut_out(
    picture: Image.Image, paper: Box, pieces: list[Piece], rules: list[Box], turns: int = 0
) -> tuple[list[Figure], set[int]]:
    """The figures in a picture that fills `paper`, and by identity the pieces that are only a seal's lettering."""
    # At a pixel to the point.
    size = max(round(paper.width), 1), max(round(paper.height), 1)
    colours = numpy.asarray(picture.convert("RGB").resize(size, reducing_gap=2))
    darkest = colours.min(axis=2)
    blank = cv2.dilate(cv2.resize(darkest, (24, 24), interpolation=cv2.INTER_AREA), numpy.ones((9, 9)))
    ink = cv2.subtract(cv2.resize(blank, size), darkest) > _INK
    red = ink & (cv2.subtract(colours[..., 0], colours[..., 1:].max(axis=2)) > _INK)
    seals = [
        box
        for box in _blots(red, paper, 7)
        if max(box.width, box.height) < min(_LARGEST_SEAL, 2 * box.height)
    ]
    texts = [(piece, shown_box(piece, turns)) for piece in pieces]
    sealed = {
        id(piece)
        for piece, box in texts
        if any(seal.grown(6).contains(box) for seal in seals)
        and not any(map(str.isdigit, piece.text))
        and _part(red, paper, box).sum() > 0.6 * _part(ink, paper, box).sum()
    }
    for box in [box for piece, box in texts if id(piece) not in sealed] + rules:
        _part(ink, paper, box.grown(3))[:] = False
    others = [
        box
        for box in _blots(ink, paper, 13)
        if sum(
            own.width * own.height
            for piece, own in texts
            if id(piece) not in sealed and box.holds(*own.centre)
        )
        < 0.12 * box.width * box.height
    ]
    whole = numpy.asarray(picture.convert("RGB"))
    figures = []
    # A low one that touches text is the rest of its letters.
    others = [
        box
        for box in others
        if not any(seal.grown(6).contains(box) for seal in seals)
        and (box.height > 2 * _SMALLEST or not any(box.grown(4).meets(own) for _, own in texts))
    ]
    for box in others + [seal for seal in seals if not any(one.grown(4).contains(seal) for one in others)]:
        words = "; ".join(
            piece.text for piece, own in texts if id(piece) in sealed and box.holds(*own.centre)
        )
        part = _part(whole, paper, box.grown(2))
        if box in seals:
            # Without the words that it was stamped over.
            redness = cv2.subtract(part[..., 0], part[..., 1:].max(axis=2))
            part = numpy.dstack((part, cv2.convertScaleAbs(redness, alpha=4)))
        figures.append(Figure(box, encoded(Image.fromarray(part)), words))
    return figures, sealed


def bold_glyphs(picture: Image.Image, paper: Box, pieces: list[Piece]) -> set[int]:
    """By identity, those of the pieces whose strokes are clearly thicker than most."""
    grey, weights = numpy.asarray(picture.convert("L")), []
    for piece in pieces:
        if (part := _part(grey, paper, shown_box(piece, 0))).size and len(piece.text) > 1:
            # A stroke has two edges, so its darkness over their steepness is its width.
            dark = numpy.clip(numpy.percentile(part, 75) - cv2.blur(part, (2, 2)) - 15, 0, None)
            edges = numpy.abs(numpy.diff(dark, axis=1)).sum() + numpy.abs(numpy.diff(dark, axis=0)).sum()
            weights.append((piece, dark.sum() / max(edges, 1) / piece.height**0.5))
    usual = median([weight for piece, weight in weights for _ in piece.glyphs] or [0])
    return {id(glyph) for piece, weight in weights if weight > 1.14 * usual for glyph in piece.glyphs}


def _part(pixels: Any, paper: Box, box: Box) -> Any:
    scale = pixels.shape[1] / paper.width
    edges = (paper.top - box.top, paper.top - box.bottom, box.left - paper.left, box.right - paper.left)
    top, bottom, left, right = (max(round(edge * scale), 0) for edge in edges)
    return pixels[top:bottom, left:right]


def _blots(ink: Any, paper: Box, reach: int) -> list[Box]:
    """None that touches the edge, which is the table under the paper, or a shadow."""
    closed = cv2.morphologyEx(ink.astype(numpy.uint8), cv2.MORPH_CLOSE, numpy.ones((reach, reach)))
    boxes = (
        Box(paper.left + left, paper.top - top - down, paper.left + left + across, paper.top - top)
        for left, top, across, down, _ in cv2.connectedComponentsWithStats(closed)[2][1:].tolist()
        if min(across, down) > _SMALLEST
    )
    return [box for box in boxes if paper.grown(-4).contains(box) and _part(ink, paper, box).mean() > 0.04]
