"""The adaptive bit search's board: scouts on top, searches in the middle, optima below."""

import numpy as np

from mpbil.binary.adaptive.steps import Evidence
from viz.charts.board import Board, Spot, grid
from viz.charts.palette import BLUE, GREEN, GREY, INK, ORANGE, SILVER
from viz.runs.bit_search import Holdings, ShownRound, Spread
from viz.scenes.bit_stage import number
from viz.text import Phrase

WIDTH, HEIGHT = 12, 10.6
EVIDENCE_WIDTH, EVIDENCE_HEIGHT = 10, 12
_SCOUTS, _SEARCHES, _OPTIMA = 0.25, 2.55, 5.85  # where each band begins
_LABELLED = 20  # optima up to which each has its count of arrivals under it
_JOINTS = frozendict(quiet="bit_search.either", arrivals="bit_search.or")  # above these conditions


class RoundBoard(Board):
    def __init__(self, step: ShownRound, room: int) -> None:
        """`room` is how many optima the lowest band has places for."""
        super().__init__()
        self.step, self._room = step, room
        self._scouts = grid(len(step.scouts.values), 0, 0.6, WIDTH, 1.6, caption=0.5, largest=1.1)
        caption = 0.5 * (room <= _LABELLED)
        shelf = grid(room, 0, _OPTIMA - 0.1, WIDTH, 4.1, caption, largest=2.6)
        self._shelf = [spot.scaled(0.88) for spot in shelf]
        self._heading("scouts", Phrase("bit_search.bands.scouts"), _SCOUTS, BLUE)

    def scouts(self, founders_left: bool) -> None:
        step = self.step
        for row, spot in enumerate(self._scouts):
            founds = row in step.founders
            if founds and founders_left:
                continue
            crossed = step.scouts.explained[row] and not founds and step.before.total > 0
            self.tile(
                self._key(row),
                step.scouts.strings[row],
                spot,
                edge=BLUE if founds else None,
                opacity=0.25 if founders_left else 0.5 if crossed else 1,
                label=number(step.scouts.values[row]),
                origin=spot.scaled(0.2),
            )
            if crossed:
                self.words(f"cross{self._key(row)}", "✕", spot.x, spot.y, GREY, 26)
            if crossed and not founders_left and step.nearest[row] < self._room:
                home = self._shelf[step.nearest[row]]
                ends = spot.x, spot.y + spot.size / 2 + 0.55, home.x, home.y - home.size / 2 - 0.1
                self.rule(f"home{self._key(row)}", *ends, SILVER)

    def founders(self) -> None:
        step = self.step
        self._way()
        for row, spot in zip(step.founders, _bench(len(step.founders)), strict=True):
            label = number(step.scouts.values[row])
            self.tile(self._key(row), step.scouts.strings[row], spot, edge=BLUE, label=label)

    def ends(self, shelved: bool) -> None:
        """With `shelved`, those that are optima have flown to their places below."""
        step = self.step
        self._way()
        for at, spot in enumerate(_bench(len(step.ends))):
            key, row = self._key(step.founders[at]), step.reached[at]
            if shelved and 0 <= row < self._room:
                place = self._shelf[row]
                self.tile(key, step.ends[at], place, layer="cards", color=GREEN, edge=GREEN)
                self.tile(f"left{key}", step.ends[at], spot, color=GREEN, opacity=0.25)
                tip = place.x, place.y - place.size / 2 - 0.1
                self.arrow(key, spot.x, spot.y + spot.size / 2, *tip, GREEN)
                continue
            self.tile(
                key,
                step.ends[at],
                spot,
                color=GREEN if row >= 0 else None,
                edge=GREEN if row >= 0 else BLUE,
                opacity=0.25 if shelved and row < 0 else 1,
                label=number(step.end_values[at]),
            )

    def move(self, spread: Spread) -> None:
        self._heading("way", Phrase("bit_search.bands.spread"), _SEARCHES, ORANGE)
        left, middle, right = (Spot(x, _SEARCHES + 1.55, 2.2) for x in (2.6, 6, 9.4))
        self.tile("source", spread.source, left, color=GREEN)
        self.tile("move", spread.source ^ spread.target, middle, color=ORANGE)
        self.tile("target", spread.target, right, color=GREEN, edge=ORANGE, origin=left)
        self.words("xor", "⊕", 4.3, left.y, INK, 28)
        self.words("equals", "=", 7.7, left.y, INK, 28)

    def optima(self, held: Holdings, spread_from: int | None = None) -> None:
        """The optima from row `spread_from` on come out of those that they were spread from."""
        facts = {"count": held.total, "value": number(held.value)}
        name = "none" if not held.total else "optima" if held.total <= self._room else "first"
        name = "counted" if name == "optima" and self._room <= _LABELLED else name
        heading = Phrase(f"bit_search.bands.{name}", {**facts, "shown": self._room})
        self._heading("optima", heading, HEIGHT - 0.3, GREEN)
        for row, (string, spot) in enumerate(zip(held.strings, self._shelf, strict=False)):
            is_new = spread_from is not None and row >= spread_from
            source = self.step.sources[row] if is_new else -1
            label = Phrase("bit_search.hits", {"hits": int(held.hits[row])})
            self.tile(
                f"best{np.packbits(string).tobytes().hex()[:16]}.{row}",
                string,
                spot,
                color=GREEN,
                edge=ORANGE if is_new else None,
                label=label if self._room <= _LABELLED else None,
                origin=self._shelf[source] if 0 <= source < self._room else None,
            )

    def _key(self, row: int) -> str:
        return f"{self.step.number}.{row}"

    def _way(self) -> None:
        self._heading("way", Phrase(f"bit_search.bands.{self.step.way}"), _SEARCHES, BLUE)

    def _heading(self, key: str, words: Phrase, y: float, color: str) -> None:
        self.words(key, words, WIDTH / 2, y, color, 17)


def _bench(count: int) -> list[Spot]:
    return grid(count, 0, _SEARCHES + 0.35, WIDTH, 2.6, caption=0.5, largest=1.9)


def evidence_board(evidence: Evidence) -> Board:
    """A bar for each condition, which turns green when it is full."""
    board, middle, top = Board(), EVIDENCE_WIDTH / 2, 0.45
    for name, check in zip(Evidence._fields, evidence, strict=True):
        if name in _JOINTS:
            board.words(f"{name}.joint", Phrase(_JOINTS[name]), middle, top, BLUE, 15, "tags")
            top += 0.95
        share = min(check.have / check.need, 1) if check.need else 0
        board.words(name, Phrase(f"bit_search.checks.{name}"), middle, top)
        board.bar(f"{name}.track", 0, EVIDENCE_WIDTH, top + 1.25, SILVER, 0.3)
        board.bar(name, 0, EVIDENCE_WIDTH * share, top + 1.25, GREEN if share == 1 else BLUE, 0.3)
        if check.need:
            amount = Phrase("bit_search.check", check._asdict())
            board.words(f"{name}.amount", amount, middle, top + 0.72, layer="tags")
        top += 2.03
    return board
