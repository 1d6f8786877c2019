"""A table of numbers, to be worded as HTML, LaTeX or plain text, or taken away as CSV."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

from mpbil.experiments import Estimate
from viz.results import say
from viz.text import Phrase, Text
lazy from viz.scenes.model import Sheet

UNMEASURED = say("unmeasured")


@dataclass(frozen=True)
class Joined:
    """Numbers that share a cell, in the pattern `results.joined.KIND`. CSV gives each a column."""

    kind: str
    numbers: dict[str, float | None]


def part_of(part: int, whole: int) -> Joined:
    return Joined("part", {"count": part, "out_of": whole})


def interval(estimate: Estimate) -> Joined:
    kind = "one_run" if estimate.low is None else "signed" if estimate.low < 0 else "interval"
    return Joined(kind, {"low": estimate.low, "high": estimate.high})


@dataclass(frozen=True)
class Entry:
    """One cell, which names its column: a key of `results.columns`, and its heading in CSV."""

    side: str
    column: str
    value: float | Phrase | Estimate | Joined | None
    form: str = "g"  # a format of Python's, or "percent" or "count"
    _: KW_ONLY
    note: Phrase | None = None  # smaller, beneath; with no value, why there is none
    links: Sequence[tuple[str | Phrase, str]] = ()  # label and address; on the page only
    under: Phrase | None = None  # a heading that it shares with the other side's figure

    @property
    def headings(self) -> tuple[Phrase | None, Phrase]:
        if self.under:
            return self.under, say(f"columns.{self.side}")
        return say(self.side) if self.side else None, say(f"columns.{self.column}")

    def worded(self, text: Text) -> tuple[str, str]:
        """The figure, and the small print beneath it."""
        note = text.format_field(self.note or "", "")
        if not isinstance(self.value, Estimate):
            blank = self.value is None and (note or self.links)
            return "" if blank else _worded(self.value, self.form, text), note
        mean, ends = (_worded(v, self.form, text) for v in (self.value.mean, interval(self.value)))
        return (f"{mean} ({ends})", note) if note else (mean, ends)

    def fields(self) -> dict[str, object]:
        name, value = f"{self.side}_{self.column}".lstrip("_"), self.value
        if isinstance(value, Estimate):
            return {name: value.mean, f"{name}_low": value.low, f"{name}_high": value.high}
        if isinstance(value, Joined):
            return {f"{name}_{key}": number for key, number in value.numbers.items()}
        return {name: " ".join(address for _, address in self.links) if self.links else value}


given, theirs, ours = (partial(Entry, side) for side in ("", "published", "measured"))


def if_measured(column: str, value: float | Estimate | Joined | None, form: str = "g") -> Entry:
    return ours(column, value, form, note=UNMEASURED if value is None else None)


def three_digits(value: float) -> float:
    """As far as runs agree."""
    return float(f"{value:.3g}")


def _worded(value: float | Phrase | Joined | None, form: str, text: Text) -> str:
    match value, form:
        case None, _:
            return "–"
        case Joined(kind, numbers), _:
            words = {key: _worded(number, form, text) for key, number in numbers.items()}
            return text(f"results.joined.{kind}", **words)
        case int() | float() as percent, "percent":  # Never rounded up to 100, which means all.
            return text.format_field(100 if percent >= 100 else min(round(percent, 1), 99.9), "g")
        case int() | float() as count, "count":
            return text.format_field(three_digits(count), ",.12g")
    return text.format_field(value, form)


class Tabular(NamedTuple):
    """The first entry of each row is its heading."""

    name: str  # of its file
    title: Phrase
    rows: Sequence[Sequence[Entry]]
    note: Phrase | str = ""

    def groups(self, text: Text) -> list[tuple[str, int]]:
        """Each upper heading, with the number of columns that it spans."""
        runs = groupby(entry.headings[0] for entry in self.rows[0])
        return [(text.format_field(name or "", ""), len(list(run))) for name, run in runs]

    def labels(self, text: Text) -> list[str]:
        return [text.format_field(entry.headings[1], "") for entry in self.rows[0]]

    def sheet(self) -> Sheet:
        columns = [[entry.fields() for entry in column] for column in zip(*self.rows, strict=True)]
        header = [name for column in columns for name in max(column, key=len)]
        rows = [{k: v for entry in row for k, v in entry.fields().items()} for row in self.rows]
        return Sheet(self.name, header, [[row.get(name) for name in header] for row in rows])


def as_text(table: Tabular, text: Text) -> str:
    starts = [label for name, span in table.groups(text) for label in [name] + [""] * (span - 1)]
    lines = [starts, table.labels(text), *([e.worded(text)[0] for e in r] for r in table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = ["  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines]
    return "\n".join([text.format_field(table.title, ""), *padded, ""])


def as_html(table: Tabular, text: Text) -> str:
    def escaped(words: str | Phrase) -> str:
        return html.escape(text.format_field(words, ""))

    def cells(row: Sequence[Entry]) -> Iterator[str]:
        for place, entry in enumerate(row):
            tag, (main, note) = "td" if place else 'th scope="row"', entry.worded(text)
            links = " ".join(
                f'<a href="{escaped(address)}" target="_blank">{escaped(label)}</a>'
                for label, address in entry.links
            )
            look = f"{entry.side} {entry.column}" + " absent" * (not main and not links)
            small = note and f"<small>{escaped(note)}</small>"
            yield f'<{tag} class="{look}">{escaped(main)}{links}{small}</{tag[:2]}>'

    groups = "".join(
        f'<th colspan="{span}" scope="colgroup">{escaped(name)}</th>'
        if name
        else f'<td colspan="{span}"></td>'
        for name, span in table.groups(text)
    )
    labels = "".join(
        f'<th scope="col" class="{entry.side} {entry.column}">{escaped(entry.headings[1])}</th>'
        for entry in table.rows[0]
    )
    body = "".join(f"<tr>{''.join(cells(row))}</tr>" for row in table.rows)
    return (
        f'<figure class="results"><figcaption>{escaped(table.title)}</figcaption>'
        f'<div role="region" aria-label="{escaped(table.title)}" tabindex="0"><table>'
        f'<thead><tr class="groups">{groups}</tr><tr>{labels}</tr></thead><tbody>{body}</tbody>'
        f"</table></div><p>{escaped(table.note)}</p></figure>"
    )
