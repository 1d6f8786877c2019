"""docs/binary.md keeps up with the code."""

import dataclasses
import re
from pathlib import Path

from mpbil import binary
from mpbil.binary.objective import STOPS

PAGE = (Path(__file__).parents[2] / "docs" / "binary.md").read_text(encoding="utf-8")


def test_the_example_runs():
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    assert names["result"].success


def test_every_setting_and_stop_is_described():
    classes = binary.MultiPbilSettings, binary.AdaptiveSettings, binary.GaSettings
    names = {field.name for settings in classes for field in dataclasses.fields(settings)}
    assert not [name for name in names | set(STOPS) if f"`{name}`" not in PAGE]
