"""The shipped networks still fit the code round them."""

import ast
from pathlib import Path

import pytest

import acoustic_localizer
from acoustic_localizer.search import network
from acoustic_localizer.tracking import judge, voice
from acoustic_localizer.weights import shipped
from training.record import MODULES, baked, marked, stored

ROOT = Path(acoustic_localizer.__file__).parent
METHOD = sorted(
    path for part in ("dsp", "echo", "search", "separation", "tracking") for path in (ROOT / part).glob("[a-z]*.py")
)


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


@pytest.mark.parametrize("name", MODULES)
def test_no_baked_constant_has_changed_since_training(name):
    record = stored(name)
    assert record["data"] and "seed" in record
    assert record["constants"] == baked(name), "retrain, as docs/method.md says"


def test_every_baked_constant_is_recorded_with_some_network():
    modules = [name_of(path) for path in ROOT.rglob("[a-z]*.py") if ": Baked[" in path.read_text()]
    assert set(modules) == {module for listed in MODULES.values() for module in listed}


@pytest.mark.parametrize("path", METHOD, ids=name_of)
def test_every_number_of_the_method_is_marked_as_physics_tuned_or_baked(path):
    assignments = [node for node in ast.parse(path.read_text()).body if isinstance(node, ast.Assign)]
    assert [ast.unparse(node) for node in assignments if isinstance(node.value, ast.Constant)] == []
    assert {mark for mark, _ in marked(name_of(path)).values()} <= {"physics", "tuned", "baked"}


@pytest.mark.parametrize(("name", "module"), [("search", network), ("tracker", judge), ("voice", voice)])
def test_the_arrays_have_the_shapes_that_training_makes(name, module):
    assert {key: values.shape for key, values in shipped(name).items()} == module.SHAPES
