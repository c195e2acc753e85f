"""The machine's own Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
EXECUTABLE = next(filter(None, map(shutil.which, NAMES)), None)
WIDE = {"width": 1360, "height": 800}
PHONE = {"width": 375, "height": 720}


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=EXECUTABLE, args=["--disable-gpu", "--disable-quic"])


def signed_in(browser, service, username, **options):
    """A page that went through the sign-in form."""
    page = browser.new_context(**{"base_url": service.url, "viewport": WIDE, **options}).new_page()
    page.set_default_timeout(90_000)
    page.goto("/")
    page.fill("[name=username]", username)
    page.fill("[name=password]", service.password)
    page.press("[name=password]", "Enter")
    page.wait_for_selector("#results")
    return page


def wait_for_pages(page):
    """Until the viewer's first page has really been drawn."""
    page.wait_for_function("document.querySelector('#pages figure img')?.naturalWidth")
