"""Redraw the README's picture of the book: python docs/screenshot.py [SITE]"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def main(site: str = "_build/html") -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True, viewport={"width": 1280, "height": 540})
        page.goto(Path(site, "chapters/15-language-models.html").resolve().as_uri())
        page.locator("article td a.bound").nth(5).hover()
        page.locator("#bound-card").wait_for()
        page.screenshot(path=Path(__file__).with_name("book.png"), animations="disabled")


if __name__ == "__main__":
    main(*sys.argv[1:])
