"""A run to take away: as a table, and as a file that plays it."""

import csv
import io
import numbers
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from viz.lessons import lesson
from viz.links import Link
from viz.player.offline import offline_page
from viz.scenes.model import Frame, Scene
from viz.text import Phrase, Text
from viz.walkthrough import player_data


def run_table(scene: Scene, text: Text) -> bytes:
    """A row for each step, with every number that it shows. The mark lets Excel read UTF-8."""
    frames = [cue.draw() for cue in scene.cues]
    rows = [{"step": step, **_row(scene, frame, text)} for step, frame in enumerate(frames)]
    table = io.StringIO()
    writer = csv.DictWriter(table, list({column: None for row in rows for column in row}))
    writer.writeheader()
    writer.writerows(rows)
    return table.getvalue().encode("utf-8-sig")


def _row(scene: Scene, frame: Frame, text: Text) -> dict[str, Any]:
    own = {name: value for name, value in frame.facts.items() if name not in scene.facts}
    sentence = text(f"{scene.name}.steps.{frame.kind}.say", **frame.facts)
    return {"kind": frame.kind, "sentence": sentence, **dict(_numbers({**own, **frame.counters}))}


def _numbers(facts: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in facts.items():
        if isinstance(value, numbers.Real):
            yield name, value
        elif isinstance(value, tuple):
            yield from _numbers({f"{name}_{axis}": part for axis, part in enumerate(value, 1)})
        elif isinstance(value, Phrase) and "part" in value.facts:
            yield name, value.facts["part"]


def offline_file(title: str, screens: Sequence[tuple[str, Link]], text: Text) -> bytes:
    """`screens` are pages with their links, in the order in which they play."""
    walkthrough = [player_data(page, link, text, offline=True) for page, link in screens]
    return offline_page(title, text.lang, walkthrough).encode()


def lecture_file(name: str, lang: str) -> bytes:
    text = Text(lang)
    screens = [
        (each.page, Link(each.settings, lang, each.id, lecture=True)) for each in lesson(name)
    ]
    return offline_file(text(f"pages.{name}"), screens, text)
