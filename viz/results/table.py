"""A table of words, and that table as HTML for the page and as LaTeX for print."""

import html
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple


class Column(NamedTuple):
    label: str
    group: str = ""  # a heading over neighbouring columns
    published: bool = False


class Entry(NamedTuple):
    main: str
    note: str = ""  # smaller, on a second line
    links: tuple[tuple[str, str], ...] = ()  # label and address; on the page only
    absent: bool = False


@dataclass(frozen=True)
class Table:
    """The first entry of each row is its heading."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Entry | str]]
    note: str = ""

    def entries(self) -> Iterator[list[Entry]]:
        return ([Entry(e) if isinstance(e, str) else e for e in row] for row in self.rows)

    def groups(self) -> list[tuple[str, int]]:
        """Each heading with the columns that it spans; nothing if there is no heading."""
        spans = [(name, len(list(run))) for name, run in groupby(c.group for c in self.columns)]
        return spans if any(name for name, _ in spans) else []


def as_html(table: Table) -> str:
    groups = "".join(
        f'<th colspan="{span}" scope="colgroup">{html.escape(name)}</th>'
        if name
        else f'<td colspan="{span}"></td>'
        for name, span in table.groups()
    )
    labels = "".join(_html_cell(Entry(c.label), c, 'th scope="col"') for c in table.columns)
    tags = ['th scope="row"'] + ["td"] * len(table.columns)
    body = "".join(
        f"<tr>{''.join(map(_html_cell, row, table.columns, tags, strict=False))}</tr>"
        for row in table.entries()
    )
    title = html.escape(table.title)
    return (
        f'<figure class="results"><figcaption>{title}</figcaption>'
        f'<div role="region" aria-label="{title}" tabindex="0"><table>'
        f'<thead><tr class="groups">{groups}</tr><tr>{labels}</tr></thead><tbody>{body}</tbody>'
        f"</table></div><p>{html.escape(table.note)}</p></figure>"
    )


def _html_cell(entry: Entry, column: Column, tag: str) -> str:
    classes = " ".join(["published"] * column.published + ["absent"] * entry.absent)
    links = " ".join(
        f'<a href="{html.escape(address)}" target="_blank">{html.escape(label)}</a>'
        for label, address in entry.links
    )
    note = f"<small>{html.escape(entry.note)}</small>" if entry.note else ""
    return f'<{tag} class="{classes}">{html.escape(entry.main)}{links}{note}</{tag[:2]}>'


_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "[": "{[}",  # after a line break it would open an optional argument
        **{sign: f"${sign}$" for sign in "<>|"},
        "“": "``",
        "”": "''",
        "−": "$-$",
        "–": "--",
        "×": r"$\times$",
        "·": r"$\cdot$",
        "√": r"$\surd$",
        "σ": r"$\sigma$",
        "α": r"$\alpha$",
        "₀": "$_0$",
    }
)


def as_latex(table: Table) -> str:
    """A longtable with the rules of booktabs. It has no number, as titles cite the sources'."""
    groups = [
        rf"\multicolumn{{{span}}}{{c}}{{{name.translate(_LATEX)}}}" for name, span in table.groups()
    ]
    ends = accumulate(span for _, span in table.groups())
    rules = [
        rf"\cmidrule(lr){{{end - span + 1}-{end}}}"
        for (name, span), end in zip(table.groups(), ends, strict=True)
        if name
    ]
    lines = [
        rf"\begin{{longtable}}{{l{'r' * (len(table.columns) - 1)}}}",
        rf"\caption*{{{f'{table.title}. {table.note}'.strip().translate(_LATEX)}}} \\",
        r"\toprule",
        *([_latex_row(groups), *rules] if groups else []),
        _latex_row(map(_latex_label, table.columns)),
        r"\midrule \endhead",
        *(_latex_row(map(_latex_entry, row)) for row in table.entries()),
        r"\bottomrule",
        r"\end{longtable}",
    ]
    return "\n".join(lines) + "\n"


def _latex_row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _latex_label(column: Column) -> str:
    return _stacked([line.translate(_LATEX) for line in textwrap.wrap(column.label, 14)], "b")


def _latex_entry(entry: Entry) -> str:
    note = rf"{{\scriptsize {entry.note.translate(_LATEX)}}}"
    return _stacked([entry.main.translate(_LATEX), *[note] * bool(entry.note)], "t")


def _stacked(lines: list[str], align: str) -> str:
    body = r"\\".join(lines)
    return rf"\begin{{tabular}}[{align}]{{@{{}}r@{{}}}}{body}\end{{tabular}}" if lines[1:] else body
