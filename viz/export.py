"""A run to take away: as a table, as a script, and as a file that plays it."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from viz.lessons import lesson, lesson_title, scenarios
from viz.links import Link
from viz.player.offline import document, embedded, offline_page
from viz.scenes.model import Sheet
from viz.stages import STAGES
from viz.text import Phrase, Text
from viz.walkthrough import CHAPTERS, player_data
lazy from viz.chapters import chapter_html

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")  # to a spreadsheet


def take_away(kind: str, page: str, link: Link) -> tuple[str, str]:
    """The name and the text of one of the files in the player's menu."""
    stage, text = STAGES[page], Text(link.lang or "en")
    stem = f"{stage.scene_name(link.settings)}_seed{link.settings.seed}"
    if kind == "lecture":
        scenario = scenarios().get(link.scenario or "")
        own = scenario and scenario.lesson.startswith("own:")
        name = scenario.lesson if scenario and own else stage.lecture
        return f"{name.removeprefix('own:')}.html", lecture_file(name, text.lang).decode()
    if kind == "html":
        shown = replace(link, lecture=False, pin=None)
        return f"{stem}.html", offline_file(text(f"pages.{page}"), [(page, shown)], text).decode()
    scene = stage.scene(link.settings)
    if kind == "script" and scene.script:
        return f"run_{stem}.py", scene.script()
    if kind != "csv" or not scene.sheet:
        raise KeyError(kind)
    sheet = scene.sheet()
    return f"{stem}_{sheet.name}.csv", as_csv(sheet, text)


def as_csv(sheet: Sheet, text: Text) -> str:
    """Numbers are written for programs, in any language. The first mark lets Excel read UTF-8."""
    table = io.StringIO()
    rows = (sheet.header, *sheet.rows)
    csv.writer(table).writerows([_cell(value, text) for value in row] for row in rows)
    return "\ufeff" + table.getvalue()


def _cell(value: object, text: Text) -> object:
    if isinstance(value, Phrase):
        value = text.format_field(value, "")
    if isinstance(value, str):
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    return value.item() if isinstance(value, np.generic) else value


def offline_file(title: str, screens: Sequence[tuple[str, Link]], text: Text) -> bytes:
    """`screens` are pages with their links, in the order in which they play."""
    walkthrough = [player_data(page, link, text, offline=True) for page, link in screens]
    return offline_page(title, text.lang, walkthrough).encode()


def lecture_file(name: str, lang: str) -> bytes:
    text = Text(lang)
    screens = [
        (each.page, Link(each.settings, lang, each.id, lecture=True)) for each in lesson(name)
    ]
    body = embedded(*(player_data(page, link, text, offline=True) for page, link in screens))
    if name in CHAPTERS:
        body += f'<div id="chapter">{chapter_html(name, text)}</div>'
    return document(lesson_title(name, text), lang, body).encode()
