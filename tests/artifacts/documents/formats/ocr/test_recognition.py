import os
import subprocess
import sys

import numpy
import pytest
from PIL import Image, ImageChops

from artifacts.documents.formats.ocr.glyphs import Glyph
from artifacts.documents.formats.ocr.recognition import recognise
from artifacts.documents.formats.ocr.spelling import respelt, script_of
from tests.scans import Sheet, degraded, photographed

ROWS = [
    ["內湖區奶茶", "1", "1,290.50"],
    ["コーヒー入力", "7", "-30"],
    ["Coffee beans", "-", "(480)"],
    ["雞腿便當", "12", "$5.75"],
]


def receipt(paper="white", fill="black"):
    sheet = Sheet(480, 250, paper)
    for y, (item, count, amount) in zip(range(60, 250, 48), ROWS, strict=True):
        sheet.write(25, y, item, 26, fill=fill).write(280, y, count, 26, fill=fill, right=True)
        sheet.write(455, y, amount, 26, fill=fill, right=True)
    return sheet


def rows(found):
    """Lines share a row only if the page is level to within a few pixels."""
    grouped, last = [], -99
    for line in sorted(found.lines, key=middle):
        grouped += [[]] * (middle(line) - last > 7)
        grouped[-1].append(line)
        last = middle(line)
    return [[line.text for line in sorted(row, key=lambda line: line.characters[0].left)] for row in grouped]


def middle(line):
    return (line.characters[0].top + line.characters[0].bottom) / 2


def doubted(found):
    return {line.text for line in found.lines if any(one.is_doubtful for one in line.characters)}


@pytest.mark.parametrize(("turns", "tilt"), [(1, 1.5), (2, -40)])
def test_a_turned_and_tilted_receipt_is_read_in_level_rows(turns, tilt):
    found = recognise(degraded(receipt().image, turns=turns, tilt=tilt))
    assert (rows(found), found.turns) == (ROWS, turns)
    assert not doubted(found) & {"1,290.50", "-30", "(480)", "$5.75"}


def test_a_photo_is_read_and_each_box_leads_back_to_its_ink():
    sheet = receipt()
    photo = photographed(sheet.image, seed=3, zoom=1.4, slant=0.12)
    found = recognise(photo)
    assert rows(found) == ROWS
    to_level = numpy.linalg.inv(numpy.reshape(found.back, (3, 3))) @ photo.info["from_page"]
    boxes = {one.text: one for line in found.lines for one in line.characters}
    for letter, (left, top, right, bottom) in sheet.glyphs:
        if letter in "區奶茶雞腿便當C948":
            x, y, depth = to_level @ [(left, right), (top, bottom), (1, 1)]
            beyond = (numpy.ravel([x / depth, y / depth], "F") - boxes[letter][1:5]) * (-1, -1, 1, 1)
            assert -14 < beyond.min() <= beyond.max() < 2.5, letter


def test_light_text_on_a_dark_ground_is_read():
    assert rows(recognise(receipt("#14141e", "#ddd").image)) == ROWS


def test_a_screenshot_of_one_small_line_is_read():
    shot = Sheet(190, 18).write(1, 14, "Balance: -1,024.50 USD", 13, "DejaVu Sans").image
    assert rows(recognise(shot)) == [["Balance: -1,024.50 USD"]]


def test_small_print_is_not_lost_under_a_large_heading():
    sheet = (
        Sheet(4400, 3000).write(200, 400, "Floor plan", 200).write(3000, 2800, "Scale 1:250, sheet 14", 24)
    )
    assert rows(recognise(sheet.image)) == [["Floor plan"], ["Scale 1:250, sheet 14"]]


def test_rules_part_cells_whose_text_nearly_touches():
    sheet, table = Sheet(260, 150), [["12", "345", "6,789"], ["98", "765", "4,321"], ["50", "208", "1,006"]]
    for y, row in zip((20, 56, 92), table, strict=True):
        for left, right, text in zip((20, 60, 116), (60, 116, 196), row, strict=True):
            sheet.write(left + 5, y + 28, text).draw.rectangle((left, y, right, y + 36), outline="black")
    assert rows(recognise(degraded(sheet.image))) == table


