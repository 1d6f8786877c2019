"""The GA's operators close up, on a few individuals. Each gives a kind, facts and a board."""

from typing import Any

import numpy as np

from mpbil.binary import GaStep, shared_fitness
from mpbil.binary.ga_operators import sharing_weights
from mpbil.core import Bits, Floats, Ints
from viz.charts.board import Board, Spot
from viz.charts.palette import BLUE, GREEN, GREY, ORANGE, PINK, SILVER
from viz.rules import rule_latex, rule_options
from viz.runs.bit_problem import BitProblem
from viz.runs.sharing_ga import GaRun, GaSnapshot
from viz.scenes.bit_stage import number, plain
from viz.settings import Settings
from viz.text import Phrase

type Told = tuple[str, dict[str, Any], Board]

_COLUMNS = 5
_FLOOR, _TALLEST = 9.9, 3.5  # of the bars of reward
_FAMILIES = 3


class GaBoards:
    def __init__(self, problem: BitProblem, run: GaRun, settings: Settings) -> None:
        self.problem, self.run, self.settings = problem, run, settings
        self.beta, self.n_bits = settings.resolved("ga_beta"), problem.n_bits

    def evaluate(self, index: int) -> Told:
        step = self.run.opening[index]
        size, rows = len(step.fitness), np.argsort(-step.fitness, kind="stable")[:_COLUMNS]
        facts = {"probes": step.nfev - size * step.generation, **self._facts(step, int(rows[-1]))}
        board = self._rewards(step, rows, step.population[rows], shared=False)
        return "evaluate_probed" if facts["probes"] and not index else "evaluate", facts, board

    def share(self, index: int) -> Told:
        step = self.run.opening[index]
        rows = np.argsort(-step.fitness, kind="stable")[:_COLUMNS]
        apart = np.sort((step.population != step.population[rows[0]]).sum(axis=1))
        rule, sigma = (
            rule_options(self.settings, "sharing_rule").get("sharing"),
            self.settings.resolved("ga_sigma"),
        )
        weights, nearest = sharing_weights(rule, sigma, self.n_bits), apart[min(1, len(apart) - 1)]
        values = {"distance": nearest / self.n_bits, "sigma": max(sigma, 1 / self.n_bits)}
        facts = {
            **self._facts(step, int(rows[0])),
            "nearest": int(nearest),
            "neighbours": int((weights[apart[1:]] > 0).sum()),
            "filled": rule_latex(self.settings, "sharing_rule", values),
            "weight": float(weights[nearest]),
        }
        return "share", facts, self._rewards(step, rows, step.population[rows], shared=True)

    def crowds(self, shot: GaSnapshot) -> Told:
        """The best of each niche, from the most crowded to the least."""
        pictured = shot.pictured
        firsts = np.unique(shot.niches[pictured], return_index=True)[1]
        firsts = firsts[np.argsort(-shot.niche_counts[pictured[firsts]], kind="stable")]
        firsts = (
            firsts if len(firsts) <= _COLUMNS else np.append(firsts[: _COLUMNS - 1], firsts[-1])
        )
        rows = pictured[firsts]
        board = self._rewards(shot, rows, shot.picture[firsts], shared=True)
        facts = {**self._facts(shot, int(rows[-1])), "most": float(shot.niche_counts[rows[0]])}
        return "crowds", facts, board

    def breed(self, index: int) -> Told:
        step, board = self.run.opening[index], Board()
        shot = self.run.shots[index]
        facts = {"crossed": shot.crossed, "hybrids": shot.hybrids}
        if index + 1 == len(self.run.opening):
            return "last_breed", facts, self.share(index)[2]
        children = self.run.opening[index + 1].population
        for place, row in enumerate(np.argsort(~step.crossed, kind="stable")[:_FAMILIES]):
            parent, mate = step.population[[step.parents[row], step.mates[row]]]
            keys = (
                f"{step.generation}.{step.parents[row]}.{place}",
                f"{step.generation}.{step.mates[row]}.{place}",
            )
            _family(board, keys, parent, mate, children[row], 1.7 + 3.3 * place)
        return "breed", facts, board

    def hybrids(self) -> tuple[str, dict[str, Any], Board, Bits]:
        """The first two targets, crossed at one cut, at two, and bit by bit."""
        board, (first, second) = Board(), self.problem.targets.bits[:2]
        places = np.arange(self.n_bits) / self.n_bits
        masks = [
            places >= 1 / 2,
            (places >= 1 / 4) & (places < 3 / 4),
            np.random.default_rng(self.settings.seed).random(self.n_bits) < 0.5,
        ]
        children = np.where(masks, second, first)
        fitness = self.problem.values(children)
        top = number(self.problem.optimum, "sharing_ga.fitness")
        parents = Spot(3.2, 1.9, 3.4), Spot(7.8, 1.9, 3.4)
        board.tile("first", first, parents[0], color=BLUE, label=top)
        board.tile("second", second, parents[1], color=ORANGE, label=top)
        board.words("times", "×", 5.5, 1.9, size=34)
        board.arrow("gives", 5.5, 3.6, 5.5, 5.3, GREY)
        for place, mask in enumerate(masks):
            spot = Spot(1.8 + 3.7 * place, 7.3, 3.1)
            _child(
                board,
                f"hybrid{place}",
                children[place],
                mask,
                spot,
                parents,
                number(fitness[place], "sharing_ga.fitness"),
            )
        facts = {
            "children": [plain(value) for value in fitness],
            "optimum": plain(self.problem.optimum),
        }
        return (
            "hybrids" if fitness.max() < self.problem.optimum else "hybrids_close",
            facts,
            board,
            children,
        )

    def _facts(self, step: GaStep | GaSnapshot, row: int) -> dict[str, Any]:
        highest = float(step.merit.max()) or 1.0
        raw = shared_fitness(step.merit, np.ones(len(step.merit)), self.beta)
        return {
            "merit": plain(step.merit[row]),
            "highest": plain(highest),
            "raw": float(raw[row]),
            "count": float(step.niche_counts[row]),
            "shared": float(raw[row] / step.niche_counts[row]),
        }

    def _rewards(self, step: GaStep | GaSnapshot, rows: Ints, strings: Bits, shared: bool) -> Board:
        """Under each individual its crowd as dots, and its claim as a bar that they cut down."""
        board, pitch = Board(), 11 / max(len(rows), 3)
        raw = shared_fitness(step.merit, np.ones(len(step.merit)), self.beta)[rows]
        crowds = step.niche_counts[rows]
        rewards = raw / crowds if shared else raw
        # Later crowds leave mere slivers, so then the shared bars are magnified, and say so.
        zoom = max(1, int(crowds.min())) if isinstance(step, GaSnapshot) else 1
        before = raw / zoom
        if zoom > 1:
            board.words("zoom", Phrase("sharing_ga.zoom", {"zoom": zoom}), 5.5, 5.55, GREEN, 17)
        scale = _TALLEST / (max(rewards.max(), before.max()) or 1)
        for place, row in enumerate(rows):
            x, key = 5.5 + (place - (len(rows) - 1) / 2) * pitch, f"{step.generation}.{row}"
            board.tile(
                key,
                strings[place],
                Spot(x, 1.1, 1.85),
                label=number(step.fitness[row], "sharing_ga.fitness"),
            )
            if shared:
                board.column(f"raw{key}", x - 0.45, _FLOOR, scale * before[place], SILVER, 0.8)
                claim, top = number(raw[place], "sharing_ga.reward"), scale * before[place]
                board.words(f"raw{key}", claim, x - 0.45, _FLOOR - top - 0.3, GREY)
                board.tile(
                    f"crowd{key}",
                    _dots(crowds[place], float(crowds.max())),
                    Spot(x, 3.8, 1.7),
                    color=PINK,
                    label=number(crowds[place], "sharing_ga.crowd"),
                    origin=Spot(x, 1.1, 0.2),
                )
            else:
                board.arrow(key, x, 2.9, x, 5.1, SILVER)
            x += 0.45 * shared
            board.column(key, x, _FLOOR, scale * rewards[place], GREEN, 0.8)
            board.words(
                key,
                number(rewards[place], "sharing_ga.reward"),
                x,
                _FLOOR - scale * rewards[place] - 0.3,
                GREEN,
            )
        return board


