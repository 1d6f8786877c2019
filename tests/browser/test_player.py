import re
import xml.etree.ElementTree as ET

import pytest
from PIL import Image
from playwright.sync_api import expect

from viz.lessons import lesson

PRESS_UNLESS_AT_THE_END = """({ player }) => player.step < player.scene.steps - 1
    && document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }))"""


def test_a_deep_link_to_a_cold_server_opens_its_step_inside_the_shell(screen):
    screen.open("pbil?seed=3&step=4", step=4)
    expect(screen.slot("formula")).to_contain_text("(1 − 0.1) × 0.500")
    expect(screen.page.get_by_role("link", name="Sharing GA")).to_be_visible()
    expect(screen.player.locator("li[aria-current]")).to_contain_text("p ← (1 − α) p + α x")


def test_twenty_rapid_presses_move_twenty_steps_without_the_server(screen):
    screen.open("evolution", step=0)
    sent = len(screen.sent)
    screen.press("ArrowRight", 20)
    screen.at(20)
    screen.press("PageUp", 3)
    screen.press("PageDown")
    screen.press("ArrowLeft")
    screen.at(17)
    assert len(screen.sent) == sent


def test_the_buttons_name_their_action_and_move_the_cursor(screen):
    screen.open("pbil", step=0)
    expect(screen.button("next")).to_have_text("Sample 12 strings")
    for button, step in [("next", 1), ("generation", 5), ("generation", 10), ("back", 9)]:
        screen.button(button).click()
        screen.at(step)
    screen.slot("scrubber").fill("0")
    screen.button("event").click()
    screen.at(3)
    screen.slot("speed").select_option("60")
    screen.button("play").click()
    screen.at(screen.last)
    expect(screen.slot("say")).to_contain_text("A sample hit")
    assert screen.slot("say").get_attribute("aria-live") == "polite"


def test_a_refresh_and_another_browser_show_the_same_frame(new_screen):
    first = new_screen().open("evolution?seed=5&n_targets=5")
    first.press("ArrowRight", 9)
    first.at(9)
    first.page.wait_for_url(re.compile("step=9"))
    formula, address = first.slot("formula").text_content(), first.page.url
    first.page.reload()
    for screen in (first, new_screen(locale="pt-BR").open(address)):
        screen.at(9)
        expect(screen.slot("formula")).to_have_text(formula)


def test_the_browser_sets_the_language_and_a_switch_keeps_the_step(new_screen):
    screen = new_screen(locale="pt-BR").open("pbil", step=0)
    screen.press("ArrowRight", 4)
    expect(screen.slot("formula")).to_contain_text("(1 − 0,1) × 0,500")
    screen.follow("English")
    expect(screen.slot("formula")).to_contain_text("(1 − 0.1) × 0.500")
    screen.at(4)


def test_leaving_a_page_loses_nothing_and_the_targets_go_along(screen):
    screen.open("targets", step=0)
    screen.page.get_by_label("Targets", exact=True).first.fill("6")
    screen.press("Enter")
    expect(screen.slot("counters")).to_contain_text("of 6")
    screen.press("PageDown", 3)
    screen.at(3)
    screen.follow("Evolution")
    expect(screen.slot("title")).to_have_text("Evolution")
    expect(screen.slot("counters")).to_contain_text("0 of 6")
    screen.follow("Targets")
    expect(screen.slot("title")).to_have_text("Targets")
    screen.at(3)
    screen.page.go_back()
    expect(screen.slot("title")).to_have_text("Evolution")


def test_the_swarm_where_it_was_stopped_is_the_one_that_gets_clustered(screen):
    screen.open("harmony_search?step=123", step=123)
    expect(screen.slot("counters")).to_contain_text("Improvisations120")
    rows = screen.rows("plane", "swarm")
    stopped = sorted(row["x"] for row in rows if row["born"] <= 120 < row["died"])
    screen.follow("Eigenvector map")
    expect(screen.slot("counters")).to_contain_text("Improvisations120Points100")
    screen.at(0)
    clustered = sorted(row["x"] for row in screen.rows("plane", "points"))
    assert clustered == pytest.approx(stopped, abs=1e-3)
    screen.page.reload()
    screen.at(0)
    screen.follow("Harmony Search")
    screen.at(123)


