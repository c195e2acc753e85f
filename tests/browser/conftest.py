import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import EXECUTABLE, chromium, signed_in
from tests.browser.office import Office
from tests.platforms import TelegramServer

expect.set_options(timeout=90_000)


# Not for the session: while Playwright's event loop runs, Django refuses to use the database.
@pytest.fixture(scope="module")
def browser():
    if EXECUTABLE is None:
        pytest.skip("Chromium is not installed.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def office(service):
    name = f"office-{uuid.uuid4().hex[:8]}"
    with TelegramServer() as telegram:
        yield Office(service, telegram, name, name, ["大同商行", "業務部"])


@pytest.fixture
def visit(browser, office):
    """Signs the office manager in. No page may raise an error, open an alert or ask another host for anything."""
    pages, mishaps = [], []

    def sign_in(**options):
        page = signed_in(browser, office.service, office.manager, **options)
        page.on("pageerror", mishaps.append)
        page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
        page.on(
            "request", lambda asked: asked.url.startswith(office.service.url) or mishaps.append(asked.url)
        )
        page.on("response", lambda answer: answer.status == 500 and mishaps.append(answer.url))
        pages.append(page)
        return page

    yield sign_in
    for page in pages:
        page.context.close()
    assert mishaps == []


@pytest.fixture
def page(visit):
    return visit()
