"""Messages about what a visitor gave us. They quote it, so they must show it as plain text."""

import re

from streamlit.delta_generator import DeltaGenerator

from viz.ui.visit import Visit


def show_notices(visit: Visit, slot: DeltaGenerator) -> None:
    """What a link had to drop, or why an input was refused."""
    text = visit.text
    if visit.refusal:
        slot.error(as_plain_text(text.error(visit.refusal)))
        visit.refusal = None
    elif visit.dropped:
        slot.warning(as_plain_text(text("app.dropped", parts=", ".join(visit.dropped[:8]))))
    elif visit.link.missing and visit.page == "your_problem":
        slot.warning(text("app.needs_file"))


def as_plain_text(message: str) -> str:
    """Markdown that shows `message` as it is: no formatting, formula, emoji, link or image."""
    unlinked = re.sub(r"(:(?=[/\w])|www|@)", "\\1\u2060", message)
    return re.sub(r"([\\`*_{}\[\]<>#$|~&!]|(?<=-)-|^[-+>])", r"\\\1", unlinked).replace("\n", " ")
