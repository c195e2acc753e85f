"""A PDF is made to fit a size, and loses no more than that needs."""

import io
import random
from pathlib import Path

import pikepdf
import pytest
from pikepdf import Name
from PIL import Image, ImageChops, ImageStat

from artifacts.system.fence import MAX_FILE_SIZE, Fence
from artifacts.system.refusal import Refusal
from delivery.skills.fenced_files import FencedFiles
from tests.artifacts.documents.operations.test_pdf_stamps import EDIT, by_poppler, shown
from tests.pdf_specimens import one_page, text

pytestmark = pytest.mark.usefixtures("without_libreoffice")


def photo(seed=0):
    grain = Image.frombytes("RGB", (600, 600), random.Random(seed).randbytes(600 * 600 * 3))
    return Image.blend(Image.new("RGB", grain.size, (200, 60, 30)), grain, 0.15)


def with_pictures(*pictures):
    """Each is its data and entries, and is shown at 600 dpi. Invisible words lie over them, as on a scan."""
    drawn = "".join(f"q 72 0 0 72 {80 * at} 700 cm /I{at} Do Q " for at in range(len(pictures)))
    with pikepdf.open(one_page(drawn + text("Total 1,200", state="3 Tr"), name="plain.pdf")) as pdf:
        shape = {"Subtype": Name.Image, "Width": 600, "Height": 600, "BitsPerComponent": 8}
        pdf.pages[0].Resources.XObject = {
            f"/I{at}": pdf.make_stream(data, **shape, **{"ColorSpace": Name.DeviceRGB, **entries})
            for at, (data, entries) in enumerate(pictures)
        }
        pdf.save("a.pdf", compress_streams=False)


def stored():
    with pikepdf.open("out.pdf") as pdf:
        return sorted((str(one.Filter), int(one.Width)) for one in pdf.pages[0].Resources.XObject.values())


def size(path="out.pdf"):
    return Path(path).stat().st_size


def test_what_fits_once_its_repeats_are_gone_loses_nothing(succeeds):
    with_pictures(*[(photo().tobytes(), {})] * 4)
    assert "with no loss" in succeeds(*EDIT, "--shrink", "1.2MB")
    assert (size() <= 1_200_000, shown().tobytes()) == (True, shown(path="a.pdf").tobytes())


def test_only_as_many_pictures_are_touched_as_need_be(succeeds):
    with_pictures((photo(0).tobytes(), {}), (photo(1).tobytes(), {}))
    succeeds(*EDIT, "--shrink", "1.4MB")
    assert stored() == [("/DCTDecode", 600), ("/FlateDecode", 600)]


def test_pictures_of_every_kind_keep_their_colours_and_the_words_stay_text(succeeds):
    photo().convert("CMYK").save(jpeg := io.BytesIO(), "JPEG", quality=95)
    few = photo().quantize(64)
    with_pictures(
        (photo().tobytes(), {}),
        (photo().convert("CMYK").tobytes(), {"ColorSpace": Name.DeviceCMYK}),
        (jpeg.getvalue(), {"ColorSpace": Name.DeviceCMYK, "Filter": Name.DCTDecode, "Decode": [1, 0] * 4}),
        (photo().convert("L").tobytes(), {"ColorSpace": Name.DeviceGray, "Decode": [1, 0]}),
        (few.tobytes(), {"ColorSpace": [Name.Indexed, Name.DeviceRGB, 63, bytes(few.getpalette()[:192])]}),
    )
    succeeds(*EDIT, "--shrink", "40kB")
    assert size() <= 40_000
    assert all(kind == "/DCTDecode" and 125 <= width < 600 for kind, width in stored())
    difference = ImageChops.difference(shown(), shown(path="a.pdf"))
    assert max(ImageStat.Stat(difference.crop((0, 70, 400, 142))).mean) < 4
    assert by_poppler()[0].strip() == "Total 1,200"


def test_a_size_that_is_out_of_reach_is_refused_with_what_was_reached(refused):
    with_pictures((photo().tobytes(), {}))
    assert " kB and stay legible, but not to 1 kB: split it" in refused(*EDIT, "--shrink", "1kB")


def test_the_result_is_never_larger_than_its_source(succeeds):
    with pikepdf.new() as pdf:
        pdf.add_blank_page()
        pdf.save("a.pdf")
    assert "cannot be smaller with no loss" in succeeds(*EDIT, "--shrink")
    assert Path("out.pdf").read_bytes() == Path("a.pdf").read_bytes()


def test_a_pdf_too_large_to_deliver_is_let_through_a_fence_and_told_to_shrink(succeeds, tmp_path):
    with_pictures((bytes(MAX_FILE_SIZE), {}))
    assert "`edit --shrink`" in succeeds(*EDIT, "--rotate", "90")
    files = FencedFiles(tmp_path, Fence(tmp_path), Fence(tmp_path))
    assert len(files.read("a.pdf")) == size("a.pdf")
    Path("a.pdf").rename("a.png")
    with pytest.raises(Refusal, match="20 MiB"):
        files.read("a.png")
