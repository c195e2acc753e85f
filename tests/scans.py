"""Scans and photos of pages, made on the spot and always the same for a seed."""

import io
import random

import numpy
import pypdfium2
from PIL import Image, ImageFilter


def scanned(pdf, page=1, *, seed=0, dpi=200, tilt=None, turns=0, blur=0.7, noise=6):
    """A page as a scanner or a steady hand gives it. `turns` are quarter turns anticlockwise."""
    with pypdfium2.PdfDocument(pdf) as document:
        image = document[page - 1].render(scale=dpi / 72).to_pil().convert("RGB")
    tilt = random.Random(seed).uniform(-2, 2) if tilt is None else tilt
    image = image.rotate(tilt, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    pixels = numpy.asarray(image.filter(ImageFilter.GaussianBlur(blur)), numpy.float32) * 0.9 + 10
    pixels += numpy.random.default_rng(seed).normal(0, noise, (*pixels.shape[:2], 1))
    return Image.fromarray(pixels.clip(0, 255).astype(numpy.uint8)).rotate(90 * turns, expand=True)


def saved(*images, format="JPEG", dpi=200):
    """The bytes of a picture file. A PDF or a TIFF takes several."""
    more = {"save_all": True, "append_images": images[1:]} if format in ("PDF", "TIFF") else {}
    quality = {} if format == "TIFF" else {"quality": 75}
    images[0].save(stream := io.BytesIO(), format, dpi=(dpi, dpi), **quality, **more)
    return stream.getvalue()
