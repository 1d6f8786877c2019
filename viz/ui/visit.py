"""What the app remembers of one visitor, and how that stays equal to the address bar."""

import uuid
from copy import replace
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mpbil.errors import InputError
from viz.lessons import Scenario, scenarios
from viz.links import Link, read_link, write_link
from viz.settings import OWN_DATA, Settings, changed, in_group
from viz.stages import STAGES
from viz.text import Text
from viz.walkthrough import active_scenario


@dataclass
class Visit:
    link: Link = field(default_factory=Link)
    page: str = "home"
    cursors: dict[str, int] = field(default_factory=dict)  # as the player last told them
    good: dict[str, Settings] = field(default_factory=dict)  # the last run that worked, by page
    pins: dict[str, Settings | None] = field(default_factory=dict)
    scenarios: dict[str, str | None] = field(default_factory=dict)  # the last one, by page
    set_aside: dict[str, Any] = field(default_factory=dict)  # own data that a scenario replaced
    widgets: dict[str, tuple[Any, str]] = field(default_factory=dict)  # value and name, by knob
    jump: dict[str, Any] | None = None  # tells the player, once, where to put its cursor
    stopped: Settings | None = None  # a run that the visitor called off
    dropped: list[str] = field(default_factory=list)  # of the link just opened
    refusal: InputError | None = None  # of what was just typed or uploaded
    destination: str | None = None
    address: dict[str, str] | None = None  # as last written; None before the first
    touched: bool = False  # a control was used since then

    @property
    def settings(self) -> Settings:
        return self.link.settings

    @property
    def last_good(self) -> Settings:
        """Of the run on screen, which is an earlier one while the settings cannot be met."""
        return self.good.get(self.page, Settings(seed=self.settings.seed))

    @property
    def text(self) -> Text:
        return Text(self.link.lang or "en")

    def update(self, **changes: Any) -> None:
        self.link = replace(self.link, **changes)
        self.touched, self.dropped = True, []

    def turn(self, **knobs: Any) -> None:
        grouping = knobs.keys() & set(in_group("map", "kmeans"))
        if grouping and self.page in STAGES and STAGES[self.page].ignores_cloud(self.settings):
            knobs["points"] = "swarm"  # The knob that this page shows is the swarm's.
        self.update(settings=self.settings.turned(**knobs))

    def jump_to(self, step: int, tab: str | None = None) -> None:
        self.link = replace(self.link, step=step, tab=None)
        self.jump = {"id": uuid.uuid4().hex, "step": step, "tab": tab}

    def cursor_on(self, page: str) -> int:
        return self.cursors.get(STAGES[page].cursor(self.settings), 0) if page in STAGES else 0

    def go(self, page: str) -> None:
        if page != self.page:
            self.update(step=self.cursor_on(page), pin=self.pins.get(page))
            self.update(scenario=self.scenarios.get(page))
            if page == "your_problem":
                self._give_back()
            self.destination, self.jump = page, None

    def open(self, scenario: Scenario, step: int = 0) -> None:
        """The other lecture's settings stay, and so does the seed unless the scenario has one."""
        self._give_back()
        settings = STAGES[scenario.page].transplant(scenario.settings, self.settings)
        own = {key: value for key, value in changed(self.settings).items() if key in OWN_DATA}
        self.set_aside = {key: own[key] for key in own if own[key] != getattr(settings, key)}
        self.scenarios[scenario.page] = scenario.id
        if scenario.settings.seed:
            settings = settings.with_seed(scenario.settings.seed)
        self.update(settings=settings, scenario=scenario.id)
        self.go(scenario.page)
        self.jump_to(step)

    def _give_back(self) -> None:
        self.update(settings=replace(self.settings, **self.set_aside))
        self.set_aside = {}

    def present(self, scenario_id: str, step: int = 0) -> None:
        self.open(scenarios()[scenario_id], step)
        self.update(lecture=True, pin=None)

    def follow_address(self, page: str) -> None:
        """Adopt an address that the app did not write: a link, a refresh, the Back button."""
        query = st.query_params.to_dict()
        written = {key: value for key, value in query.items() if key != "step"}
        if self.address is None or (written != self.address and query and not self.touched):
            link, self.dropped = read_link(query, self.settings)
            browser = "pt" if (st.context.locale or "").lower().startswith("pt") else "en"
            self.link = replace(link, lang=link.lang or self.link.lang or browser)
            self.pins[page] = link.pin
            self.jump_to(link.step, link.tab)
        self.page, self.touched = page, False
        if not active_scenario(page, self.link):
            self.link = replace(self.link, scenario=None, lecture=False)
        self.scenarios[page] = self.link.scenario
        self.address = write_link(self.link)
        if written != self.address:
            st.query_params.from_dict(self.address)


def current() -> Visit:
    visit: Visit = st.session_state.setdefault("visit", Visit())
    return visit
