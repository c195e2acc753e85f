"""The two networks in RapidOCR's wheel: one marks where text is, and one reads a line.

They are run directly. RapidOCR's own pipeline pads lines to one width, gives only the best character, and may download.
"""

import os
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# As it loads, it complains that a confined process cannot look for a GPU, and an agent would take that for a failure.
with open(os.devnull, "wb") as _nowhere, open(os.dup(2), "wb") as _errors:
    os.dup2(_nowhere.fileno(), 2)
    try:
        import onnxruntime
    finally:
        os.dup2(_errors.fileno(), 2)

Pixels = NDArray[Any]
Floats = NDArray[np.floating[Any]]

LINE_HEIGHT = 48
# The reader answers once for so many pixels of a line.
STEP = 8

cv2.setNumThreads(0)
# Runs at once would each take their own memory. A fork waits, so that its child finds no run half done.
_RUNNING = threading.Lock()
os.register_at_fork(
    before=_RUNNING.acquire, after_in_parent=_RUNNING.release, after_in_child=_RUNNING.release
)


def text_chances(pixels: Pixels) -> Floats:
    """For each pixel, the chance that it lies in the core of a line. The sides are multiples of 32."""
    chances: Floats = _run("det", pixels)[0]
    return chances


def character_chances(line: Pixels) -> Floats:
    """For each step along a line, the chance of each entry of `alphabet`."""
    return _run("rec", line)


@cache
def alphabet() -> list[str]:
    """The first entry stands for no character."""
    return [
        "",
        *_session("rec").get_modelmeta().custom_metadata_map["character"].rstrip("\n").split("\n"),
        " ",
    ]


def _run(network: str, pixels: Pixels) -> Floats:
    planes = np.stack([pixels] * 3) if pixels.ndim == 2 else pixels.transpose(2, 0, 1)[::-1]
    given = {"x": planes[None].astype(np.float32) / 127.5 - 1}
    with _RUNNING:
        answer: Floats = _session(network).run(None, given)[0][0]
    return answer


@cache
def _session(network: str) -> Any:
    package = find_spec("rapidocr")
    if not (package and package.origin):
        raise ModuleNotFoundError("rapidocr")
    options = onnxruntime.SessionOptions()
    # With no pool of threads, a session survives a fork, and costs the same on any number of cores.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A plan is kept for each shape of input, and every line has another.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    model = Path(package.origin).with_name("models") / f"PP-OCRv6_{network}_small.onnx"
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