def test_a_scenario_hands_the_keys_to_the_player_and_outlives_a_visit_elsewhere(screen):
    screen.open("pbil", step=0)
    screen.page.get_by_text("One vector, one peak").click()
    expect(screen.button("predict")).to_be_visible()
    screen.press("ArrowRight", 3)
    screen.at(3)
    screen.follow("Evolution")
    screen.at(0)
    screen.follow("PBIL")
    screen.at(3)
    expect(screen.button("predict")).to_be_visible()


def test_an_impossible_setting_is_explained_and_the_run_stays(screen):
    screen.open("targets?step=2", step=2)
    run = screen.player.get_attribute("data-run")
    screen.page.get_by_label("Least distance D", exact=True).fill("30")
    screen.press("Enter")
    expect(screen.page.get_by_role("alert")).to_contain_text("can all be 30 bits apart")
    assert screen.player.get_attribute("data-run") == run
    screen.at(2)


def test_a_long_run_shows_progress_and_can_be_stopped(screen):
    screen.open("evolution")
    run = screen.player.get_attribute("data-run")
    screen.page.get_by_role("button", name="More settings").click()
    screen.page.get_by_role("button", name="Thesis size").click()
    screen.press("Escape")
    expect(screen.page.get_by_role("progressbar")).to_be_visible()
    screen.page.get_by_role("button", name="Stop", exact=True).click()
    expect(screen.page.get_by_text("You stopped this run")).to_be_visible()
    assert screen.player.get_attribute("data-run") == run


def test_frames_beyond_the_first_window_are_fetched(screen):
    screen.open("model_creation?preset=repaired&n_bits=200", step=0)
    sent = len(screen.sent)
    screen.press("End")
    screen.at(screen.last)
    expect(screen.slot("say")).to_contain_text("of 500 strings")
    assert len(screen.sent) > sent


def test_a_damaged_link_opens_what_it_can_and_shows_the_rest_as_text(screen):
    screen.open("pbil?n_targets=3&n_bits=many&x=![a](http://a.b/c)&y=www.a.com :smile: **b** $x$")
    alert = screen.page.get_by_role("alert")
    expect(alert).to_contain_text("n_bits=many")
    expect(screen.slot("counters")).to_contain_text("0 of 3")
    assert "**b** $x$" in alert.text_content()
    assert alert.locator("a, img, strong, .katex").count() == 0


def test_clicking_a_bit_flips_it(screen):
    screen.open("targets?layout=own&own_targets=00000000_11111111&string=00000011")
    screen.chart("string").click(position=screen.pixel("string", 8, 1))
    expect(screen.slot("formula")).to_have_text("F(x) = max(7, 1) = 7")
    screen.page.wait_for_url(re.compile("string=00000010"))


def test_pointing_at_a_cell_shows_its_arithmetic(screen):
    screen.open("evolution?step=1", step=1)
    screen.chart("models").hover(position=screen.pixel("models", 7, 3))
    tip = screen.page.locator("#vg-tooltip-element")
    expect(tip).to_contain_text("M3, bit 7")
    before, bit, after = re.search(
        r"× ([\d.]+) \+ 0.1 × (\d) = ([\d.]+)", tip.text_content()
    ).groups()
    assert float(after) == pytest.approx(0.9 * float(before) + 0.1 * int(bit), abs=1.1e-3)


def test_points_selected_in_the_map_light_up_on_the_plane(screen):
    screen.open("eigenvector_map?points=blobs&step=6", step=6)
    dot = screen.rows("map", "points")[0]
    box, at = screen.chart("map").bounding_box(), screen.pixel("map", dot["x"], dot["y"])
    screen.page.mouse.move(box["x"] + at["x"] - 8, box["y"] + at["y"] - 5)
    screen.page.mouse.down()
    screen.page.mouse.move(box["x"] + at["x"] + 8, box["y"] + at["y"] + 8, steps=3)
    screen.page.mouse.up()
    screen.page.wait_for_function(
        """async (root) => {
            const svg = await root.player.picture.views[0].view.toSVG();
            return svg.split('fill="#d55e00"').length - 1 === 50;
        }""",
        arg=screen.player.element_handle(),
    )
    svg = screen.player.evaluate("(root) => root.player.picture.views[0].view.toSVG()")
    assert svg.count('fill="#d55e00"') == 50  # one of four equal blobs


