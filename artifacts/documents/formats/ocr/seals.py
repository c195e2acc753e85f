"""Lifts red seals off the text that they were pressed on, so that each is read without the other."""

import cv2
import numpy as np

from artifacts.documents.formats.ocr.networks import Pixels


def without_seals(page: Pixels, text_height: float) -> tuple[Pixels, Pixels | None]:
    """The page, and the seals alone if there are any. Red text and red rules stay where they are."""
    step = max(1, int(text_height / 12))
    size = text_height / step
    red = (_redness(np.ascontiguousarray(page[::step, ::step])) > 45).astype(np.uint8)
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(red, np.ones((3, 3), np.uint8)))
    cleaned, seals = page, None
    for x, y, across, down, area in stats[1:].tolist():
        is_seal = min(across, down) > 1.5 * size and max(across, down) < min(16 * size, 4 * min(across, down))
        place = np.s_[y * step : (y + down) * step, x * step : (x + across) * step]
        if not is_seal or area > 0.9 * across * down:
            continue
        # Red ink is as bright as paper in red light, and black ink is not.
        light = page[place][..., 0]
        paper = float(np.percentile(light, 80))
        redness = _redness(page[place])
        if ((light < 0.55 * paper) & (redness < 20)).sum() > 0.1 * text_height**2 and np.percentile(
            page[place][..., 1], 80
        ) > 90:
            if seals is None:
                cleaned, seals = page.copy(), np.full_like(page, 255)
            seals[place] = ~redness[..., None]
            ink = float(np.median(light[redness > 45]))
            lifted = light + (paper - ink) * (redness / np.median(redness[redness > 45])).clip(0, 1)
            cleaned[place] = lifted.clip(0, max(paper, 1))[..., None]
    return cleaned, seals


def _redness(pixels: Pixels) -> Pixels:
    """Brown and orange have less blue than green, and do not count."""
    red, green, blue = cv2.split(pixels)
    return cv2.subtract(cv2.subtract(red, cv2.max(green, blue)), cv2.subtract(green, blue))
