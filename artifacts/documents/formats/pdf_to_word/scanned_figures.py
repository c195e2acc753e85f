"""Cuts out what a scan shows besides text and rules: logos, seals, signatures, photos."""

import cv2
import numpy

from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.page_reading import PageReading
from artifacts.documents.formats.pdf_to_word.figures import encoded, shown_box
from artifacts.documents.formats.pdf_to_word.model import Figure

# Out of 255, how much darker than the paper ink is. In points, the least side of a figure.
_INK, _SMALLEST = 45, 20


def scanned_figures(reading: PageReading, turns: int) -> list[Figure]:
    if not (scan := reading.scan) or not scan.picture:
        return []
    picture, paper = scan.picture.convert("RGB"), scan.box
    if not scan.has_text:
        picture.thumbnail((2000, 2000))
        return [Figure(paper.grown(-0.06 * min(paper.width, paper.height)), encoded(picture))]
    # At a pixel to the point.
    width, height = max(round(paper.width), 1), max(round(paper.height), 1)
    darkest = numpy.asarray(picture.resize((width, height), reducing_gap=2)).min(axis=2)
    coarse = cv2.dilate(
        cv2.resize(darkest, (24, 24), interpolation=cv2.INTER_AREA), numpy.ones((9, 9), numpy.uint8)
    )
    ink = (cv2.subtract(cv2.resize(coarse, (width, height)), darkest) > _INK).astype(numpy.uint8)
    texts = [shown_box(piece, 0) for line in reading.layout.lines for piece in line]
    for box in (one.grown(3) for one in texts + scan.rules):
        ink[
            max(round(height - box.top), 0) : max(round(height - box.bottom), 0),
            max(round(box.left), 0) : max(round(box.right), 0),
        ] = 0
    blots = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(ink, cv2.MORPH_CLOSE, numpy.ones((13, 13), numpy.uint8))
    )[2]
    figures, scale = [], picture.width / width
    for left, top, across, down, _ in blots[1:].tolist():
        box = Box(left, height - top - down, left + across, height - top)
        covered = sum(
            common.width * common.height for one in texts if one.meets(box) and (common := one.within(box))
        )
        is_inked = ink[top : top + down, left : left + across].mean() > 0.04
        # What touches the edge is the table under the paper, or a shadow.
        if (
            min(across, down) > _SMALLEST
            and is_inked
            and paper.grown(-4).contains(box)
            and covered < 0.12 * across * down
        ):
            part = picture.crop((left * scale, top * scale, (left + across) * scale, (top + down) * scale))
            figures.append(
                Figure(
                    box.turned(turns), encoded(part if turns == 0 else part.rotate(-90 * turns, expand=True))
                )
            )
    return figures
