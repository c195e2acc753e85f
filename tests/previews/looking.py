"""What a person would see in a PDF, and what an operator would see in the process table."""

import io
import json
from contextlib import suppress

import psutil
import pytest
from PIL import Image

from artifacts.documents.formats.pdf.pages import open_pdf, page_png
from artifacts.system.file_types import format_of
from tests.documents import SHARED

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared, with the real documents, is absent")
_MANIFEST = SHARED / "corpus" / "manifest.json"
_CORPUS = json.loads(_MANIFEST.read_bytes()) if _MANIFEST.exists() else []
OFFICE_FILES = [entry for entry in _CORPUS if format_of(entry["file"]).is_office]


def squeezed(text):
    return "".join(text.split())


def pages_of(pdf):
    """Each page's text, without white space."""
    with open_pdf(pdf) as document:
        return [squeezed(page.get_textpage().get_text_range()) for page in document]


def text_of(pdf):
    return "".join(pages_of(pdf))


def sizes_of(pdf):
    with open_pdf(pdf) as document:
        return [tuple(round(side) for side in page.get_size()) for page in document]


def colours_of(pdf):
    image = Image.open(io.BytesIO(page_png(pdf, 1, 300))).convert("RGB")
    return {colour for _, colour in image.getcolors(image.width * image.height)}


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def named(name, processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.name() == name and is_alive(process):
                found.append(process)
    return found


def own_processes():
    return set(psutil.Process().children(recursive=True))
