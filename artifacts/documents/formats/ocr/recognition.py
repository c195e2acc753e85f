"""Finds and reads the lines of text in a picture."""

from functools import cache
from typing import Any

from PIL import Image

from artifacts.documents.formats.ocr.recognised import Character, Recognised, TextLine


def recognise(picture: Image.Image) -> Recognised:
    found = _engine()(picture, return_word_box=True, return_single_char_box=True)
    lines = []
    for text, boxes in zip(found.txts or (), found.word_results, strict=False):
        rest, characters = iter(boxes), list[Character]()
        for letter in text.strip():
            if letter == " ":
                last = characters[-1]
                characters.append(last._replace(text=" ", left=last.right, is_doubtful=False))
            elif one := next(rest, None):
                _, score, box = one
                characters.append(Character(letter, *box[0], *box[2], score < 0.9))  # type: ignore[call-arg]
        lines += [TextLine(characters)] if characters else []
    return Recognised(lines, picture)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
