"""A pair's work, and the file in which it is handed in. docs/teaching.md has the format."""

import tomllib
from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import urlencode

import tomli_w

from mpbil.errors import InputError
from viz.lab.questions import QUESTIONS, TASKS, formula_link, sweep_link
from viz.limits import MAX_FORMULA
from viz.links import Link, write_link
from viz.settings import KNOBS
from viz.text import Text

FORMAT, VERSION = "mpbil-lab", 1
MAX_FILE_BYTES = 500_000
MAX_TEXT = 5000  # characters of one explanation


@dataclass
class Work:
    seed: int
    names: str = ""
    formula: str = ""
    bounds: str = "-5 5"
    choices: dict[str, int] = field(default_factory=dict)  # by question, counted from 1
    explanations: dict[str, str] = field(default_factory=dict)  # by task

    def progress(self) -> tuple[int, int]:
        """How many boxes are filled, and how many there are."""
        texts = [self.names, self.formula, *(self.explanations.get(task, "") for task in TASKS)]
        return len(self.choices) + sum(bool(text.strip()) for text in texts), len(QUESTIONS) + len(
            texts
        )


def draft(work: Work) -> str:
    """All that `read_work` needs, for the browser to keep."""
    return tomli_w.dumps(
        {"format": FORMAT, "version": VERSION, **asdict(work)}, multiline_strings=True
    )


def handed_in(work: Work, text: Text, home: str) -> bytes:
    """The draft, and then each question in words with its link, for a person to read."""

    def address(page: str, link: Link) -> str:
        return f"{home}/{page}?{urlencode({**write_link(link), 'step': link.step})}"

    readable = {}
    for name, question in QUESTIONS.items():
        asked, chosen = question(work.seed, text), work.choices.get(name, 0)
        answer = dict(enumerate(asked.options, start=1)).get(chosen, "")
        readable[name] = {
            "question": asked.ask,
            "answer": answer,
            "run": address(asked.page, asked.link),
        }
    own = formula_link(work.formula, work.bounds, work.seed, text.lang)
    readable["sweep"] = {"run": address("results", sweep_link(work.seed, text.lang))}
    readable["own"] = {"run": address("your_problem", own)}
    return f"{draft(work)}\n{tomli_w.dumps({'in_words': readable})}".encode()


def read_work(data: bytes) -> Work:
    """Only the names, seed and answers are read: whatever else the file says is not trusted."""
    try:
        parts = tomllib.loads(data.decode("utf-8-sig")) if len(data) <= MAX_FILE_BYTES else {}
    except ValueError, RecursionError:
        parts = {}
    if parts.get("format") != FORMAT:
        raise InputError(
            "lab_format",
            "This is not a file that the lab handed in, or it is damaged. Press Hand in again.",
        )
    version = _entry(parts, "version", int)
    if version > VERSION:
        raise InputError(
            "lab_newer",
            "This lab file has version {version}, and this mpbil reads up to {known}. Update it.",
            version=version,
            known=VERSION,
        )
    choices, explanations = _entry(parts, "choices", dict), _entry(parts, "explanations", dict)
    if KNOBS["seed"].parse(str(_entry(parts, "seed", int))) is None:
        raise _damaged("seed")
    return Work(
        parts["seed"],
        _entry(parts, "names", str),
        _entry(parts, "formula", str, MAX_FORMULA),
        _entry(parts, "bounds", str, MAX_FORMULA),
        {name: _entry(choices, name, int) for name in QUESTIONS if name in choices},
        {task: _entry(explanations, task, str) for task in TASKS if task in explanations},
    )


def _entry(table: dict[str, Any], name: str, kind: type, longest: int = MAX_TEXT) -> Any:
    value = table.get(name)
    if type(value) is not kind or (isinstance(value, str) and len(value) > longest):
        raise _damaged(name)
    return value


def _damaged(entry: str) -> InputError:
    return InputError(
        "lab_damaged",
        "The entry “{entry}” of this lab file is missing or damaged. Press Hand in again.",
        entry=entry,
    )
