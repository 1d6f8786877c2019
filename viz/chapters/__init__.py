"""A chapter for each lecture: Markdown with live figures, in which the engine supplies the numbers.

`{study_fact}` and `[[study_fact]]` quote a fact of a study. A block that starts with
`::: study | label | label` shows that study's figure, with a button for each label, and the rest
of the block is its caption.
"""

import html
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from markdown_it import MarkdownIt

from viz.chapters import lecture1, lecture2
from viz.chapters.study import Study
from viz.charts.spec import Json
from viz.links import Link, write_link
from viz.player.assets import source
from viz.player.offline import embedded
from viz.player.screen import figure
from viz.player.typeset import placeholders, typeset
from viz.runs.cache import shared
from viz.text import Text

STUDIES = lecture1.STUDIES | lecture2.STUDIES
_MARKDOWN = MarkdownIt()


class Passage(NamedTuple):
    """Text as HTML, and the figure that follows it."""

    markup: str
    figure: Json | None


def written(lecture: str, lang: str) -> list[str]:
    file = Path(__file__).parent / lang / f"{lecture}.md"
    return file.read_text(encoding="utf-8").strip().split("\n\n")


def passages(lecture: str, lang: str, linked: bool = True) -> Iterator[Passage]:
    """One at a time, so that a reader can start while the later figures are being made."""
    text, markup = Text(lang), ""
    for block in written(lecture, lang):
        if block.startswith(":::"):
            head, _, caption = block.partition("\n")
            name, *labels = (part.strip() for part in head.removeprefix(":::").split("|"))
            yield Passage(markup, _made(name, tuple(labels), lang).figure)
            link = _link(_made(name, tuple(labels), lang), text) if linked else ""
            markup = (
                f'<p class="caption">{_MARKDOWN.renderInline(_filled(caption, text))} {link}</p>'
            )
        elif block.startswith("$") and block.endswith("$") and block.count("$") == 2:
            markup += f'<p class="display">{_filled(block, text)}</p>'
        else:
            markup += _MARKDOWN.render(_filled(block, text))
    yield Passage(markup, None)


def chapter_html(lecture: str, text: Text) -> str:
    """For the body of an offline `document`."""
    return f"<style>{source('prose.css')}</style>" + "".join(
        f"<article>{markup}</article>{embedded(shown) if shown else ''}"
        for markup, shown in passages(lecture, text.lang, linked=False)
    )


@shared
def facts_of(name: str) -> dict[str, object]:
    return dict(STUDIES[name]().facts)


def _filled(template: str, text: Text) -> str:
    named = {name: name.split("_", 1) for name in placeholders(template)}
    facts = {name: facts_of(study)[fact] for name, (study, fact) in named.items()}
    return typeset(template, facts, text)


class _Made(NamedTuple):
    figure: Json
    stage: tuple[str, Link] | None


@shared
def _made(name: str, labels: tuple[str, ...], lang: str) -> _Made:
    study: Study = STUDIES[name]()
    scenes = dict(zip(labels or ("",), study.scenes, strict=True))
    shown = figure(scenes, Text(lang), words=study.words, start=study.start, height=study.height)
    stage = study.stage and (study.stage[0], Link(study.stage[1], lang))
    return _Made(shown, stage)


def _link(made: _Made, text: Text) -> str:
    if made.stage is None:
        return ""
    address = html.escape(f"{made.stage[0]}?{urlencode(write_link(made.stage[1]))}")
    return f'<a href="{address}" target="_blank">{text("chapters.try")}</a>'
