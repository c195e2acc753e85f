"""Two customers' files of one name, as the office manager meets them."""

import pytest
from playwright.sync_api import expect

from tests.documents import pdf_bytes, write

pytestmark = pytest.mark.slow


def test_namesakes_are_told_apart_and_one_goes_to_the_other_chat_only_after_a_warning(page, office):
    for chat in office.chats:
        office.receive("訂單.pdf", pdf_bytes(office.chats[chat]), chat)

    page.reload()
    rows = page.get_by_role("row").filter(has_text="訂單.pdf")
    expect(rows.locator(".owner")).to_have_text(["業務部", "大同商行"])
    rows.first.get_by_role("link", name="訂單.pdf").click()
    page.get_by_role("link", name="Send…").click()
    page.get_by_role("link", name="大同商行").click()

    expect(page.get_by_role("radio")).to_have_count(1)
    expect(page.get_by_role("alert")).to_contain_text("This file belongs to another chat: 業務部.")


def test_two_people_who_press_send_again_send_one_copy_and_see_the_same_delivery(visit, office):
    office.deliver(write(office.directory / "收據.pdf"), "大同商行")
    pages = [visit(), visit()]
    for page in pages:
        page.get_by_role("row").filter(has_text="收據.pdf").get_by_role("link", name="Sent").click()

    for page in pages:
        page.get_by_role("button", name="Send again").click()
        expect(page.get_by_text("Earlier delivery")).to_be_visible()
        expect(page.get_by_role("status")).to_contain_text("The platform confirmed that it has the file.")

    assert pages[0].url == pages[1].url
    assert [file.name for file in office.telegram.files].count("收據.pdf") == 2
