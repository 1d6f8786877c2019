"""The player's typeset words as one line of plain text, for a form and for a file."""

from xml.etree.ElementTree import Element, fromstring

_FORMS = {"mfrac": "{} / {}", "msub": "{}_{}", "msup": "{}^{}", "msubsup": "{}_{}^{}"}
_SPACED = set("=≈<>≤≥×+←·")


def plain(markup: str) -> str:
    return " ".join(_written(fromstring(f"<p>{markup}</p>")).split())


def _written(node: Element) -> str:
    parts = [_written(child) for child in node]
    if node.tag in _FORMS:
        inside = _FORMS[node.tag].format(*(f"({part})" if " " in part else part for part in parts))
    else:
        inside = (node.text or "") + "".join(parts)
    if node.tag == "msqrt":
        inside = f"√({inside})"
    spaced = node.tag == "mspace" or (node.tag == "mo" and inside in _SPACED)
    return (f" {inside} " if spaced else inside) + (node.tail or "")