def test_clicks_start_a_search_and_place_centres(screen):
    screen.open("harmony_search?view=landscape&function=himmelblau")
    screen.chart("plane").click(position=screen.pixel("plane", 4, 3))
    expect(screen.slot("formula")).to_contain_text("f(3, 2)")
    screen.open("kmeans?points=blobs")
    for count, (x, y) in enumerate([(0, 0), (12, 11)], start=1):
        screen.chart("plane").click(position=screen.pixel("plane", x, y))
        expect(screen.slot("say")).to_contain_text(f"You have placed {count}")


def test_a_prediction_is_answered_only_at_the_end(screen):
    screen.open("targets?scenario=targets-worst", step=0)
    quiz = screen.slot("predict")
    quiz.get_by_role("button", name="1", exact=True).click()
    assert "✓" not in quiz.text_content()
    quiz.get_by_role("button", name="reveal").click()
    expect(quiz).to_contain_text("✕ 1✓ 47Not quite. Of all 256 strings, the worst scores 4")


def test_the_students_own_update_is_checked(screen):
    screen.open("pbil?tab=turn", step=3)
    quiz = screen.slot("turn")
    toward_one = "has a 1 there" in quiz.text_content()
    quiz.get_by_role("button", name="0.550" if toward_one else "0.450").click()
    expect(quiz.get_by_role("status")).to_contain_text("Right.")


def test_a_pinned_run_is_compared_with_the_next(screen):
    screen.open("evolution")
    screen.button("compare").click()
    screen.button("pin").click()
    expect(screen.slot("compare")).to_contain_text("Pinned")
    screen.page.get_by_label("Seed", exact=True).fill("7")
    screen.press("Enter")
    expect(screen.slot("compare")).to_contain_text("Seed07")
    screen.page.wait_for_url(re.compile("seed=7.*pin="))
    expect(screen.player.locator("figcaption", has_text="Pinned")).to_be_visible()


def test_the_picture_saves_as_svg_and_png(screen):
    screen.open("evolution?step=20", step=20)
    files = {}
    for kind in ("svg", "png"):
        with screen.page.expect_download() as download:
            screen.button(kind).click()
        files[kind] = download.value.path()
    drawing = ET.parse(files["svg"]).getroot()
    assert "Targets found" in "".join(drawing.itertext())
    assert len(drawing.findall(".//{*}image")) == 3
    colors = {color[:3] for _, color in Image.open(files["png"]).getcolors(10**6)}
    assert (0xE6, 0x9F, 0x00) in colors  # the ones of the targets


@pytest.mark.parametrize("lecture", ["lecture1", "lecture2"])
def test_one_key_walks_a_whole_lecture(screen, lecture):
    scenarios = lesson(lecture)
    screen.open(f"{scenarios[0].page}?scenario={scenarios[0].id}&lecture=1", step=0)
    expect(screen.button("next")).to_be_hidden()
    for number, scenario in enumerate(scenarios, start=1):
        expect(screen.slot("hint")).to_contain_text(f"Scenario {number} of")
        expect(screen.slot("idea")).to_have_text(scenario.note["en"])
        screen.at(0)
        while screen.player.evaluate("(root) => root.player.step") < screen.last:
            # A press during a glide ends it, as on a slide; this one never meets the last frame.
            screen.player.evaluate(PRESS_UNLESS_AT_THE_END)
        screen.at(screen.last)
        if scenario.question:
            expect(screen.slot("predict")).to_contain_text("✓")
        screen.press("PageDown")
    expect(screen.button("next")).to_be_visible()


def test_the_offline_file_plays_with_no_network(new_screen, tmp_path):
    online = new_screen().open("pbil?step=9", step=9)
    online.page.get_by_role("button", name="Take away").click()
    for name in ("walkthrough", "whole lecture"):
        with online.page.expect_download() as download:
            online.page.get_by_role("button", name=name).click()
        download.value.save_as(tmp_path / f"{name}.html")
    offline = new_screen(offline=True).open((tmp_path / "walkthrough.html").as_uri(), step=0)
    offline.press("ArrowRight", 9)
    offline.at(9)
    expect(offline.slot("formula")).to_have_text(online.slot("formula").text_content())
    offline.open((tmp_path / "whole lecture.html").as_uri(), step=0)
    offline.press("End")
    offline.press("PageDown")
    expect(offline.slot("title")).to_contain_text("The worst string")
    assert all(url.startswith(("file:", "data:")) for url in offline.requests)
