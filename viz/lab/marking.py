"""A pair's marks, from the right answers as their seed gives them now."""

from viz.lab.questions import QUESTIONS, TASKS, WANTED_MINIMA, count_minima
from viz.lab.work import Work
from viz.text import Text

MARKED = (*QUESTIONS, "own")
COLUMNS = (
    *("names", "seed", "score", "out_of"),
    *MARKED,
    *("formula", "bounds", "minima"),
    *(f"explanation_{task}" for task in TASKS),
)


def marks(work: Work) -> dict[str, str | int | None]:
    """A row of `COLUMNS`. A question gets 1 or 0, or None if it was left out."""
    points: dict[str, int | None] = dict.fromkeys(MARKED)
    for name, chosen in work.choices.items():
        points[name] = int(chosen - 1 in QUESTIONS[name](work.seed, Text("en")).right())
    minima = None
    if work.formula.strip():
        minima = count_minima(work.formula, work.bounds, work.seed)
        points["own"] = int(minima == WANTED_MINIMA)
    return {
        "names": work.names,
        "seed": work.seed,
        "score": sum(point or 0 for point in points.values()),
        "out_of": len(points),
        **points,
        "formula": work.formula,
        "bounds": work.bounds,
        "minima": minima,
        **{f"explanation_{task}": work.explanations.get(task, "") for task in TASKS},
    }
