"""YAML as people save it."""

import re
from collections.abc import Iterable
from os import PathLike
from typing import Any

import yaml

from .errors import InputError, unknown

MAX_BYTES = 1 << 18


class _Loader(yaml.SafeLoader):
    """Reads `1e-2` and `-.5` as numbers and `010` as ten, as YAML 1.2 does, and refuses a key that is given twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise InputError(f"line {key.start_mark.line + 1}: {key.value!r} is given twice")
            seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_integer(self, node: yaml.ScalarNode) -> int:
        return int(node.value) if node.value.lstrip("+-").isdecimal() else self.construct_yaml_int(node)


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"), list("-+.0123456789")
)
_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_integer)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def read_small(path: "str | PathLike[str]") -> bytes:
    """The whole of a file that a person typed."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(str(error.strerror).lower()) from None
    if len(content) > MAX_BYTES:
        raise InputError(f"larger than {MAX_BYTES // 1024} kB, so not an array or settings file")
    return content


def read_yaml(path: "str | PathLike[str]") -> Any:
    """The file's content. Errors leave it to the caller to name the file."""
    content = read_small(path)
    try:
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "; YAML takes spaces, not tabs" if "\\t" in str(error.problem) else ""
        advice += "; the file has no-break spaces" if b"\xc2\xa0" in content else ""
        raise InputError(f"line {line} is not valid YAML: {error.problem}{advice}") from None
    except yaml.YAMLError:
        raise InputError("not a text file in UTF-8") from None


def check_keys(content: Any, valid: Iterable[str], what: str) -> dict[str, Any]:
    """`content` without its empty entries, if it is a mapping with only `valid` keys."""
    names = list(valid)
    if not isinstance(content, dict):
        raise InputError(f"{what} must be `key: value` lines, such as `{names[0]}:`")
    for key in content:
        if key not in names:
            raise unknown("key", key, names)
    return {key: value for key, value in content.items() if value is not None}
