"""What the app remembers of one visitor, and how that stays equal to the address bar."""

import uuid
from copy import replace
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from cachetools import LRUCache

from mpbil.errors import InputError
from viz.lessons import Scenario, lesson, scenarios
from viz.links import Link, long_values, read_link, write_link
from viz.settings import OWN_DATA, Settings, in_group
from viz.stages import STAGES, chain
from viz.text import Text
lazy from viz.walkthrough import active_scenario

HELD_CHARACTERS = 3_000_000


@dataclass
class Visit:
    link: Link = field(default_factory=Link)
    page: str = "home"
    cursors: dict[str, int] = field(default_factory=dict)  # as the player last told them
    good: dict[str, Settings] = field(default_factory=dict)  # the last run that worked, by page
    pins: dict[str, Settings | None] = field(default_factory=dict)  # by lecture
    scenarios: dict[str, str | None] = field(default_factory=dict)  # the last one, by page
    set_aside: dict[str, Any] = field(default_factory=dict)  # own data that a scenario replaced
    widgets: dict[str, tuple[Any, str]] = field(default_factory=dict)  # value and name, by knob
    playing: tuple[str, Settings] | None = None  # the run whose player has asked for frames
    jump: dict[str, Any] | None = None  # tells the player, once, where to put its cursor
    file: dict[str, str] | None = None  # made on request, and sent to the player once
    stopped: Settings | None = None  # a run that the visitor called off
    dropped: list[str] = field(default_factory=list)  # of the link just opened
    refusal: InputError | None = None  # of what was just typed or uploaded
    # Long data that earlier addresses name, for Back and Forward.
    held: LRUCache[str, str] = field(default_factory=lambda: LRUCache(HELD_CHARACTERS, len))
    asked_for: set[str] = field(default_factory=set)  # of the browser's storage
    lab: str | None = None  # the pair's answers, as they are handed in
    destination: str | None = None
    address: dict[str, str] | None = None  # as last written; None before the first
    touched: bool = False  # a control was used since then

    @property
    def settings(self) -> Settings:
        return self.link.settings

    @property
    def last_good(self) -> Settings:
        """Of the run on screen, which is an earlier one while the settings cannot be met."""
        return self.good.get(self.page, self.settings)

    @property
    def text(self) -> Text:
        return Text(self.link.lang or "en")

    def update(self, **changes: Any) -> None:
        self.link = replace(self.link, **changes)
        still = [name for name in self.link.missing if self._lacks(name.partition(".")[0])]
        self.link = replace(self.link, missing=tuple(still))
        self.touched, self.dropped = True, []

    def _lacks(self, key: str) -> bool:
        return key not in self.settings.changed

    def turn(self, **knobs: Any) -> None:
        grouping = knobs.keys() & set(in_group("map", "kmeans"))
        if grouping and self.page in STAGES and STAGES[self.page].ignores_cloud(self.settings):
            knobs["points"] = "swarm"  # The knob that this page shows is the swarm's.
        self.update(settings=self.settings.turned(**knobs))

    def jump_to(self, step: int, tab: str | None = None) -> None:
        self.link = replace(self.link, step=step, tab=None)
        self.jump = {"id": uuid.uuid4().hex, "step": step, "tab": tab}

    def pin(self, settings: Settings | None) -> None:
        """A pinned run is the whole chain's, so each of its stages can show it."""
        lecture = STAGES[self.page].lecture
        groups = {group for stage in chain(lecture) for group in stage.groups}
        self.pins[lecture] = settings and settings.only("seed", *groups)
        self.update(pin=self.pins[lecture])

    def cursor_on(self, page: str) -> int:
        return self.cursors.get(STAGES[page].cursor(self.settings), 0) if page in STAGES else 0

    def go(self, page: str) -> None:
        if page != self.page:
            self.update(step=self.cursor_on(page), scenario=self.scenarios.get(page))
            if page in STAGES and self.pins:  # Other pages only carry a pin along.
                self.update(pin=self.pins.get(STAGES[page].lecture))
            if page == "your_problem":
                self._give_back()
            self.destination, self.jump = page, None

    def open(self, scenario: Scenario, step: int | None = None) -> None:
        """The other lecture's settings stay, and so does the seed unless the scenario has one."""
        self._give_back()
        settings = STAGES[scenario.page].transplant(scenario.settings, self.settings)
        own = {key: value for key, value in self.settings.changed.items() if key in OWN_DATA}
        self.set_aside = {key: own[key] for key in own if own[key] != getattr(settings, key)}
        self.scenarios[scenario.page], self.stopped = scenario.id, None
        if scenario.settings.seed:
            settings = settings.with_seed(scenario.settings.seed)
        self.update(settings=settings, scenario=scenario.id)
        self.go(scenario.page)
        self.jump_to(scenario.step if step is None else step)

    def _give_back(self) -> None:
        self.update(settings=replace(self.settings, **self.set_aside))
        self.set_aside = {}

    def present(self, scenario_id: str, step: int | None = None) -> None:
        scenario = scenarios()[scenario_id]
        opening = not self.link.lecture and scenario == lesson(scenario.lesson)[0]
        self.open(scenario, step)
        self.update(lecture=True, pin=None)
        self.jump = {**(self.jump or {}), "opening": opening}

    def follow_address(self, page: str) -> None:
        """Adopt an address that the app did not write: a link, a refresh, the Back button."""
        query = st.query_params.to_dict()
        written = {key: value for key, value in query.items() if key not in ("step", "tab")}
        moved = written != self.address or page != self.page
        if self.address is None or (moved and query and not self.touched):
            link, self.dropped = read_link(query, self.held, page)
            browser = "pt" if (st.context.locale or "").lower().startswith("pt") else "en"
            self.link = replace(link, lang=link.lang or self.link.lang or browser)
            if page in STAGES:
                self.pins[STAGES[page].lecture] = link.pin
            self.jump_to(link.step, link.tab)
        self.page, self.touched = page, False
        self.held.update(long_values(self.settings))
        scenario = scenarios().get(self.link.scenario or "")
        presenting = self.link.lecture and scenario and scenario.page == page
        if not presenting and not active_scenario(page, self.link):
            self.link = replace(self.link, scenario=None, lecture=False)
        self.scenarios[page] = self.link.scenario
        self.address = write_link(self.link)
        if written != self.address:
            st.query_params.from_dict(self.address)


def current() -> Visit:
    visit: Visit = st.session_state.setdefault("visit", Visit())
    return visit
