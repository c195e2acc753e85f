"""Finds and reads the lines of text in a picture."""

import cv2
import numpy as np
from PIL import Image

from artifacts.documents.formats.ocr import networks
from artifacts.documents.formats.ocr.recognised import Character, Recognised, TextLine


def recognise(picture: Image.Image) -> Recognised:
    pixels = np.asarray(picture.convert("RGB"))
    scale = min(1.5, (1e6 / (picture.width * picture.height)) ** 0.5)
    size = [max(32, round(side * scale / 32) * 32) for side in picture.size]
    chances = networks.text_chances(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
    lines = []
    for contour in cv2.findContours(
        (chances > 0.3).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0]:
        centre, (w, h), angle = cv2.minAreaRect(
            ((contour + 0.5) * np.divide(picture.size, size)).astype(np.float32)
        )
        while abs(angle) > 45:
            w, h, angle = h, w, angle - np.sign(angle) * 90
        w, h = w + 1 / scale, h + 1 / scale
        grow = 1.6 * w * h / (w + h)
        w, h = w + grow, h + grow
        zoom = 48 / h
        matrix = cv2.getRotationMatrix2D(centre, angle, zoom)
        matrix[:, 2] += (w * zoom / 2 - centre[0], 24 - centre[1])
        strip = cv2.warpAffine(pixels, matrix, (max(16, int(w * zoom)), 48), borderMode=cv2.BORDER_REPLICATE)
        steps = networks.character_chances(strip)
        best = steps.argmax(1)
        at = [i for i, one in enumerate(best) if one and (not i or best[i - 1] != one)]
        xs = [(i + 0.5) * w / len(best) for i in at]
        edges = [0, *((a + b) / 2 for a, b in zip(xs, xs[1:], strict=False)), w]
        characters = []
        for n, i in enumerate(at):
            left, right = centre[0] - w / 2 + edges[n], centre[0] - w / 2 + edges[n + 1]
            y = centre[1] + (left - centre[0]) * np.tan(np.radians(angle))
            box = map(float, (left, y - h / 2, right, y + h / 2))
            characters.append(Character(networks.alphabet()[best[i]], *box, bool(steps[i].max() < 0.9)))
        if TextLine(characters).text.strip():
            lines.append(TextLine(characters))
    return Recognised(lines, picture)
