"""Takes the screenshots in docs/images again: `.venv/bin/python -m tests.browser.pictures`."""

import io
import tempfile
from pathlib import Path

from django.conf import settings
from PIL import Image

from tests.browser.chromium import chromium, signed_in, wait_for_pages
from tests.browser.office import Office
from tests.platforms import TelegramServer
from tests.service import Service
from tests.waiting import until

ROOT = Path(__file__).resolve().parents[2]
QUOTATION = "見積書.xlsx"
REPORT = "第三季營運報告.docx"
CUSTOMER = "みなと文具"


def furnish(service, telegram):
    """The demo's documents, in an office that has chats and a task."""
    office = Office(service, telegram, "sales", "office", [CUSTOMER, "業務部", "Head office"])

    def make(name):
        return office.make(name, (ROOT / "duduclaw" / "demo" / f"{name}.md").read_text())

    office.deliver(make("Service agreement summary.pdf"), "Head office")
    office.deliver(make(QUOTATION), CUSTOMER)
    office.post("/api/tasks", id="q3-review", title="Third-quarter review", agent=office.agent)
    office.post("/api/tasks/q3-review/claim")
    figures = "門市,七月,八月,九月\n台北,412,438,501\n台中,305,322,367\n"
    office.receive("門市營收.csv", figures.encode(), "業務部", task_id="q3-review")
    office.deliver(make("Product roadmap.pptx"), "Head office")
    office.deliver(make(REPORT), "業務部", task_id="q3-review")
    office.post("/api/tasks/q3-review/review")
    office.deliver(make(QUOTATION), CUSTOMER)
    office.make("Price list.xlsx", "| Item | Price |\n|---|--:|\n| Setup | 480,000 |\n| Support | 25,000 |\n")
    swept = office.post("/api/replies", agent=office.agent, text="Price list.xlsx is ready.")
    until(lambda: service.http.get(f"/api/replies/{swept['id']}").json()["sweep"] == "done")
    for file in service.http.get("/api/files").json()["files"]:
        service.http.get(file["preview_url"]).raise_for_status()
    return office


def save(page, name, area=None):
    page.wait_for_load_state("networkidle")
    page.wait_for_function(
        "[...document.querySelectorAll('.thumbnail img')].every((image) => image.complete)"
    )
    shot = page.locator(area).screenshot() if area else page.screenshot()
    small = Image.open(io.BytesIO(shot)).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    small.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)


def view(page, name):
    page.goto("/")
    page.get_by_role("link", name=name).first.click()
    wait_for_pages(page)


def take(browser, service):
    for language, locale in (("en", "en"), ("zh-hant", "zh-TW")):
        page = signed_in(browser, service, "office", locale=locale, viewport={"width": 1280, "height": 720})
        view(page, REPORT)
        save(page, "files" if language == "en" else f"guide-files.{language}")
        page.set_viewport_size({"width": 720, "height": 480})
        for action in ("send", "erase"):
            view(page, QUOTATION)
            page.click(f"#viewer a[href$='/{action}/']")
            if action == "send":
                page.get_by_role("link", name=CUSTOMER).click()
            save(page, f"guide-{action}.{language}", "#content")


if __name__ == "__main__":
    settings.configure()  # The stand-in reads Django's clock.
    with (
        tempfile.TemporaryDirectory(prefix="office-") as folder,
        Service(Path(folder, "home"), DUDUCLAW_TIME_ZONE="Asia/Taipei") as running,
        TelegramServer() as stand_in,
        chromium() as launched,
    ):
        furnish(running, stand_in)
        take(launched, running)
