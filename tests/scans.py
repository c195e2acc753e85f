"""Scans and photos of pages, made on the spot and always the same for a seed.

The `info["from_page"]` of each is the 3×3 matrix that takes a pixel of the clean page to it.
"""

import io
import random
import subprocess
from functools import cache

import cv2
import numpy
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter, ImageFont


class Sheet:
    """A clean page. `glyphs` has each character that was written, with the box of its ink."""

    def __init__(self, width, height, paper="white"):
        self.image = Image.new("RGB", (width, height), paper)
        self.draw = ImageDraw.Draw(self.image)
        self.glyphs = []

    def write(self, x, y, text, size=28, family="Noto Sans CJK TC", fill="black", right=False, down=False):
        """From the baseline at `y`. With `right`, the text ends at `x`."""
        font = _font(family, size)
        x -= font.getlength(text) if right else 0
        for letter in text:
            self.draw.text((round(x), y), letter, fill, font, "ls")
            mask, (across, up) = font.getmask2(letter, "L", anchor="ls")
            box = numpy.add(mask.getbbox() or (0, 0, 0, 0), (round(x) + across, y + up) * 2)
            self.glyphs.append((letter, tuple(box)))
            x, y = (x, y + size) if down else (x + font.getlength(letter), y)
        self.glyphs.append((" ", self.glyphs[-1][1]))
        return self


@cache
def _font(family, size):
    found = subprocess.check_output(["fc-match", "--format=%{file}\n%{index}", family], text=True)
    path, index = found.split("\n")
    return ImageFont.truetype(path, size, int(index))


def scanned(pdf, page=1, *, dpi=200, **how):
    """A page of a PDF, `degraded`."""
    with pypdfium2.PdfDocument(pdf) as document:
        return degraded(document[page - 1].render(scale=dpi / 72).to_pil().convert("RGB"), **how)


def degraded(page, *, seed=0, tilt=None, turns=0, blur=0.7, noise=6):
    """A page as a scanner or a steady hand gives it. `turns` are quarter turns anticlockwise."""
    tilt = random.Random(seed).uniform(-2, 2) if tilt is None else tilt
    image = page.rotate(tilt, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    image = _grainy(image, 0.9, seed, blur, noise).rotate(90 * turns, expand=True)
    matrix = cv2.getRotationMatrix2D((page.width / 2, page.height / 2), tilt + 90 * turns, 1)
    matrix[:, 2] += numpy.subtract(image.size, page.size) / 2
    image.info["from_page"] = numpy.vstack([matrix, (0, 0, 1)])
    return image


def photographed(page, *, seed=0, zoom=1.0, slant=0.07, tilt=None, blur=0.9, noise=5):
    """A page on a desk, seen at a slant and partly in shadow."""
    chance = numpy.random.default_rng(seed)
    corners = numpy.float32([(0, 0), (page.width, 0), page.size, (0, page.height)])
    angle = numpy.radians(chance.uniform(-12, 12) if tilt is None else tilt)
    turn = numpy.array([(numpy.cos(angle), -numpy.sin(angle)), (numpy.sin(angle), numpy.cos(angle))])
    seen = (corners + chance.uniform(-slant, slant, (4, 2)) * min(page.size)) @ turn * zoom
    margin = 0.12 * min(page.size) * zoom
    seen += margin - seen.min(0)
    width, height = (int(side + margin) for side in seen.max(0))
    matrix = cv2.getPerspectiveTransform(corners, numpy.float32(seen))
    grain = cv2.resize(chance.uniform(0.7, 1.2, (90, 6)).astype("f"), (width, height))
    desk = (grain[..., None] * numpy.float32((130, 95, 60))).astype(numpy.uint8)
    cv2.warpPerspective(numpy.asarray(page), matrix, (width, height), desk, borderMode=cv2.BORDER_TRANSPARENT)
    light = cv2.resize(chance.uniform(0.5, 0.95, (4, 3)).astype("f"), (width, height))
    image = _grainy(Image.fromarray(desk), light[..., None], seed, blur, noise)
    image.info["from_page"] = matrix
    return image


def _grainy(image, light, seed, blur, noise):
    pixels = numpy.asarray(image.filter(ImageFilter.GaussianBlur(blur)), numpy.float32) * light + 10
    pixels += numpy.random.default_rng(seed).normal(0, noise, (*pixels.shape[:2], 1))
    return Image.fromarray(pixels.clip(0, 255).astype(numpy.uint8))


def saved(*images, format="JPEG", dpi=200):
    """The bytes of a picture file. A PDF or a TIFF takes several."""
    more = {"save_all": True, "append_images": images[1:]} if format in ("PDF", "TIFF") else {}
    quality = {} if format == "TIFF" else {"quality": 75}
    images[0].save(stream := io.BytesIO(), format, dpi=(dpi, dpi), **quality, **more)
    return stream.getvalue()
