import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLOTTING = {"altair", "matplotlib", "PIL", "sklearn", "streamlit"}


def imports(pattern):
    for file in ROOT.glob(pattern):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield file, node.module


@pytest.mark.parametrize(
    ("pattern", "forbidden"),
    [
        *(
            (f"mpbil/{part}/**/*.py", {"app", "pages", "viz", "mpbil.cli", *PLOTTING})
            for part in ("binary", "continuous", "experiments", "inputs")
        ),
        ("viz/**/*.py", {"app", "pages", "mpbil.cli", "mpbil.commands"}),
        ("pages/*.py", {"app", "pages", "mpbil.cli"}),
        *(
            (f"viz/{part}*.py", {"streamlit", "viz.ui"})
            for part in ("", "charts/", "scenes/", "runs/", "lessons/", "text/")
        ),
    ],
)
def test_imports_go_one_way(pattern, forbidden):
    found = list(imports(pattern))
    wrong = [
        (file.name, name)
        for file, name in found
        for part in forbidden
        if f"{name}.".startswith(f"{part}.")
    ]
    assert found
    assert wrong == []


def test_importing_the_engine_loads_no_app_and_no_plotting():
    listing = "import sys, mpbil; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", listing], cwd=ROOT, text=True).split()
    assert "numpy" in loaded
    assert {*PLOTTING, "pandas", "viz"} & set(loaded) == set()