def test_vertical_writing_is_not_taken_for_a_sideways_page():
    sheet, columns = Sheet(220, 400), ["本契約自簽訂之日生效", "名前はまだ無い", "以上"]
    for x, text in zip((150, 90, 30), columns, strict=True):
        sheet.write(x, 60, text, 32, down=True)
    found = recognise(degraded(sheet.image))
    assert found.turns == 0
    assert {(line.text, line.is_vertical) for line in found.lines} == {(text, True) for text in columns}


def test_a_note_at_another_angle_is_read_as_doubtful():
    page = Image.new("RGB", (540, 250), "white")
    page.paste(receipt().image, (60, 0))
    page.paste(Sheet(220, 40).write(5, 30, "Paid 12 March").image.rotate(90, expand=True), (10, 15))
    found = recognise(degraded(page))
    assert found.turns == 0
    assert "Paid 12 March" in doubted(found)


def test_text_under_a_red_seal_is_read_and_so_is_a_red_amount():
    text = (
        Sheet(520, 240).write(20, 100, "合約金額1,250,000元整", 30).write(400, 210, "-4,500", 30, fill="red")
    )
    seal = Sheet(520, 240).write(160, 125, "大同", 70, fill="#dc2832")
    seal.draw.rectangle((145, 40, 315, 170), outline="#dc2832", width=6)
    found = recognise(degraded(ImageChops.multiply(text.image, seal.image)))
    assert {"合約金額1,250,000元整", "-4,500"} <= {line.text.replace(" ", "") for line in found.lines}


def test_the_figures_that_a_blur_spoils_are_doubtful():
    sheet, amounts = Sheet(150, 330), ["-3.7", "4,985.16", "-19.56", "662,216", "99.7", "31,769.11", "-8.63"]
    for index, amount in enumerate(amounts):
        sheet.write(130, 40 + 42 * index, amount, 22, "Liberation Serif", right=True)
    found = recognise(degraded(sheet.image, blur=2.1, noise=14).reduce(2))
    wrong = {line.text for line in found.lines} - set(amounts)
    assert wrong
    assert wrong <= doubted(found)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (320, 240)])
def test_a_picture_with_no_text_has_no_lines(size):
    clouds = numpy.random.default_rng(0).integers(0, 256, (30, 40, 3), numpy.uint8)
    assert recognise(Image.fromarray(clouds).resize(size, Image.Resampling.BICUBIC)).lines == []


@pytest.mark.parametrize(
    ("read", "rivals", "page", "expected"),
    [
        ("内容", {"内": "內"}, "這個說明與範圍", "內容"),
        ("内容", {"内": "內"}, "这个说明与范围", "内容"),
        ("内容", {}, "這個說明與範圍", "内容"),
        ("这个内容", {"内": "內"}, "這個說明與範圍", "这个内容"),
        ("入カして", {"カ": "力"}, "", "入力して"),
        ("3カ月", {"カ": "力"}, "", "3カ月"),
        ("コ一ヒ一を一杯", {"一": "ー"}, "", "コーヒーを一杯"),
        ("1,2O5", {"O": "0"}, "", "1,205"),
        ("ISO9001", {"O": "0", "S": "$"}, "", "ISO9001"),
    ],
)
def test_a_look_alike_gives_way_only_to_a_reading_that_fits_better(read, rivals, page, expected):
    glyphs = [Glyph(one, 0, 0.95, ((rivals[one], 0.04),) if one in rivals else ()) for one in read]
    assert "".join(glyph.text for glyph in respelt(glyphs, script_of(page))) == expected


def test_threads_and_forks_read_alike_and_leave_no_trace(tmp_path):
    script = """
import os, sys
from concurrent.futures import ThreadPoolExecutor
from artifacts.documents.formats.ocr.recognition import recognise
from tests.scans import Sheet
page = Sheet(200, 50).write(10, 35, "合計1,250").image
def is_read(_=None):
    return [line.text.replace(" ", "") for line in recognise(page).lines] == ["合計1,250"]
assert is_read() and len(os.listdir("/proc/self/task")) == 1
with ThreadPoolExecutor(3) as pool:
    answers = pool.map(is_read, range(3))
    if not os.fork():
        os._exit(0 if is_read() else 1)
    assert all(answers) and os.wait()[1] == 0
"""
    unset = ("ORT_DISABLE_TELEMETRY", "OPENBLAS_NUM_THREADS", "XDG_CACHE_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | {
        "HOME": str(tmp_path)
    }
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", script]
    done = subprocess.run(command, env=environment, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(tmp_path.rglob("*onnxruntime*"))
