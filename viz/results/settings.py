"""The settings of the results page. Like all others, their names are the keys of links."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ResultsSettings:
    pass
