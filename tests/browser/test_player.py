"""The player by itself, in an offline page, on a scene small enough to follow by hand."""

import xml.etree.ElementTree as ET
from dataclasses import replace
from functools import partial

import pytest
from PIL import Image
from playwright.sync_api import expect

from viz.charts.marks import tiles
from viz.charts.palette import BLUE, ORANGE
from viz.charts.panel import HIDDEN, Axis, Layer, Panel
from viz.player.offline import document, embedded
from viz.player.screen import figure, whole
from viz.scenes.model import Cue, Frame, Scene
from viz.text import Phrase, Text

TEXT = Text("en")
TEXT.entries = TEXT.entries | {
    "walk.steps.hop.action": "Hop",
    "walk.steps.hop.say": "At {step}",
    "walk.field": "Field",
    "walk.later": "Later",
    "walk.invite": "Drag it",
}
DOTS = Layer("dots", "point", size=20, touch="drag")
FIELD = Panel(
    "field", Phrase("walk.field"), Axis(), Axis(), (0, 10), (0, 5), (DOTS, Layer("tile", "tile"))
)
FIELD = replace(FIELD, touch="brush", equal=True, invite=Phrase("walk.invite"))
LATER = Panel("later", Phrase("walk.later"), HIDDEN, HIDDEN, (0, 1), (0, 1), (DOTS,))


def hop(step):
    """Dot a hops right and changes colour; dot b comes out of it at step 1."""
    dots = {"key": ["a"], "x": 2 + 2 * (step % 2), "y": [1], "color": (BLUE, ORANGE)[step % 2]}
    if step:
        dots |= {"key": ["b", "a"], "y": [3, 1], "from_y": 1}
    field = {"dots": dots, "tile": tiles([step % 2, 0, 1, 0.5], x=8, y=4, size=1)}
    marks = {"field": field, "later": {"dots": {"x": 0.5, "y": 0.5} if step > 1 else {}}}
    return Frame("hop", "", {"step": step}, {}, marks, show=("field", "later"))


WALK = Scene("walk", [FIELD, LATER], [Cue(partial(hop, step)) for step in range(30)], {})
HALF_WAY = """async ({ player }, step) => {
    await player.go(step, true);
    player.picture.halt();
    await player.picture.pose(0.5);
}"""
AS_IF_SERVED = """async ({ player }) => {
    player.touches = [];
    const data = { ...player.data, offline: false, scene: `${player.data.scene} ` };
    player.load(data, (name, touch) => player.touches.push(touch));
    await player.work;
}"""


@pytest.fixture
def opened(new_screen, tmp_path):
    def open_page(*players, **options):
        file = tmp_path / "page.html"
        body = "".join(map(embedded, players or [whole(WALK, TEXT)]))
        file.write_text(document("Walk", "en", body), encoding="utf-8")
        screen = new_screen(offline=True, **options)
        screen.page.goto(file.as_uri())
        expect(screen.player.last).to_have_attribute("data-step", "0")
        return screen

    return open_page


def test_marks_travel_by_key_and_back_is_the_same_motion(opened):
    screen = opened()
    screen.player.evaluate(HALF_WAY, 1)
    forward = {row["key"]: row for row in screen.rows("field", "dots")}
    assert (forward["a"]["x"], forward["a"]["opacity"]) == (3, 1)
    assert forward["a"]["color"] == "rgb(132, 139, 94)"  # the mean of blue and orange
    assert (forward["b"]["y"], forward["b"]["opacity"]) == (2, 0.5)
    assert len(screen.rows("field", "tile")) == 2  # one fading into the other
    screen.player.evaluate(HALF_WAY, 0)
    for row in screen.rows("field", "dots"):
        assert all(row[name] == forward[row["key"]][name] for name in ("x", "y", "opacity"))


def test_no_press_is_lost_in_motion_and_the_marks_come_to_rest(opened):
    screen = opened()
    screen.press("ArrowRight", 20)
    screen.press("PageUp", 3)
    screen.at(17)
    expect(screen.slot("picture")).not_to_have_attribute("data-moving", "")
    assert [row["x"] for row in screen.rows("field", "dots")] == [4, 4]
    screen.slot("speed").select_option("60")
    screen.button("play").click()
    screen.at(29)


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_only_a_step_moves_and_only_for_those_who_want_motion(opened, motion):
    moving = """async ({ player }, scrubbed) => {
        if (scrubbed) player.slots.scrubber.oninput({ target: { value: 7 } });
        else player.buttons.next.click();
        await player.work;
        return player.slots.picture.hasAttribute("data-moving");
    }"""
    player = opened(reduced_motion=motion).player
    assert [player.evaluate(moving, scrubbed) for scrubbed in (False, True)] == [
        motion != "reduce",
        False,
    ]


def test_a_saved_picture_holds_only_the_panels_on_screen(opened):
    screen = opened()
    drawing = "".join(ET.parse(screen.take("SVG").path()).getroot().itertext())
    assert ("Field" in drawing, "Later" in drawing) == (True, False)
    colors = {color[:3] for _, color in Image.open(screen.take("PNG").path()).getcolors(10**6)}
    assert (0x22, 0x77, 0xBB) in colors
    screen.press("End")
    screen.at(29)
    assert "Later" in "".join(ET.parse(screen.take("SVG").path()).getroot().itertext())


def test_a_run_saves_as_a_film(opened):
    short = replace(WALK, cues=WALK.cues[:2])
    film = opened(whole(short, TEXT), viewport={"width": 800, "height": 450}).take("film").path()
    start = film.read_bytes()[:12]
    assert start[4:8] == b"ftyp" or start.startswith(b"\x1a\x45\xdf\xa3")  # MP4 or WebM


@pytest.mark.parametrize("finger", [False, True])
def test_clicks_drags_and_brushes_come_back_in_the_units_of_the_axes(opened, finger):
    screen = opened(has_touch=finger)
    expect(screen.player.get_by_text("Drag it")).to_have_count(0)
    screen.player.evaluate(AS_IF_SERVED)
    expect(screen.player.get_by_text("Drag it")).to_be_visible()
    session = screen.page.context.new_cdp_session(screen.page)

    def stroke(*places):
        pixels = [screen.pixel("field", *place) for place in places]
        for index, (x, y) in enumerate(pixels):
            if finger:
                kind = "touchMove" if index else "touchStart"
                touch = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
                session.send("Input.dispatchTouchEvent", touch)
            else:
                screen.page.mouse.move(x, y)
                index or screen.page.mouse.down()
        if finger:
            session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            screen.page.mouse.up()

    stroke((5, -0.2))  # on an axis label
    stroke((6, 2))
    stroke((2, 1), (3, 2), (4, 3))
    stroke((5, 1), (6, 2), (7, 4))
    touches = screen.player.evaluate("({ player }) => player.touches")
    assert [(each["kind"], each["key"]) for each in touches] == [
        ("click", None),
        ("drag", "a"),
        ("brush", None),
    ]
    corners = [touches[2][name] for name in ("from_x", "from_y", "x", "y")]
    assert corners == pytest.approx([5, 1, 7, 4], abs=0.05)


def test_figures_on_one_page_keep_their_own_cursors(opened):
    backward = replace(WALK, cues=WALK.cues[::-1])
    chosen = figure({"Forth": WALK, "Reversed": backward}, TEXT, height=10)
    screen = opened(figure(WALK, TEXT, plays=True, pace=20, height=10), chosen)
    playing, still = screen.player.all()
    expect(playing).to_have_attribute("data-step", "29")
    still.get_by_role("button", name="Reversed").click()
    screen.press("ArrowRight")
    expect(still).to_contain_text("At 28")
