"""The built book in a real browser, with no network."""

import os
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import ROOT

pytestmark = pytest.mark.site
SITE = ROOT / "_build/html"
PAGES = [
    line.split(": ")[1]
    for line in (ROOT / "book/_toc.yml").read_text().splitlines()
    if "file: " in line or "root: " in line
]


def is_local(url):
    return url.startswith("file:") and Path(unquote(urlsplit(url).path)).is_file()


@pytest.fixture(scope="module")
def browser():
    assert SITE.is_dir(), "Build the book first: make book"
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium, or name it in CHROMIUM."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_renders_offline_at_desktop_and_phone_width(browser, name):
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 900}) as context:
        page, failures = context.new_page(), []
        page.on("request", lambda request: is_local(request.url) or failures.append(request.url))
        page.on("pageerror", lambda error: failures.append(str(error)))
        page.goto((SITE / f"{name}.html").as_uri())
        page.wait_for_function("[...document.querySelectorAll('.math')].every(e => e.querySelector('mjx-container'))")
        # Jupyter Book 1 writes its settings for Thebe, which the book does not use, into each page twice.
        assert [failure for failure in failures if "THEBE_JS_URL" not in failure] == []
        assert page.locator("mjx-merror, .output.stderr, .output.traceback").count() == 0
        assert page.evaluate("[...document.querySelectorAll('article img')].every(e => e.naturalWidth > 0)")

        wide = "[...document.querySelectorAll('.ssde-table, mjx-container[display]')]"
        assert page.evaluate(f"{wide}.filter(e => e.scrollWidth > e.clientWidth + 2).map(e => e.innerText)") == []

        for link in map(urlsplit, page.evaluate("[...document.links].map(e => e.href)")):
            if link.scheme == "file":
                target = Path(unquote(link.path))
                assert target.is_file(), link.geturl()
                assert not link.fragment or f'id="{link.fragment}"' in target.read_text(), link.geturl()

        for width in (1280, 390):
            page.set_viewport_size({"width": width, "height": 900})
            page.wait_for_function("document.documentElement.scrollWidth <= window.innerWidth", timeout=3000)


def test_the_menu_opens_on_a_phone(browser):
    with browser.new_context(offline=True, viewport={"width": 390, "height": 800}) as context:
        page = context.new_page()
        page.goto((SITE / "index.html").as_uri())
        page.locator(".bd-header-article .primary-toggle").click()
        page.get_by_role("link", name="Presets", exact=True).click(timeout=5000)
        assert page.url.endswith("guide/presets.html")
