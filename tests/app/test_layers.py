import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLOTTING = {"altair", "matplotlib", "PIL", "sklearn", "streamlit"}
ENTRY_POINTS = {"mpbil.cli", "mpbil.__main__", "mpbil.commands", "mpbil.notebook"}
FRONT_DOORS = {"mpbil.binary.multi_pbil", "mpbil.continuous.pipeline", "mpbil.continuous.roots"}
ENGINES = ("mpbil.binary", "mpbil.continuous")
WITH_STREAMLIT = {"viz.ui", "viz.player.component", "viz.player.storage", "viz.player.prose"}


def within(name, parts):
    return any(f"{name}.".startswith(f"{part}.") for part in parts)


def imported(source, package):
    """Every name that the source imports, however and wherever it does."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def allowed(module, name):
    if within(name, {"app", "pages", "tests", "benchmarks"}):
        return False
    if not within(module, {"mpbil"}):
        shown = within(module, {"app", "pages", "viz.__init__", *WITH_STREAMLIT})
        return not within(name, ENTRY_POINTS | (set() if shown else {"streamlit", *WITH_STREAMLIT}))
    if within(module, ENTRY_POINTS | {"mpbil.__init__"}):
        return True
    if within(name, {"viz", *PLOTTING, *ENTRY_POINTS}):
        return False
    for engine in ENGINES:
        support, adaptive = f"{engine}._support", f"{engine}.adaptive"
        if within(module, {support}):
            return within(name, {support}) or not within(name, ENGINES)
        if within(module, {engine}) and not within(module, {f"{engine}.__init__", *FRONT_DOORS}):
            # A name taken from the package itself, or from a front door, could be an adaptive one.
            by_package = name.rpartition(".")[0] in ("mpbil", *ENGINES)
            is_ours = within(name, {adaptive}) and not within(module, {adaptive})
            is_module = ROOT.joinpath(*name.split(".")).with_suffix(".py").exists()
            return not (is_ours or within(name, FRONT_DOORS) or (by_package and not is_module))
    return True


def wrong_imports(module, source):
    names = imported(source, module.rpartition(".")[0])
    return [(module, name) for name in names if not allowed(module, name)]


SOURCES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts): file.read_text(encoding="utf-8")
    for pattern in ("app.py", "pages/*.py", "viz/**/*.py", "mpbil/**/*.py")
    for file in ROOT.glob(pattern)
}


def test_imports_go_one_way():
    assert len(SOURCES) > 100
    assert [wrong for item in SOURCES.items() for wrong in wrong_imports(*item)] == []


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("viz.scenes.pbil", "from viz import ui"),
        ("viz.scenes.pbil", "def f():\n    import streamlit"),
        ("viz.scenes.pbil", "from ..ui import shell"),
        ("mpbil.inputs.saved", "lazy from viz import links"),
        ("mpbil.binary.pbil", "from mpbil.binary import adaptive"),
        ("mpbil.binary.pbil", "from mpbil import find_minima"),
        ("mpbil.continuous.harmony", "from .adaptive.search import Anything"),
        ("mpbil.continuous._support.problem", "from mpbil.continuous.harmony import improvise"),
    ],
)
def test_an_import_the_wrong_way_is_caught(module, source):
    assert wrong_imports(module, source)


def test_no_function_hides_an_import():
    hidden = [
        module
        for module, source in SOURCES.items()
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef) and any(imported(ast.unparse(node), module))
    ]
    assert hidden == []


def test_importing_the_engine_loads_no_app_and_no_plotting():
    listing = "import sys; from mpbil import find_minima, multi_pbil; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", listing], cwd=ROOT, text=True).split()
    assert "numpy" in loaded
    assert {*PLOTTING, "pandas", "viz"} & set(loaded) == set()


OLD_PYTHON = """
import sys, streamlit.testing.v1 as testing
testing.AppTest.from_string("import streamlit; streamlit.error('')").run()
sys.version_info = (3, 13, 0)
for script in sys.argv[1:]:
    app = testing.AppTest.from_file(script, default_timeout=60).run()
    assert "Python 3.15" in app.error[0].value and not app.exception, script
assert not [name for name in sys.modules if name.startswith(("mpbil", "viz."))]
"""


def test_an_older_python_is_told_what_to_choose_whatever_page_it_opens():
    scripts = [ROOT / "app.py", *ROOT.glob("pages/*.py")]
    for script in (*scripts, ROOT / "viz/__init__.py"):
        ast.parse(script.read_text(encoding="utf-8"), feature_version=(3, 12))
    subprocess.run([sys.executable, "-c", OLD_PYTHON, *map(str, scripts)], cwd=ROOT, check=True)
