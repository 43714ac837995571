"""Print docs/parameters.md, from the settings in config.py."""

from acoustic_localizer.config import NODE_SETTINGS, offered

INTRODUCTION = """# Parameters

`make docs` generates this page from `acoustic_localizer/config.py`.

Each parameter of `localizer_node` and `trainer_node` is also an argument of its launch file. One marked *live* can be
changed with `ros2 param set` while the node runs, and the others are read-only. A whole number serves for a decimal
one. A list can be given as text too, as in `"-30, 30.5"`, and `""` is the empty list.
"""


def shown(value):
    if isinstance(value, tuple):
        return f"[{', '.join(f'{item:g}' for item in value)}]"
    return str(value).lower() if isinstance(value, bool) else value or ('""' if value == "" else 0)


def row(spec):
    about = spec.metadata
    allowed = ", ".join(f"`{choice}`" for choice in about["choices"])
    if about["bounds"]:
        allowed = "{:.10g} to {:.10g} {}".format(*about["bounds"], about["unit"]).strip()
    return f"| `{spec.name}`{' *live*' * about['live']} | `{shown(spec.default)}` | {allowed} | {about['help']} |"


def reference():
    parts = [INTRODUCTION]
    for group in dict.fromkeys(group for groups in NODE_SETTINGS.values() for group in groups):
        nodes = ", ".join(f"`{node}`" for node, groups in NODE_SETTINGS.items() if group in groups)
        table = ["| name | default | values | meaning |", "| --- | --- | --- | --- |", *map(row, offered(group))]
        title = group.__doc__.split(". ")[0].rstrip(".")
        parts.append(f"## {title}\n\nOn {nodes}.\n\n" + "\n".join(table) + "\n")
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")
