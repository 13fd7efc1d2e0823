"""The built book in a real browser, with no network."""

import os
import re
import shutil
import tarfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from ssde.book.overview import CHAPTERS
from tests.helpers import ROOT

pytestmark = pytest.mark.site
SITE = ROOT / "_build/html"
PAGES = [
    line.split(": ")[1]
    for line in (ROOT / "book/_toc.yml").read_text().splitlines()
    if "file: " in line or "root: " in line
]


CHECKS = [f"notebooks/{name}" for name in (*CHAPTERS, "cw20", "grapa")]
LOWEST_CONTRAST = """selector => {
    const rgba = text => [...text.match(/[\\d.]+/g).map(Number), 1];
    const light = colour => colour.slice(0, 3)
        .map(v => (v /= 255) <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
        .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
    const behind = e => {
        const colour = rgba(getComputedStyle(e).backgroundColor);
        return colour[3] > 0.5 ? colour : behind(e.parentElement);
    };
    return Math.min(21, ...[...document.querySelectorAll(selector)].map(e => {
        const ratio = light(rgba(getComputedStyle(e).color)) / light(behind(e));
        return Math.max(ratio, 1 / ratio);
    }));
}"""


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

        assert page.locator("article img").count() == page.locator("figure > a > img").count()
        for figure in page.locator("article figure").all():
            assert len(figure.locator("img").get_attribute("alt").split()) > 4
            assert len(figure.locator("figcaption").inner_text().split()) > 6
            assert figure.locator("a.ssde-download").get_attribute("href").endswith((".pdf", ".webp"))
        assert page.locator(".ssde-table").count() == page.locator(".ssde-table + p:has(a[download$='.csv'])").count()

        page.evaluate("document.querySelectorAll('details.ssde-folded').forEach(e => e.open = true)")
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
        prose = "[...document.querySelectorAll('.ssde-cards td, article td > p')]"
        assert page.evaluate(f"{prose}.filter(e => e.getBoundingClientRect().right > 390).map(e => e.innerText)") == []

        for theme in ("light", "dark"):
            page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
            text = ".ssde-table :is(td, th, a), .ssde-answer :is(p, a), figcaption, .ssde-caption, .ssde-download"
            assert page.evaluate(LOWEST_CONTRAST, text) >= 4.5, theme


@pytest.fixture
def visit(browser):
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 900}) as context:

        def visit(name):
            page = context.new_page()
            page.goto((SITE / f"{name}.html").as_uri())
            return page

        yield visit


def test_the_front_page_answers_on_its_first_screen(visit):
    page = visit("notebooks/index")
    figure = page.locator("article img").first.bounding_box()
    assert figure["y"] + figure["height"] <= 900
    assert page.locator(".ssde-answer p").count() == 6
    assert page.locator("img[src$='.webp']").count() == 1
    rows = page.locator(".ssde-cards tbody tr")
    assert {int(re.match(r"\d+", text)[0]) for text in rows.all_inner_texts()} == set(range(1, 17))
    assert rows.count() == rows.locator("td.verdict").count() == rows.locator("a[href$='#verdict']").count()
    page.locator("article img").first.click()
    assert page.url.endswith(".png")


@pytest.mark.parametrize("name", CHECKS)
def test_a_chapter_opens_with_its_finding_and_ends_with_its_rerun(visit, name):
    page = visit(name)
    assert page.locator("article h1 + .cell .ssde-answer").count() == 1
    headings = [text.rstrip("#") for text in page.locator("article > section h2").all_text_contents()]
    assert headings[-3].startswith("Why") and headings[-2:] == ["Limits", "Rerun this chapter"]
    assert page.locator("article .cell_input").count() == 0
    page.wait_for_selector("#rerun-this-chapter button.copybtn", state="attached", timeout=5000)


def test_a_reader_can_download_the_source(visit):
    link = visit("code").get_by_role("link", name="Download the source")
    with tarfile.open(SITE / link.get_attribute("href")) as archive:
        assert {"ssde/Makefile", "ssde/ssde/methods/ssde.py", "ssde/results/paper/values.csv"} <= {*archive.getnames()}
        assert archive.getmember("ssde/book/notebooks").issym()


def test_the_menu_opens_on_a_phone(browser):
    with browser.new_context(offline=True, viewport={"width": 390, "height": 800}) as context:
        page = context.new_page()
        page.goto((SITE / "index.html").as_uri())
        page.locator(".bd-header-article .primary-toggle").click()
        page.get_by_role("link", name="Presets", exact=True).click(timeout=5000)
        assert page.url.endswith("guide/presets.html")
