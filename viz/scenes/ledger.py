"""Which stage held on to which true minimum. Only the answer key can keep this account."""

from typing import Any

import numpy as np

from mpbil.continuous._support.distances import squared_distances
from mpbil.core import Bits, Ints
from viz.charts.palette import GREEN, RED, SILVER
from viz.charts.panel import HIDDEN, Columns, Key, Layer, Panel
from viz.charts.table import ROWS, table_marks, table_panel
from viz.knobs.searches import handed_on_early
from viz.runs.landscape import landscape_of
from viz.runs.pipeline import pipeline_run
from viz.scenes.answer_key import nearest_minimum, valley_of
from viz.settings import Settings
from viz.text import Phrase

STAGES = ("swarm", "map", "groups", "polish")
_APART = 0.5  # of the distance between typical places in the map
_KEYS: tuple[Key, ...] = (("✓", GREEN, "pipeline.held"), ("✕", RED, "pipeline.lost"))


class Ledger:
    """`held` has a row for each true minimum and a column for each stage."""

    def __init__(self, settings: Settings) -> None:
        self._landscape, self._run = landscape_of(settings), pipeline_run(settings)
        assert self._landscape.known is not None
        self._known, groups = self._landscape.known, self._run.groups
        self.minima, self.score = self._known.minima, self._known.score(self._run.result.xl)
        self._homes = homes = nearest_minimum(self._landscape, groups.points)
        nearby = self._among(homes)
        started = self._among(valley_of(self._landscape, groups.points[groups.starts]))
        # Centres that were clicked also set k, and so cut the map short: it is not to blame.
        mapped = nearby if settings.centres else nearby & (started | ~self._shares_a_dot(homes))
        self.held = np.column_stack([nearby, mapped, started, self.score.found])
        # A minimum is lost at the first stage of those that never had it again.
        self.lost_at = len(STAGES) - np.cumprod(~self.held[:, ::-1], axis=1).sum(axis=1)
        if handed_on_early(settings):  # What the whole swarm leads to, the early one lost.
            waited = self._known.score(pipeline_run(settings.turned(stop=0)).result.xl).found
            self.held[waited & ~self.score.found, :2] = False
            self.lost_at[waited & ~self.score.found] = 0

    def _among(self, homes: Ints) -> Bits:
        return np.isin(np.arange(len(self.minima)), homes)

    def _shares_a_dot(self, homes: Ints) -> Bits:
        """Whether the members by each minimum land on those of another in the map."""
        shares, present = np.zeros(len(self.minima), bool), np.unique(homes[homes >= 0])
        if len(present) > 1:
            mapped = self._run.embedding.coordinates
            places = np.array([mapped[homes == home].mean(axis=0) for home in present])
            squared = squared_distances(places, places)
            shares[present] = (squared <= _APART**2 * squared.max() / 4).sum(axis=1) > 1
        return shares

    def merges(self) -> tuple[Ints, Ints]:
        """Minima that had members but no start, and the start of the group that took most."""
        groups, pairs = self._run.groups, []
        for minimum in np.flatnonzero((self.lost_at == 1) | (self.lost_at == 2)):
            taken = np.bincount(groups.labels[self._homes == minimum], minlength=1)
            starts = groups.starts[groups.labels[groups.starts] == taken.argmax()]
            pairs += [(minimum, start) for start in starts[:1] if taken.any()]
        minima, starts = np.array(pairs, dtype=int).reshape(-1, 2).T
        return minima, starts

    def facts(self) -> dict[str, Any]:
        losses = np.bincount(self.lost_at, minlength=len(STAGES))[: len(STAGES)]
        worst = np.flatnonzero((losses == losses.max()) & (losses > 0))
        culprit = Phrase(f"pipeline.stages.{STAGES[worst[0]] if len(worst) else 'none'}")
        for stage in worst[1:]:
            tied = {"first": culprit, "second": Phrase(f"pipeline.stages.{STAGES[stage]}")}
            culprit = Phrase("pipeline.tied", tied)
        errors = self.score.relative_errors[self.score.found]
        return {
            "found": len(errors),
            "n_minima": len(self.minima),
            "missed": len(self.minima) - len(errors),
            "error": float(np.median(errors)) if len(errors) else float("inf"),
            "blame": int(worst[0]) + 1 if len(worst) else 0,  # of stages that tie, the earliest
            "culprit": culprit,
            **{f"lost_{stage}": int(count) for stage, count in zip(STAGES, losses, strict=True)},
        }

    def panels(self) -> list[Panel]:
        """The account in brief, which fills as the stages pass, and in full."""
        count = len(self.minima)
        size = float(np.clip(160 / count, 5, 14))
        layers = (
            Layer("heads", "text", size=14, align="left", lift=0.95, halo=False),
            Layer("numbers", "text", size=12, lift=-1, halo=False, room=1.15 * count),
            Layer("waiting", "point", SILVER, size=size / 3),
            Layer("held", "point", GREEN, size=size),
            Layer("lost", "point", RED, size=1.1 * size, shape="x"),
        )
        stages, minima = np.arange(len(STAGES)), np.arange(count)
        marks: dict[str, Columns] = {
            "heads": {"x": -0.5, "y": stages, "label": _headings("columns", STAGES)},
            "numbers": {"x": minima, "y": stages[-1], "label": minima + 1} if count <= 12 else {},
            "waiting": {"x": np.tile(minima, len(STAGES)), "y": stages.repeat(count)},
        }
        spans = (-0.5, count - 0.5), (len(STAGES) - 0.4, -0.6)
        tally = Panel("tally", Phrase("pipeline.tally"), HIDDEN, HIDDEN, *spans, layers, marks)
        return [tally, table_panel(Phrase("pipeline.ledger"), count, _KEYS)]

    def tally(self, stages: int) -> dict[str, Columns]:
        marks: dict[str, Columns] = {}
        for name, cells in (("held", self.held), ("lost", ~self.held)):
            rows, columns = np.nonzero(cells[:, :stages])
            key = rows * len(STAGES) + columns
            marks[name] = {"x": rows, "y": columns, "key": key, "from_y": columns - 1}
        return marks

    def table(self) -> dict[str, Columns]:
        brief = len(self.minima) > ROWS
        table: list[list[Any]] = []
        for row, minimum in enumerate(self.minima):
            told = {"number": row + 1, "point": tuple(minimum)}
            name = row + 1 if brief or len(minimum) > 3 else Phrase("pipeline.numbered", told)
            error = Phrase("pipeline.error_value", {"value": self.score.relative_errors[row]})
            cells = ["✓" if held else "✕" for held in self.held[row]]
            table.append([name, *cells, error if self.score.found[row] else ""])
        header = _headings("brief" if brief else "columns", ("minimum", *STAGES, "error"))
        widths = [1 if brief else 3, *[1.1] * len(STAGES), 2.2 if brief else 1.6]
        blamed = [(row, int(at) + 1) for row, at in enumerate(self.lost_at) if at < len(STAGES)]
        return table_marks(header, widths, table, blamed)


def _headings(words: str, names: tuple[str, ...]) -> list[Phrase]:
    return [Phrase(f"pipeline.{words}.{name}") for name in names]
