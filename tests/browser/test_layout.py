import pytest
from playwright.sync_api import expect

from viz.stages import STAGES

OVERFLOWS = """(root) => {
    const spills = (node) => node.scrollHeight > node.clientHeight + 1
        || node.scrollWidth > node.clientWidth + 1;
    const boxes = {
        page: document.querySelector("[data-testid=stMain]"),
        side: root.querySelector("aside"),
        footer: root.querySelector("footer"),
        next: root.querySelector("[data-do=next]"),
    };
    return Object.keys(boxes).filter((name) => spills(boxes[name]));
}"""
BLANK_PANELS = """(root) => [...root.querySelectorAll("figure")].filter((figure) => {
    const canvas = figure.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return !data.some(Boolean);
}).map((figure) => figure.textContent)"""


@pytest.mark.parametrize(("lang", "theme"), [("en", "light"), ("pt", "dark")])
def test_every_stage_fits_a_projector_at_its_first_middle_and_last_step(new_screen, lang, theme):
    screen = new_screen(color_scheme=theme)
    for page in STAGES:
        screen.open(f"{page}?lang={lang}", step=0)
        footer = screen.button("back").bounding_box()
        for step in (0, screen.last // 2, screen.last):
            screen.slot("scrubber").fill(str(step))
            screen.at(step)
            assert screen.player.evaluate(OVERFLOWS) == [], (page, step)
            assert screen.button("back").bounding_box() == footer, (page, step)
        assert screen.player.evaluate(BLANK_PANELS) == [], page


def test_a_phone_scrolls_only_downward_and_keeps_the_buttons_in_view(new_screen):
    screen = new_screen(viewport={"width": 390, "height": 780}, has_touch=True)
    for page in ("evolution", "hooke_jeeves"):
        screen.open(page, step=0)
        expect(screen.button("next")).to_be_in_viewport()
        screen.button("next").tap()
        screen.at(1)
        assert screen.page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth") <= 390
