"""Imports go one way, and only ros/ knows of ROS."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import acoustic_localizer

ROOT = Path(acoustic_localizer.__file__).parent
LAYERS = [
    {"errors", "report", "pose", "constants", "config", "yaml_file", "settings_file", "storage", "weights"},
    {"array", "dsp", "audio"},
    {"search", "tracking", "echo", "separation", "diagnostics", "simulation"},
    {"pipeline"},
    {"localizer", "classification", "calibration"},
    {"ros", "cli"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}
ROS = re.compile(r"rcl\w+|\w+_(msgs|srvs|interfaces)|tf2\w*|launch\w*|ament\w+|rosidl\w+")


def imports():
    """(part of the package, the absolute name of something that it imports)."""
    for path in ROOT.rglob("*.py"):
        parts = path.relative_to(ROOT.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((parts[1], alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = [*parts[: -node.level or 0], *filter(None, (node.module or "").split("."))]
                yield from ((parts[1], [*base, alias.name]) for alias in node.names)


def test_imports_only_go_down():
    inside = {(part, name[1]) for part, name in imports() if name[0] == ROOT.name and name[1] in LEVEL.keys() - {part}}
    inside = {(part, other) for part, other in inside if part != "__init__"}
    assert len(inside) > 20
    assert {(part, other) for part, other in inside if LEVEL[other] > LEVEL[part]} == set()
    order = TopologicalSorter({part: [other for each, other in inside if each == part] for part in LEVEL})
    assert set(order.static_order()) == {path.stem for path in ROOT.glob("[a-z]*")}  # It raises on a cycle.


def test_only_the_nodes_import_ros():
    assert {part for part, name in imports() if ROS.fullmatch(name[0])} == {"ros"}
