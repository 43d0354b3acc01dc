"""Every page of the site, opened from disk in Chromium with no network."""

import os
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

INSPECT = Path(__file__).with_name("inspect_page.js").read_text()
PHONE = {"width": 360, "height": 740}


SWAP_ARTICLE = """html => {
    window.isSwapped = true;
    document.querySelector("article").replaceWith(
        new DOMParser().parseFromString(html, "text/html").querySelector("article"));
}"""


def visit(page, path):
    """Claim pages differ only in their article, so only CI pays to load the theme for each."""
    claims = f"{path.parent.as_uri()}/"
    if claims.endswith("/claims/") and page.url.startswith(claims) and not os.environ.get("CI"):
        page.evaluate(SWAP_ARTICLE, path.read_text())
    else:
        page.goto(path.as_uri())


def faults(page, site, paths):
    """Return what is wrong with some pages, their links and anchors included."""
    page.set_viewport_size(PHONE)
    seen = {}
    for path in paths:
        visit(page, path)
        seen[path] = page.evaluate(INSPECT)
    found = [(path, fault) for path, facts in seen.items() for fault in facts["faults"]]
    for path, facts in seen.items():
        for link in map(urlsplit, facts["links"]):
            target = Path(url2pathname(link.path))
            # The explorer keeps its state in the address, as name=value pairs.
            anchor = "" if "=" in link.fragment else unquote(link.fragment)
            if link.scheme in ("http", "https", "mailto"):
                continue
            if link.scheme != "file" or not target.is_relative_to(site) or not target.is_file():
                found.append((path, f"broken link: {link.geturl()}"))
            elif target in seen and anchor and anchor not in seen[target]["anchors"]:
                found.append((path, f"broken anchor: {target.name}#{anchor}"))
    return [f"{path.relative_to(site)}: {fault}" for path, fault in found]


@pytest.fixture(params=["small_site", "site"])
def each_site(request, browser):
    return request.getfixturevalue(request.param)


def test_no_page_has_a_fault(page, each_site):
    pages = [*each_site.glob("chapters/**/*.html"), *each_site.glob("claims/*.html")]
    assert len(pages) > 10
    found = faults(page, each_site, [*sorted(pages), each_site / "search.html"])
    assert not found, "\n".join(found)


def test_the_site_has_every_chapter_and_its_exercises(site):
    for folder in ("chapters", "chapters/exercises"):
        numbers = sorted(page.name[:2] for page in (site / folder).glob("[0-9][0-9]-*.html"))
        assert numbers == [f"{number:02}" for number in range(1, 18)]


def test_each_kind_of_fault_is_noticed(page, small_site, tmp_path):
    site = shutil.copytree(small_site, tmp_path / "site")
    chapter = site / "chapters/01-copy.html"
    planted = r"""
        <span class="math">\(\nosuchmacro\)</span> <span class="math">\(x^a^b\)</span>
        <span class="math mathjax_ignore">x</span> <p>[2 ms](claim:c01-run-001#time)</p>
        <a href="lost.html">a</a> <a href="#lost">b</a> <img src="../_static/file.png">
        <div style="overflow: hidden"><p style="width: 900px">cut</p></div>
        <table class="claim-table"><tr><td style="text-align: right">1</td></tr></table>
        <div style="width: 900px">wide</div></article>"""
    chapter.write_text(chapter.read_text().replace("</article>", planted))
    found = "\n".join(faults(page, site, [chapter]))
    for fault in ("unknown macro", "invalid math", "unrendered math", "raw source", "no alt text"):
        assert fault in found
    for fault in ("broken link", "broken anchor", "scrolls sideways", "no sign", "no link"):
        assert fault in found


def test_search_finds_a_term_and_a_claim_id(page, site):
    page.goto((site / "search.html").as_uri() + "?q=ridge")
    expect(page.locator("ul.search a[href*='01-roofline.html']").first).to_be_visible()
    page.goto((site / "search.html").as_uri() + "?q=warm-up")
    assert "06-timing.html" in page.locator("ul.search a").first.get_attribute("href")
    page.goto((site / "search.html").as_uri() + "?q=c01-roofline-001")
    best = page.locator("ul.search a").first
    assert best.get_attribute("href").startswith("claims/c01-roofline-001.html")


def test_the_front_door_leads_to_the_landing_page_in_the_readers_theme(page, small_site):
    backgrounds = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.goto((small_site / "index.html").as_uri())
        expect(page.locator("article h1")).to_contain_text("A small book")
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert backgrounds[0] != backgrounds[1]


def test_the_menu_opens_on_a_phone(page, small_site):
    page.set_viewport_size(PHONE)
    page.goto((small_site / "chapters/01-copy.html").as_uri())
    page.locator(".primary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Claims").click()
    expect(page.locator("article h1")).to_contain_text("Claims")
