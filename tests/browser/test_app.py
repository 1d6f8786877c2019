"""The player inside the app: the address, the history, lectures and downloads."""

import csv
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
from playwright.sync_api import expect

from viz.lessons import lesson, read_lesson


def titled(screen, title):
    expect(screen.slot("title")).to_have_text(title)


def test_the_address_follows_the_cursor_and_history_returns_to_it(screen):
    screen.open("pbil?seed=3&step=4", step=4)
    sent = len(screen.sent)
    screen.press("ArrowRight", 8)
    screen.page.wait_for_url(re.compile("step=12$"))
    assert len(screen.sent) <= sent + 1  # A step asks nothing; one request fetches ahead.
    entries = screen.page.evaluate("history.length")
    screen.follow("Evolution")
    titled(screen, "Evolution")
    assert screen.page.evaluate("history.length") == entries + 1
    screen.page.reload()
    titled(screen, "Evolution")
    screen.page.go_back()
    titled(screen, "PBIL")
    screen.at(12)

    screen.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.button("python").click()
    screen.slot("take").click()
    screen.button("link").click()
    expect(screen.button("link")).to_contain_text("✓")
    assert screen.page.evaluate("navigator.clipboard.readText()").endswith("tab=python&step=12")

    screen.slot("speed").select_option("4")
    screen.button("play").click()
    screen.page.wait_for_url(re.compile(r"step=1[4-9]$"))
    screen.press("End")  # beyond the frames at hand
    screen.at(screen.last)
    said = screen.slot("say").text_content()
    screen.follow("Português")
    expect(screen.slot("say")).not_to_have_text(said)
    screen.at(screen.last)


def test_a_pinned_run_shows_on_each_stage_and_survives_a_reload(screen):
    screen.open("evolution")
    screen.button("compare").click()
    screen.button("pin").click()
    expect(screen.slot("compare")).to_contain_text("Pinned")
    screen.page.get_by_label("Seed", exact=True).fill("7")
    screen.press("Enter")
    expect(screen.slot("compare")).to_contain_text("Seed07")
    screen.follow("Elimination")
    titled(screen, "Elimination")
    screen.page.reload()
    expect(screen.slot("compare")).to_contain_text("Seed07")


def test_long_data_outlives_back_forward_and_a_reload(screen):
    rows = np.random.default_rng(0).integers(2, size=(20, 100))
    targets = "_".join("".join(map(str, row)) for row in rows)
    screen.open(f"targets?layout=own&own_targets={targets}")
    for title in ("PBIL", "Model creation"):
        screen.follow(title)
        titled(screen, title)
    moves = [screen.page.go_back] * 2 + [screen.page.go_forward] * 2 + [screen.page.reload]
    titles = ["PBIL", "Targets", "PBIL", "Model creation", "Model creation"]
    run = screen.player.get_attribute("data-run")
    for move, title in zip(moves, titles, strict=True):
        move()
        titled(screen, title)
    expect(screen.player).to_have_attribute("data-run", run)
    screen.slot("take").click()
    expect(screen.slot("missing")).to_be_visible()


def test_messages_quote_as_text_and_cover_nothing(screen):
    screen.open("pbil?n_bits=many&x=![a](http://a.b/c)&y=www.a.com :smile: **b** $x$")
    alert = screen.page.get_by_role("alert")
    expect(alert).to_contain_text("**b** $x$")
    assert alert.locator("a, img, strong, .katex").count() == 0
    message = alert.bounding_box()
    assert message["y"] + message["height"] <= screen.player.bounding_box()["y"]
    expect(screen.button("next")).to_be_in_viewport(ratio=1)
    expect(screen.page.get_by_test_id("stMainMenu")).to_be_in_viewport(ratio=1)


def test_a_stopped_scenario_restarts_when_it_is_chosen_again(screen):
    screen.open("evolution")
    run = screen.player.get_attribute("data-run")
    for _ in range(2):
        screen.page.get_by_role("button", name="More settings").click()
        screen.page.get_by_role("button", name="Thesis size").click()
        screen.page.get_by_role("button", name="Stop", exact=True).click()
        expect(screen.page.get_by_text("You stopped this run")).to_be_visible()
    assert screen.player.get_attribute("data-run") == run


