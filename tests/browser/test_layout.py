from playwright.sync_api import expect

from viz.export import offline_file
from viz.links import Link
from viz.stages import STAGES
from viz.text import Text

# What is wrong with the first, middle and last step of the scene on screen.
FAULTS = """async (root, least) => {
    const { player } = root, faults = [], last = player.scene.steps - 1;
    for (const step of [0, last >> 1, last]) {
        await player.go(step);
        const { figure, holder } = player.picture.shown[0];
        const share = figure.offsetWidth * figure.offsetHeight / 1280 / 720;
        if (share < least || player.picture.shown.length > 2) faults.push(`${step}: ${share}`);
        const inked = [...holder.querySelectorAll("canvas")].some((canvas) => canvas
            .getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean));
        if (!inked) faults.push(`${step}: blank`);
        for (const box of root.querySelectorAll("aside, footer, .primary, .formula")) {
            const spill = box.scrollWidth - box.clientWidth;
            if (spill > 1) faults.push(`${step}: ${box.className || box.tagName} spills`);
        }
    }
    return faults;
}"""
HEIGHT_IN_THE_APP = 600  # of 720, under the header and the toolbar
CONTROLS_UNDER_THE_BADGE = """(root) => [...root.querySelectorAll("button, input, select")]
    .filter((control) => control.closest("footer") && control.checkVisibility())
    .map((control) => control.getBoundingClientRect())
    .filter(({ right, bottom }) => right > innerWidth - 140 && bottom > innerHeight - 50)"""


def test_every_stage_has_one_large_picture_and_fits_a_projector(new_screen, tmp_path):
    screens = [(page, Link(lang="pt", lecture=True)) for page in STAGES]
    (tmp_path / "all.html").write_bytes(offline_file("", screens, Text("pt")))
    screen = new_screen(color_scheme="dark").open((tmp_path / "all.html").as_uri())
    for index, page in enumerate(STAGES):
        for lecture, height, least in ((False, HEIGHT_IN_THE_APP, 0.3), (True, 720, 0.45)):
            screen.page.set_viewport_size({"width": 1280, "height": height})
            screen.player.evaluate(
                """({ player }, [index, lecture]) => {
                    player.send("lesson", { index });
                    player.load({ ...player.data, lecture }, player.send);
                }""",
                [index, lecture],
            )
            assert screen.player.evaluate(FAULTS, least) == [], (page, lecture)


def test_small_screens_keep_the_buttons_in_view_and_never_scroll_sideways(screen):
    screen.open("pipeline?lang=pt", step=0)
    main = screen.page.get_by_test_id("stMain")
    for width, height in ((1280, 720), (1024, 768), (390, 780)):
        screen.page.set_viewport_size({"width": width, "height": height})
        expect(screen.button("next")).to_be_in_viewport(ratio=1)
        expect(main).to_have_js_property("scrollWidth", width)
        assert screen.player.evaluate(CONTROLS_UNDER_THE_BADGE) == [], width
    sentence, picture = (screen.slot(name).bounding_box() for name in ("say", "picture"))
    assert 0 <= picture["y"] - sentence["y"] - sentence["height"] < 20
