import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE, WIDE, wait_for_pages
from tests.documents import write
from tests.previews.making import blank_pdf

HOSTILE = "<img src=x onerror=alert(1)>.pdf"
EVERYTHING = [HOSTILE, "営業メモ.docx", "報告.pdf", "客戶名單.csv"]


@pytest.fixture(scope="module", autouse=True)
def _files(office):
    task = f"/api/tasks/{office.agent}"
    office.post("/api/tasks", id=office.agent, title="第三季結算", agent=office.agent)
    office.post(f"{task}/claim")
    office.receive("客戶名單.csv", "客戶,金額\n大同,100\n".encode(), "大同商行", task_id=office.agent)
    office.deliver(write(office.directory / "報告.pdf", blank_pdf(*[(600, 800)] * 3)), "業務部")
    office.post(f"{task}/changes", path=str(office.directory / "drafts" / "摘要.docx"), op="write")
    office.post(f"{task}/review")
    office.deliver(office.make("営業メモ.docx", "# メモ\n\n来月の納期について。颱風影響出貨。"), "業務部")
    office.deliver(write(office.directory / HOSTILE))
    office.wait_until_found("颱風")


def names(page):
    return page.locator("#rows a.file")


def test_filters_narrow_the_list_and_survive_a_reload(page):
    expect(names(page)).to_contain_text(EVERYTHING)

    page.locator("#pick-task_id summary").click()
    page.keyboard.type("結算")
    page.get_by_role("button", name="第三季結算").click()
    expect(names(page)).to_have_text(["報告.pdf", "客戶名單.csv"])
    page.get_by_label("Origin").select_option("Uploaded")
    expect(names(page)).to_have_text(["客戶名單.csv"])
    page.reload()
    expect(names(page)).to_have_text(["客戶名單.csv"])
    expect(page.locator("#pick-task_id summary")).to_have_text("第三季結算")

    page.get_by_label("Time").select_option("Last week")
    expect(page.get_by_text("No file matches")).to_be_visible()
    page.get_by_text("Clear filters").click()
    expect(names(page)).to_contain_text(EVERYTHING)


@pytest.mark.parametrize("words", ["颱風", "納期"])
def test_search_finds_words_inside_a_document_as_they_are_typed(page, words):
    page.keyboard.press("/")
    page.keyboard.type(words)

    expect(names(page)).to_have_text(["営業メモ.docx"])


def test_a_click_opens_the_pages_beside_the_list_and_the_keys_move_on(page):
    viewer = page.locator("#viewer")
    page.get_by_role("link", name="営業メモ.docx").click()
    wait_for_pages(page)
    expect(names(page).first).to_be_in_viewport()
    pdf = page.request.get(viewer.get_by_role("link", name="Open PDF").get_attribute("href"))
    assert pdf.body().startswith(b"%PDF")

    page.keyboard.press("ArrowDown")
    expect(viewer.locator("h2")).to_have_text("報告.pdf")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(viewer.get_by_alt_text("Page 3")).to_be_in_viewport()
    expect(viewer.get_by_alt_text("Page 1")).not_to_be_in_viewport()
    with page.expect_download() as download:
        viewer.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "報告.pdf"

    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    expect(viewer.locator("h2")).to_have_text(HOSTILE)
    page.keyboard.press("Escape")
    expect(viewer).to_be_hidden()


def test_the_task_tab_shows_origin_round_attribution_and_download_or_path(page, office):
    page.get_by_role("link", name="第三季結算").first.click()

    def row(name):
        return page.locator("#rows tr", has_text=name).locator("td")

    expect(row("客戶名單.csv")).to_contain_text(["Uploaded", "Round 1", "Exact", "Download"])
    expect(row("報告.pdf")).to_contain_text(["Declared", "Round 1", "Inferred", "Download"])
    expect(row("摘要.docx")).to_contain_text(["Produced", "Exact", f"{office.directory}/drafts/摘要.docx"])
    expect(row("摘要.docx").get_by_role("link")).to_have_count(0)
    page.get_by_role("link", name="報告.pdf").click()
    wait_for_pages(page)


def test_ticked_files_download_as_one_zip(page):
    page.get_by_role("checkbox", name="営業メモ.docx").click()
    page.get_by_role("checkbox", name="客戶名單.csv").click(modifiers=["Shift"])
    expect(page.locator("#picked")).to_have_text("3")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download as zip").click()

    with zipfile.ZipFile(download.value.path()) as bundle:
        assert bundle.namelist() == EVERYTHING[1:]


@pytest.mark.parametrize(
    ("language", "origin", "tab"), [("繁體中文", "來源", "產物"), ("日本語", "由来", "成果物")]
)
def test_the_language_switch_keeps_the_place(page, language, origin, tab):
    page.get_by_label("Origin").select_option("Uploaded")
    expect(names(page)).to_have_count(1)

    page.locator("#language summary").click()
    page.get_by_role("button", name=language).click()

    expect(page.get_by_role("columnheader", name=origin)).to_be_visible()
    page.get_by_role("link", name="第三季結算").click()
    expect(page.get_by_role("link", name=tab)).to_have_attribute("aria-current", "page")


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    page = visit(color_scheme="dark")
    brightness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(brightness) < 50

    page.wait_for_load_state()
    page.locator(".theme-toggle").click()

    assert page.evaluate(brightness) > 200


@pytest.mark.parametrize(("locale", "viewport"), [("ja", PHONE), ("en", PHONE), ("zh-TW", WIDE)])
def test_no_page_scrolls_sideways(visit, office, locale, viewport):
    page = visit(locale=locale, viewport=viewport)
    file = names(page).first.get_attribute("href").removesuffix("change/")
    menu = [link.get_attribute("href") for link in page.locator(".top nav a").all()]

    for url in (*menu, f"{file}change/", f"{file}send/", f"{file}erase/", f"{menu[1]}{office.agent}/change/"):
        assert page.goto(url).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], url
