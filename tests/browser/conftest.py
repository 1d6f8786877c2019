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


@pytest.fixture(scope="module")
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

    def chart(self, panel):
        return self.player.locator(f"figure[style*='grid-area: {panel}'] canvas")

    def rows(self, panel, layer):
        return self.player.evaluate(
            """(root, [panel, layer]) => root.player.picture.views
                .find((shown) => shown.panel.name === panel)
                .view.data(layer).map((row) => ({...row}))""",
            [panel, layer],
        )

    def pixel(self, panel, x, y):
        """Where a point of a panel lies in its canvas."""
        return self.player.evaluate(
            """(root, [panel, x, y]) => {
                const { views } = root.player.picture;
                const { view } = views.find((shown) => shown.panel.name === panel);
                const { left, top } = view.padding();
                return { x: view.scale("x")(x) + left, y: view.scale("y")(y) + top };
            }""",
            [panel, x, y],
        )


@pytest.fixture
def new_screen(browser, server):
    screens = []

    def make(**options):
        options = {"viewport": {"width": 1280, "height": 720}, "locale": "en-GB", **options}
        screens.append(Screen(browser.new_context(**options), server))
        return screens[-1]

    yield make
    for screen in screens:
        screen.page.context.close()
        assert screen.errors == []
        local = (server, "data:", "blob:", "file:")
        assert [url for url in screen.requests if not url.startswith(local)] == []


@pytest.fixture
def screen(new_screen):
    return new_screen()
