"""The eigenvector map's first steps: the weight of one link, and the degree of one point."""

from functools import cached_property
from typing import Any

import numpy as np

from mpbil.continuous.graph import checked_kernel, gaussian
from viz.charts.images import spaced
from viz.charts.panel import Columns, Marks, Panel
from viz.player.typeset import Latex
from viz.rules import is_own, rule_latex, rule_options
from viz.scenes import map_views as views
from viz.scenes.grouping import joining, picked
from viz.scenes.map_frames import MapEasel
from viz.scenes.model import Frame


class Links:
    def __init__(self, easel: MapEasel) -> None:
        self.easel, self.subject = easel, easel.subject
        self.embedding = embedding = easel.subject.embedding
        point = easel.subject.example
        node = embedding.node_of[point]
        self.row = views.weights_of(embedding, point)
        places = embedding.points[embedding.nodes] / embedding.scale
        self.distances = np.linalg.norm(places - places[node], axis=1)
        self.widths = np.sqrt(embedding.widths * embedding.widths[node])
        # The link to work out: about one σ long, and weighed by the kernel alone if any is.
        self.others = np.flatnonzero(np.arange(len(places)) != node)
        near = self.others[self.distances[self.others].argsort(kind="stable")[:60]]
        near = near[self.row[near] > 0] if self.row[near].any() else near[:1]
        self.kernel = np.zeros(len(places))
        rule = rule_options(self.subject.settings, "kernel_rule").get("kernel", "gaussian")
        self.kernel[near] = checked_kernel(rule)(self.distances[near], self.widths[near])
        odd = ~np.isclose(self.kernel[near], self.row[near])
        fit = np.abs(self.distances[near] / self.widths[near] - 1).round(9) + 1e6 * odd
        self.other = int(near[fit.argmin()]) if len(near) else node
        self.pair = point, int(embedding.nodes[self.other])
        self.weight = float(self.row[self.other])

    @cached_property
    def facts(self) -> dict[str, Any]:
        first, second = self.pair
        degrees = self.embedding.degrees[self.embedding.node_of[[first, second]]].tolist()
        names = {"i": first + 1, "j": second + 1, "weight": self.weight}
        return {**names, "degree": degrees[0], "other_degree": degrees[1]}

    @cached_property
    def _all(self) -> Columns:
        return views.link_rows(self.embedding, self.subject.home)

    @property
    def _reach(self) -> float:
        return float(max(4 * self.widths[self.other], 1.3 * self.distances[self.other]))

    def panel(self) -> Panel:
        return views.kernel_panel(self._reach, float(self.row[self.others].max(initial=1)))

    def weights(self) -> Frame:
        easel, embedding, settings = self.easel, self.embedding, self.subject.settings
        (first, second), home = self.pair, self.subject.home
        values = {"distance": self.distances[self.other], "sigma": self.widths[self.other]}
        share = settings.resolved("kernel_width")
        facts = {
            **self.facts,
            **values,
            "rule": rule_latex(settings, "kernel_rule", colors={"distance": "orange"}),
            "worked": rule_latex(settings, "kernel_rule", values, colors={"distance": "orange"}),
            "kernel": self.kernel[self.other],
            "share": share,
            "across": embedding.sigma / (share or 1),
            "nodes": len(embedding.nodes),
        }
        link = {**joining(picked(home, first), picked(home, second)), "key": second, "size": 5}
        marks: dict[str, Marks] = {
            "plane": easel.plane(links=self._all, own_links=link) | easel.actor(home, first)
        }
        if easel.by_hand:
            cell = views.box_around(first, second)
            marks["weights"] = {**views.weight_rows(embedding, self.subject.keys), "boxes": cell}
        marks["kernel"] = self._kernel_rows()
        kind = "weights" if self.subject.plane else "weights_cloud"
        if embedding.self_tuning:
            kind = "neighbours"
        elif len(embedding.nodes) < self.subject.size:
            kind = "merged"
        show = ("weights", "plane") if easel.by_hand else ("plane", "kernel")
        return easel.frame(kind, "weights", facts, marks, show, seconds=0.6)

    def _kernel_rows(self) -> Marks:
        near = self.others[self.distances[self.others] <= self._reach]
        near = near[spaced(len(near), 300)]
        marks: dict[str, Columns] = {
            "links": {"x": self.distances[near], "y": self.row[near]},
            "pair": {"x": self.distances[self.other], "y": self.weight},
        }
        exact = len(self.embedding.nodes) == self.subject.size and not self.embedding.self_tuning
        if exact or is_own(self.subject.settings, "kernel_rule"):
            x = np.linspace(0, self._reach, 60)
            marks["original"] = {"x": x, "y": gaussian(x, self.widths[self.other])}
        return marks

    def degrees(self) -> Frame:
        easel, point, home = self.easel, self.pair[0], self.subject.home
        terms = np.sort(self.row)[::-1][: max(1, np.count_nonzero(self.row))]
        shown = {f"term{at}": float(term) for at, term in enumerate(terms[:2])}
        written = " + ".join(f"[[~{name}]]" for name in shown)
        rest = float(terms[2:].sum())
        facts = {**self.facts, "terms": Latex(written, shown), "rest": rest, "more": len(terms[2:])}
        own = views.own_link_rows(self.embedding, home, point)
        marks: dict[str, Marks] = {
            "plane": easel.plane(links=self._all, own_links=own) | easel.actor(home, point)
        }
        kind = "degrees" if rest > 1e-4 * terms[0] else "degrees_few"
        if not easel.by_hand:
            return easel.frame(kind, "degrees", facts, marks)
        keys, size = self.subject.keys, self.subject.size
        row = views.box_around(point, None, size)
        marks["weights"] = {**views.weight_rows(self.embedding, keys), "boxes": row}
        diagonal = views.matrix_rows(np.diag(self.embedding.degrees), keys)
        marks["degrees"] = {**diagonal, "boxes": views.box_around(point, point)}
        return easel.frame(kind, "degrees", facts, marks, ("degrees", "plane"))
