import uuid
from urllib.parse import urlsplit

from playwright.sync_api import expect

from artifacts.system.fence import MAX_FILE_MIB
from tests.browser.chromium import wait_for_pages
from tests.documents import pdf_bytes, write
from tests.platforms.standin import Fault
from tests.waiting import until


def holders(home, *traces):
    """The files below `home` that hold any of `traces`, in their name or their bytes."""

    def holds(path):
        try:
            return any(trace in bytes(path) or trace in path.read_bytes() for trace in traces)
        except FileNotFoundError:
            return False

    return [path for path in home.rglob("*") if path.is_file() and holds(path)]


def test_a_quotation_is_found_checked_sent_again_and_erased(page, office):
    stem, secret = f"報價單-{uuid.uuid4().hex[:8]}", f"code{uuid.uuid4().hex}"
    name = f"{stem}.docx"
    office.deliver(office.make(name, f"# 報價單\n\n烏龍茶禮盒 900 元 {secret}"), "大同商行")
    path = office.make(name, f"# 報價單\n\n烏龍茶禮盒 850 元 {secret}")
    office.deliver(path, "大同商行")
    link = urlsplit(office.deliver(path)["link"]).path
    office.deliver(office.make("內部成本.docx", "烏龍茶禮盒 400 元"), "業務部")
    office.wait_until_found("850")
    quotation = office.telegram.files[1]

    page.reload()
    expect(page.get_by_text("Configuration")).to_have_count(0)
    page.locator("#pick-chat summary").click()
    page.get_by_role("button", name="大同商行").click()
    page.get_by_label("Search names and contents").fill("禮盒 850")
    expect(page.locator("#rows a.file")).to_have_text([name])
    page.get_by_role("link", name=name).click()
    wait_for_pages(page)

    page.get_by_role("link", name="Send…").click()
    page.get_by_role("link", name="大同商行").click()
    expect(page.locator(".card", has_text="Recipient")).to_contain_text("大同商行")
    expect(page.get_by_role("radio", checked=True)).to_have_count(1)
    page.get_by_role("button", name="Send to 大同商行").click()
    expect(page.get_by_role("status")).to_contain_text("The platform confirmed that it has the file.")
    assert office.telegram.files[3:] == [quotation]

    page.locator("a.back", has_text="Files").click()
    page.get_by_role("link", name="Erase…").click()
    expect(page.get_by_text("Copies in chats and in backups remain.")).to_be_visible()
    page.get_by_label("other version").check()
    expect(page.get_by_text("Copies in workspaces: 1")).to_have_count(2)
    traces = (stem.encode(), stem[-8:].encode(), secret.encode(), quotation.data)
    assert holders(office.service.home, *traces)
    page.get_by_role("button", name="Erase for good").click()

    expect(page.get_by_text("2 files were erased.")).to_be_visible()
    # The copy that went to no chat is no version of them.
    assert page.request.get(link).status == 200
    page.get_by_role("link", name=name).click()
    page.get_by_role("link", name="Erase…").click()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_text("1 file was erased.")).to_be_visible()
    expect(page.get_by_role("link", name=name)).to_have_count(0)
    expect(page.get_by_role("link", name="內部成本.docx")).to_be_visible()
    assert page.request.get(link).status == 410
    page.get_by_role("link", name="Erased files").click()
    expect(page.locator("#result_list")).to_contain_text(office.manager)
    until(lambda: not holders(office.service.home, *traces))


def test_a_failed_delivery_is_sent_again_and_the_page_shows_it_arrive(page, office):
    office.telegram.fail(Fault.REFUSE)
    office.deliver(write(office.directory / "請款單.pdf"), "業務部")

    page.reload()
    page.get_by_role("link", name="Failed").click()
    expect(page.get_by_role("status")).to_contain_text("The platform rejected it")
    page.get_by_role("button", name="Send again").click()

    expect(page.get_by_role("status")).to_contain_text("The platform confirmed that it has the file.")
    assert office.telegram.files[-1].name == "請款單.pdf"


def test_an_upload_names_the_file_that_is_too_large_and_keeps_the_rest(page, tmp_path):
    chosen = [
        write(tmp_path / "合約.pdf", pdf_bytes()),
        write(tmp_path / "big.pdf", bytes(MAX_FILE_MIB * 2**20 + 1)),
    ]

    page.get_by_role("link", name="Upload", exact=True).click()
    page.get_by_label("Drop files here").set_input_files(chosen)
    expect(page.get_by_text("big.pdf: This file is too large")).to_be_visible()
    page.get_by_role("button", name="Upload", exact=True).click()

    expect(page.get_by_text("1 file was uploaded.")).to_be_visible()
    expect(page.locator("#rows tr").first).to_contain_text("合約.pdf")


def test_older_files_join_the_list_and_the_selection_stays(page, office):
    files = [("files", (f"page-{n}.log", f"number {n}".encode())) for n in range(30)]
    for _ in range(2):
        office.service.http.post("/api/turns", data={"agent": office.agent}, files=files).raise_for_status()

    page.goto("/admin/artifacts/artifact/?q=page-")
    page.get_by_label("Select all").check()
    page.get_by_role("link", name="Show older files").click()

    expect(page.locator("#rows tr")).to_have_count(60)
    expect(page.locator("#picked")).to_have_text("50")
