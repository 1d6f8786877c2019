import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import CHROMIUM_FLAGS, serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("The player's tests need Chromium, and there is none on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def server(browser):
    with serving() as started:
        yield started.url


class Screen:
    """One browser tab on the app, which notes all that goes wrong or over the network."""

    def __init__(self, context, server):
        self.page, self.server = context.new_page(), server
        self.player = self.page.get_by_test_id("player")
        self.errors, self.requests, self.sent = [], [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._console)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda socket: socket.on("framesent", self._sent))

    def _sent(self, frame):
        self.sent.append(frame)

    def _console(self, message):
        # On a deep link Streamlit first looks for its server under the page's own path.
        if message.type == "error" and "404" not in message.text:
            self.errors.append(message.text)

    def open(self, address, step=None):
        self.page.goto(
            address if address.startswith(("http:", "file:")) else f"{self.server}/{address}"
        )
        self.at(step)
        return self

    def at(self, step=None):
        if step is None:
            self.page.locator("[data-testid=player][data-step]").wait_for()
        else:
            expect(self.player).to_have_attribute("data-step", str(step))

    @property
    def last(self):
        return int(self.player.get_attribute("data-steps")) - 1

    def slot(self, name):
        return self.player.locator(f"[data-slot={name}]")

    def button(self, name):
        return self.player.locator(f"[data-do={name}]")

    def press(self, key, times=1):
        for _ in range(times):
            self.page.keyboard.press(key)

    def follow(self, label):
        self.page.get_by_role("link", name=label, exact=True).click()

    def take(self, label):
        """The file that an entry of the menu gives."""
        self.slot("take").click()
        with self.page.expect_download(timeout=120_000) as download:
            self.player.get_by_role("button", name=label).click()
        return download.value

    def rows(self, panel, layer):
        """As they are being drawn."""
        return self.player.evaluate(
            """(root, [panel, layer]) => {
                const chart = root.player.picture.charts.get(panel);
                const at = chart.panel.layers.findIndex(({ name }) => name === layer);
                return chart.held[at].copies.map(({ image, ...row }) => row);
            }""",
            [panel, layer],
        )

    def pixel(self, panel, x, y):
        """Where a point of a panel lies on the screen."""
        return self.player.evaluate(
            """(root, [panel, x, y]) => {
                const { view, holder } = root.player.picture.charts.get(panel);
                const { left, top } = holder.getBoundingClientRect();
                return [left + view.signal("left") + view.scale("x")(x),
                        top + view.signal("top") + view.scale("y")(y)];
            }""",
            [panel, x, y],
        )


@pytest.fixture
def new_screen(browser):
    screens = []

    def make(server="file:", **options):
        options = {"viewport": {"width": 1280, "height": 720}, "locale": "en-GB", **options}
        screens.append(Screen(browser.new_context(**options), server))
        return screens[-1]

    yield make
    for screen in screens:
        screen.page.context.close()
        assert screen.errors == []
        local = ("http://127.0.0.1:", "data:", "blob:", "file:")
        assert [url for url in screen.requests if not url.startswith(local)] == []


@pytest.fixture
def screen(new_screen, server):
    return new_screen(server)
