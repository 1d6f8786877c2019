"""The engine's own Python, line by line, with the names by which frames light its lines."""

import html
import inspect
import keyword
import re
import textwrap
from collections.abc import Callable
from functools import lru_cache

_NAME = re.compile(r"\s*# line: (\w+)\s*$")
_DOCSTRING = re.compile(r'(?<=:\n)\s+r?""".*?"""\n\n?', re.DOTALL)
_TOKEN = re.compile(rf'(#.*)|"[^"]*"|\b({"|".join(keyword.kwlist)})\b')


@lru_cache(maxsize=128)
def source_lines(function: Callable[..., object]) -> list[tuple[str, str]]:
    """Each line's name, or "", and its HTML. The docstring is left out."""
    source = _DOCSTRING.sub("", textwrap.dedent(inspect.getsource(function)), count=1)
    lines = []
    for line in source.splitlines():
        named = _NAME.search(line)
        code = html.escape(_NAME.sub("", line), quote=False)
        lines.append((named[1] if named else "", _TOKEN.sub(_styled, code)))
    return lines


def _styled(token: re.Match[str]) -> str:
    return f"<i>{token[1]}</i>" if token[1] else f"<b>{token[2]}</b>" if token[2] else token[0]
