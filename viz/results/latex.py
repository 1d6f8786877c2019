"""Tables for print: longtables with the rules of booktabs."""

import textwrap
from collections.abc import Iterable
from itertools import accumulate

from viz.results.table import Tabular
from viz.text import Text

_SIGNS = {"−": "-", "×": r"\times", "·": r"\cdot", "√": r"\surd", "σ": r"\sigma", "α": r"\alpha"}
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"${_SIGNS.get(sign, sign)}$" for sign in (*_SIGNS, *"<>|")}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"“": "``", "”": "''", "–": "--", "₀": "$_0$"}
    | {"[": "{[}"}  # after a line break it would open an optional argument
)
_DOCUMENT = r"""\documentclass{article}
\usepackage[a4paper,landscape,margin=2cm]{geometry}
\usepackage{booktabs,longtable}
\setlength{\LTcapwidth}{\textwidth}
\begin{document}
%s\end{document}
"""


def document(inputs: Iterable[str]) -> str:
    return _DOCUMENT % "".join(f"\\input{{{name}}}\n" for name in inputs)


def as_latex(table: Tabular, text: Text) -> str:
    """It has no number, as titles cite the sources'."""
    groups, labels = table.groups(text), table.labels(text)
    ends = accumulate(span for _, span in groups)
    caption = ". ".join(text.format_field(part, "") for part in (table.title, table.note))
    lines = [
        rf"\begin{{longtable}}{{l{'r' * (len(labels) - 1)}}}",
        rf"\caption*{{{caption.strip().translate(_ESCAPES)}}} \\ \toprule",
        _row(
            rf"\multicolumn{{{span}}}{{c}}{{{name.translate(_ESCAPES)}}}" for name, span in groups
        ),
        *(
            rf"\cmidrule(lr){{{end - span + 1}-{end}}}"
            for (name, span), end in zip(groups, ends, strict=True)
            if name
        ),
        _row(_stacked(textwrap.wrap(label, 14), "b") for label in labels),
        r"\midrule \endhead",
        *(_row(_stacked(e.worded(text), "t", r"\scriptsize ") for e in row) for row in table.rows),
        r"\bottomrule \end{longtable}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _stacked(lines: Iterable[str], align: str, later_size: str = "") -> str:
    kept = [line.translate(_ESCAPES) for line in lines if line]
    body = (r"\\" + later_size).join(kept)
    return rf"\begin{{tabular}}[{align}]{{@{{}}r@{{}}}}{body}\end{{tabular}}" if kept[1:] else body