def test_a_folded_knob_keeps_what_was_typed_when_a_click_closes_it(screen):
    screen.open("pbil")
    action = screen.button("next").inner_text()
    screen.page.get_by_role("button", name="More settings").click()
    screen.page.get_by_label("Generations, at most", exact=True).fill("7")
    expect(screen.button("next")).to_have_text(action)
    screen.page.mouse.click(1000, 600)
    expect(screen.page).to_have_url(re.compile("pbil_generations=7"))


def test_a_lecture_opens_answers_a_click_and_closes(screen):
    scenarios = lesson("lecture1")
    screen.open("targets")
    screen.follow("▶ Present")
    expect(screen.player).to_have_attribute("data-slide", "opening")
    screen.press("PageDown")
    expect(screen.slot("slide")).to_be_hidden()
    run = screen.player.get_attribute("data-run")
    screen.page.mouse.click(*screen.player.evaluate(A_PIXEL_TO_PAINT))
    expect(screen.player).not_to_have_attribute("data-run", run)
    expect(screen.player).to_contain_class("lecture")

    screen.button("list").click()
    screen.slot("slide").get_by_role("button").last.click()
    expect(screen.slot("title")).to_contain_text(scenarios[-1].title["en"])
    screen.press("End")
    screen.at(screen.last)
    screen.press("PageDown", 2)
    expect(screen.player).to_have_attribute("data-slide", "closing")
    screen.press("ArrowLeft")
    expect(screen.slot("slide")).to_be_hidden()
    screen.button("leave").click()
    expect(screen.page.get_by_label("Seed", exact=True)).to_be_visible()
    screen.at(screen.last)


A_PIXEL_TO_PAINT = """({ player }) => {
    const { left, top, width, height } = player.picture.shown[0].holder.getBoundingClientRect();
    return [left + width / 4, top + height / 2];
}"""


def test_the_menu_gives_the_data_and_a_lecture_that_a_finger_can_walk(screen, new_screen, tmp_path):
    screen.open("pbil?seed=2")
    table = screen.take("CSV")
    assert re.fullmatch(r"pbil_seed2_\w+\.csv", table.suggested_filename)
    assert len(list(csv.reader(table.path().read_text("utf-8-sig").splitlines()))) > 1
    screen.take("whole lecture").save_as(tmp_path / "lecture.html")

    phone = new_screen(offline=True, has_touch=True, viewport={"width": 390, "height": 780})
    phone.player = phone.player.first  # The chapter's figures follow it.
    phone.open((tmp_path / "lecture.html").as_uri(), step=0)
    phone.button("next").tap()
    for stop in phone.player.evaluate("({ player }) => player.data.stops")[1:]:
        phone.button("next").tap()
        phone.at(stop)
    phone.button("next").tap()
    expect(phone.slot("title")).to_contain_text(lesson("lecture1")[1].title["en"])


def test_keys_work_in_a_frame_without_a_click(screen, tmp_path):
    frame = f'<iframe src="{screen.server}/pbil?embed=true" width="1200" height="680"></iframe>'
    (tmp_path / "index.html").write_text(
        f'<link rel="icon" href="data:,">{frame}', encoding="utf-8"
    )
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        screen.page.goto(f"http://127.0.0.1:{host.server_port}/")
        host.shutdown()
    player = screen.page.frame_locator("iframe").get_by_test_id("player")
    expect(player).to_have_attribute("data-step", "0")
    screen.press("ArrowRight")
    expect(player).to_have_attribute("data-step", "1")


def test_a_screen_is_saved_as_a_scenario_at_its_step(screen, tmp_path):
    screen.open("pbil?seed=2")
    screen.press("ArrowRight", 4)
    screen.at(4)
    screen.slot("take").click()
    screen.player.get_by_role("button", name="as a scenario").click()
    screen.page.get_by_role("button", name="Write the scenario").click()
    with screen.page.expect_download() as download:
        screen.page.get_by_role("button", name="Save the file").click()
    download.value.save_as(tmp_path / "mine.toml")
    _, (saved,) = read_lesson(tmp_path / "mine.toml")
    assert (saved.page, saved.settings.seed, saved.step) == ("pbil", 2, 4)
