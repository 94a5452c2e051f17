"""The pages, in headless Chromium."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from crac.report.page import document_html, entities_html, report_html
from crac.scoring.inputs import Treebank
from tests.report.example import KEY, RESPONSE
from tests.scoring.notation import parse

PERFECT = replace(KEY, id="perfect")
REPORT = report_html(
    "example",
    [
        Treebank("one", [PERFECT, KEY], [[PERFECT, RESPONSE]], "head", False),
        Treebank("two", [PERFECT], [[PERFECT]], "head", False),
    ],
)


@pytest.fixture(scope="module")
def tab():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens HTML from a file, and checks afterwards that it neither failed nor fetched anything."""
    path, problems = tmp_path / "page.html", []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: request.is_navigation_request() or problems.append(request.url),
    }

    def show(html, place=""):
        path.write_text(html, encoding="utf-8-sig")
        tab.goto(path.as_uri() + place)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def test_documents_sort_filter_and_open(show):
    page = show(REPORT)
    names = page.locator(".documents a:visible")
    expect(names).to_have_text(["perfect", "lighthouse"])
    page.click(".documents th:has-text('CoNLL') button:visible")
    expect(names).to_have_text(["lighthouse", "perfect"])
    names.first.click()
    expect(page.locator("#caption")).to_have_text("one · CoNLL F1 56.63")
    page.click("#next")
    expect(page.locator("#name")).to_have_text("perfect")
    page.click("text=← Overview")
    page.click("#overview [data-kind=split]:visible")
    expect(names).to_have_text(["lighthouse"])
    page.click(".tabs >> text=two")
    expect(page.locator(".treebank:visible h2")).to_have_text("two")


def test_choosing_a_mention_lights_its_entity_on_both_sides(show):
    page = show(REPORT, "#t1-d2")
    page.click("#text .m:has-text('The keeper')")
    gold, predicted = (page.locator(f"[data-side={side}] .lit") for side in ("gold", "pred"))
    expect(gold).to_have_text(["[Marta Lind]1", "[her]1", "[her]1", "[The keeper]1"])
    expect(predicted).to_have_text(["[Marta Lind]1", "[her]1", "[her]1"])
    expect(page.locator(".related")).to_have_text("[The keeper]7split")
    expect(page.locator("#entity .note")).to_contain_text("is not linked to “her”")
    colour = "mention => getComputedStyle(mention).backgroundColor"
    assert gold.first.evaluate(colour) == predicted.first.evaluate(colour)
    page.keyboard.press("Escape")
    expect(page.locator(".lit")).to_have_count(0)
    page.locator("#text .m:has(.zero)").first.press("Enter")
    expect(page.locator("#entity h3")).to_have_text("Entity 5")


def test_filters_leave_the_sentences_with_those_errors(show):
    page = show(REPORT, "#t1-d2")
    expect(page.locator("#viewer [data-kind] b")).to_have_text(list("210010221"))
    page.click("#viewer [data-kind=head]")
    expect(page.locator("#nothing")).to_be_visible()
    page.click("#viewer [data-kind=missed]")
    shown = page.locator(".sentence:visible").evaluate_all("all => all.map(s => s.dataset.n)")
    assert shown == ["2", "3"]
    expect(page.locator(".note:visible")).to_have_count(2)


def test_zeros_have_their_own_filters(show):
    key = parse("[1 Ana ] [1 herself ]\n[1 ∅>1:nsubj ] sang\nrain fell")
    response = parse("[1 Ana ] [1 herself ]\nsang\nrain fell [1 ∅>2:nsubj ]")
    page = show(report_html("zeros", [Treebank("one", [key], [[response]], "head", False)]))
    page.click("#viewer [data-kind=spurious_zero]")
    expect(page.locator(".sentence:visible [data-side=pred]")).to_have_text(
        ["rain fell [∅]1spurious zero"]
    )
    page.click("#viewer [data-kind=missed_zero]")
    expect(page.locator(".note:visible").first).to_have_text(
        "missed zero “∅” (nsubj of “sang”) is not predicted."
    )


def test_corpus_text_stays_text(show):
    text = '</template><b id="x">&amp;{{7*7}}</script>'
    key = parse(f"[1 {text} ] [1 it ]", text)
    response = key.with_entities(())
    page = show(report_html(text, [Treebank(text, [key], [[response]], "head", False)]))
    expect(page.locator("[data-side=pred]")).to_have_text(f"{text} it")
    expect(page.locator("#name")).to_have_text(text)
    page.click("#text .m")
    expect(page.locator("#entity button").first).to_contain_text(text)
    assert page.title() == text
    assert page.locator("#x").count() == 0


def test_one_file_shows_its_entities(show):
    page = show(entities_html("example", [("one", "dev", [KEY])]))
    expect(page.locator("#text p")).to_have_count(5)
    page.click("#text .m:has-text('A letter')")
    expect(page.locator("#entity button")).to_have_text(["2A letter … from her brother", "4it"])


def test_notebook_fragments_keep_to_themselves(show):
    page = show(document_html(KEY) + document_html(KEY))
    page.click(".m:has-text('the ferry')")
    expect(page.locator(".lit")).to_have_text(["[the ferry]6", "[The little boat]6"])