def _dots(crowd: float, largest: float) -> Floats:
    """A square of spaced dots, one for each member of a crowd. The last may be faint."""
    side = int(np.clip(np.ceil(np.sqrt(largest)), 3, 23))
    members = np.clip(crowd * min(1, side**2 / largest) - np.arange(side**2), 0, 1).reshape(
        side, side
    )[::-1]
    dot = np.pad(np.ones((2, 2)), (0, 1), constant_values=np.nan)
    return np.kron(np.where(members > 0, members, np.nan), dot).ravel()


def _family(
    board: Board, keys: tuple[str, str], parent: Bits, mate: Bits, child: Bits, y: float
) -> None:
    spots = Spot(1.5, y, 2.7), Spot(5.1, y, 2.7)
    board.tile(f"parent{keys[0]}", parent, spots[0], color=BLUE)
    board.tile(f"mate{keys[1]}", mate, spots[1], color=ORANGE)
    board.words(f"times{y}", "×", 3.3, y, size=28)
    board.arrow(f"gives{y}", 6.7, y, 7.9, y, GREY)
    _child(
        board,
        f"child{keys[0]}",
        child,
        (child == mate) & (child != parent),
        Spot(9.5, y, 2.7),
        spots,
    )


def _child(
    board: Board,
    key: str,
    child: Bits,
    from_mate: Bits,
    spot: Spot,
    parents: tuple[Spot, Spot],
    label: Phrase | None = None,
) -> None:
    """Two see-through halves, which fly in from the parents in their colours."""
    board.tile(
        f"{key} first",
        np.where(from_mate, np.nan, child),
        spot,
        color=BLUE,
        origin=parents[0],
        layer="cards",
        label=label,
    )
    board.tile(
        f"{key} second",
        np.where(from_mate, child, np.nan),
        spot,
        color=ORANGE,
        origin=parents[1],
        layer="cards",
    )
