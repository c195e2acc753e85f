"""How well and how fast OCR reads degraded scans and photos, beside Tesseract, and whether it doubts the right numbers.

    python -m tests.benchmarks.ocr [--pages 16] [--seed 100] [--only accuracy|memory] [--alone]

Each line that is read is compared with the true characters that lie under it, so the order of lines does not count.
A character that lies under no line is an error. Spaces, and full against half width, do not count.
"""

import argparse
import csv
import difflib
import io
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from statistics import median

import cv2
import numpy
from PIL import Image

from artifacts.documents.formats.ocr.recognition import recognise
from tests.benchmarks import ocr_pages
from tests.scans import degraded, photographed, saved

MIN_ACCURACY = 0.98
MAX_SECONDS = 2
MEASURED = """
import resource, sys
from delivery.skills.command_line import run
resource.setrlimit(resource.RLIMIT_DATA, (1536 * 2**20,) * 2)
assert run("duduclaw-office", sys.argv[1:]) == 0
print(open("/proc/self/status").read())
"""
# Its defaults; and as one block of text with a local threshold, which suits tables and shadows.
TESSERACT_SETTINGS = ([], ["--psm", "6", "-c", "thresholding_method=2"])
NUMBER = re.compile(r"[-(]?[$]?\d(?:[\d,./]*\d)?\)?")
TESSERACT = {"zh_Hant": "chi_tra+eng", "zh_Hans": "chi_sim+eng", "ja": "jpn+eng", "en_GB": "eng"}
CORPUS_LANGUAGES = {
    **dict.fromkeys(
        ["poi_chinese-provinces.xls", "odftoolkit_spreadsheet5.ods", "odftoolkit_Text7.odt"], "zh_Hans"
    ),
    **dict.fromkeys(
        ["tika_testPDFVarious.pdf", "poi_54880_chinese.ppt", "tika_testEXCEL_phonetic.xlsx"], "ja"
    ),
    "poi_TestChineseProperties.doc": "zh_Hant",
}


def faxed(page, seed):
    """At 100 dpi."""
    scan = degraded(page, seed=seed, blur=1.0, noise=20)
    small = scan.reduce(2)
    small.info["from_page"] = numpy.diag([0.5, 0.5, 1]) @ scan.info["from_page"]
    return small


def blurred(page, seed):
    """From too far, and out of focus. It is here to give wrong numbers."""
    return photographed(page, seed=seed, zoom=0.55, blur=1.1, noise=7)


def cases(count, seed, folder):
    """The set, the language, the clean page and the picture."""
    for index, name in enumerate(ocr_pages.CORPUS[:count]):
        sheet = ocr_pages.corpus_page(name, folder)
        yield (
            "Corpus, scanned",
            CORPUS_LANGUAGES.get(name, "en_GB"),
            sheet,
            degraded(sheet.image, seed=seed + index),
        )
    for title, make, spoil in (
        ("Prose, scanned", ocr_pages.prose, degraded),
        ("Statements, scanned", ocr_pages.statement, degraded),
        ("Statements, photographed", ocr_pages.statement, photographed),
        ("Statements, at 100 dpi", ocr_pages.statement, faxed),
        ("Statements, barely legible", ocr_pages.statement, blurred),
    ):
        for index in range(count // 2):
            language = list(ocr_pages.LANGUAGES)[index % 4]
            sheet = make(language, f"{title}{seed + index}")
            yield title, language, sheet, spoil(sheet.image, seed=seed + index)


def lines_of(found):
    """Each line's corners, and its characters with whether they are doubtful."""
    return [
        (found.corners(line.characters), [(one.text, one.is_doubtful) for one in line.characters])
        for line in found.lines
    ]


def tesseract(picture, language, options):
    """What it reads, cut into lines and cut into words: the upright boxes of tilted lines overlap."""
    done = subprocess.run(
        ["tesseract", "-", "-", "-l", TESSERACT[language], *options, "tsv"],
        input=saved(picture, format="TIFF"),
        capture_output=True,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        check=True,
    )
    lines, words = [], []
    for row in csv.DictReader(io.StringIO(done.stdout.decode()), delimiter="\t", quoting=csv.QUOTE_NONE):
        x, y, width, height = (int(row[key]) for key in ("left", "top", "width", "height"))
        corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
        if row["level"] == "4":
            lines.append((corners, []))
        elif row["level"] == "5":
            words.append((corners, [(letter, False) for letter in row["text"] + " "]))
            lines[-1][1].extend(words[-1][1])
    return lines, words


def tesseract_at_its_best(sheet, picture, given, language):
    """The score and the time of whichever of its settings reads this page better."""
    tried = []
    for options in TESSERACT_SETTINGS:
        start = processor_time()
        readings = tesseract(given, language, options)
        taken = processor_time() - start
        tried += [(score(compared(sheet, picture, reading)), taken) for reading in readings]
    return min(tried, key=lambda one: one[0]["errors"])


def plain(text):
    return re.sub(
        "[–—−]", "-", unicodedata.normalize("NFKC", text).translate(str.maketrans("‘’“”", "''\"\""))
    )


def compared(sheet, picture, lines):
    """Each line's true text and its characters, and last what lies under no line."""
    boxes = numpy.float32([box for _, box in sheet.glyphs])
    middles = cv2.perspectiveTransform(
        (boxes[None, :, :2] + boxes[None, :, 2:]) / 2, picture.info["from_page"]
    )[0]
    quads = [numpy.float32(corners) for corners, _ in lines]
    centres = [quad.mean(0) for quad in quads]
    truths, owner = [""] * (len(lines) + 1), -1
    for (letter, _), middle in zip(sheet.glyphs, middles.tolist(), strict=True):
        if not letter.isspace():
            near = [
                index for index, quad in enumerate(quads) if cv2.pointPolygonTest(quad, middle, True) > -3
            ]
            # The boxes of a tilted page's lines overlap.
            if owner not in near:
                owner = min(near, key=lambda index: abs(centres[index][1] - middle[1]), default=-1)
        truths[owner] += plain(letter)
    read = [[(part, doubt) for letter, doubt in line for part in plain(letter)] for _, line in lines]
    return list(zip(truths, [*read, []], strict=True))


def score(pairs):
    counts = Counter()
    for truth, characters in pairs:
        text = "".join(letter for letter, _ in characters)
        wanted, got = "".join(truth.split()), "".join(text.split())
        changes = difflib.SequenceMatcher(None, wanted, got, autojunk=False).get_opcodes()
        counts["characters"] += len(wanted)
        counts["errors"] += sum(max(b - a, d - c) for kind, a, b, c, d in changes if kind != "equal")
        numbers, wrong = Counter(NUMBER.findall(truth)), 0
        for number in NUMBER.finditer(text):
            kind = "right" if numbers[number[0]] > 0 else "wrong"
            numbers[number[0]] -= 1
            wrong += kind == "wrong"
            counts[kind] += 1
            counts[f"{kind} doubted"] += any(doubt for _, doubt in characters[slice(*number.span())])
        counts["missed"] += max(0, (+numbers).total() - wrong)
    return counts


def coverage(sheet, picture, found):
    """Of the characters that were read, those whose box holds their ink, give or take a tenth of its height."""
    counts, matrix = (
        Counter(),
        numpy.linalg.inv(numpy.reshape(found.back, (3, 3))) @ picture.info["from_page"],
    )
    true = cv2.perspectiveTransform(numpy.float32([box for _, box in sheet.glyphs]).reshape(1, -1, 2), matrix)
    true, letters = true.reshape(-1, 4), numpy.array([letter for letter, _ in sheet.glyphs])
    for one in (one for line in found.lines for one in line.characters if one.text != " "):
        beyond = ((true[letters == one.text] - one[1:5]) * (-1, -1, 1, 1)).max(1) / (one.bottom - one.top)
        counts["boxes"] += bool((beyond < 1).any())
        counts["covering"] += bool((beyond < 0.1).any())
    return counts


def processor_time():
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def accuracy(count, seed, beside):
    totals, seconds, boxes = {}, {}, Counter()
    recognise(ocr_pages.statement("ja", 0).image)
    with tempfile.TemporaryDirectory() as folder:
        for title, language, sheet, picture in cases(count, seed, folder):
            given = Image.open(io.BytesIO(saved(picture))).convert("RGB")
            start = processor_time()
            found = recognise(given)
            taken = processor_time() - start
            results = {"ours": (score(compared(sheet, picture, lines_of(found))), taken)}
            if shutil.which("tesseract") and beside:
                results["Tesseract"] = tesseract_at_its_best(sheet, picture, given, language)
            for reader, (counts, taken) in results.items():
                seconds.setdefault((title, reader), []).append(taken)
                totals.setdefault((title, reader), Counter()).update(counts)
            boxes += coverage(sheet, picture, found)
    print(f"Boxes that cover their character's ink: {boxes['covering'] / boxes['boxes']:.1%}")
    print(f"Targets: {MIN_ACCURACY:.0%} of characters, and {MAX_SECONDS} s for a typical page.")
    for key, counts in totals.items():
        # Characters that are made up are errors too, and may outnumber the true ones.
        share = max(0, 1 - counts["errors"] / counts["characters"])
        print(
            f"{key[0]:27} {key[1]:9} {share:7.2%} of {counts['characters']:6,};",
            f"CPU median {median(seconds[key]):.2f} s, most {max(seconds[key]):.2f} s; numbers doubted:",
            *(f"{counts[f'{kind} doubted']} of {counts[kind]} {kind}," for kind in ("wrong", "right")),
            f"{counts['missed']} missed",
        )


def memory(most):
    """`extract` of scanned A4 pages, each time in a new process under the limit of a job."""
    languages = list(ocr_pages.LANGUAGES)
    pages = [degraded(ocr_pages.prose(languages[page % 4], page).image, seed=page) for page in range(most)]
    with tempfile.NamedTemporaryFile(suffix=".pdf") as scan:
        scan.write(saved(*pages, format="PDF"))
        scan.flush()
        for count in (4, most // 2, most):
            command = [sys.executable, "-c", MEASURED, "extract", scan.name, "--pages", f"1-{count}"]
            done = subprocess.run(command, capture_output=True, text=True, check=True)
            peak = int(re.search(r"VmHWM:\s*(\d+)", done.stdout)[1]) // 1024
            print(f"Peak memory for {count} pages: {peak} MiB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pages", type=int, default=16, help="of the corpus; each generated set has half as many"
    )
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--only", choices=["accuracy", "memory"])
    parser.add_argument("--alone", action="store_true", help="without Tesseract")
    options = parser.parse_args()
    if options.only != "memory":
        accuracy(options.pages, options.seed, beside=not options.alone)
    if options.only != "accuracy":
        memory(options.pages * 3)


if __name__ == "__main__":
    main()
