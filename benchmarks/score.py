"""Score a localizer on rendered scenes.

    python -m benchmarks.score SCENES... [--tool COMMAND] [--suite NAME] [--json FILE]

The tool is run as `COMMAND AUDIO --array ARRAY.yaml` and prints JSON Lines. docs/benchmarks.md has the rules.
"""

import json
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import scene_files
from benchmarks.scoring import Tally, judge


def run_tool(tool: str, audio: Path, *options: str) -> list[dict]:
    command = [*shlex.split(tool), str(audio), "--array", str(audio.with_suffix(".yaml")), *options]
    try:
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        return [json.loads(line) for line in output.splitlines()]
    except (OSError, subprocess.CalledProcessError, json.JSONDecodeError) as error:
        raise SystemExit(f"no reports from {shlex.join(command)}: {error}") from error


def score(tool: str, files: list[Path], jobs: int) -> dict[str, float | None]:
    with ThreadPoolExecutor(jobs) as pool:
        tallies = map(judge, pool.map(partial(run_tool, tool), files), map(scene_files.labels_of, files))
        return sum(tallies, Tally()).summary()


def show(results: dict[str, dict], json_file: Path | None) -> None:
    """Print a table with a line for each key, and keep it as JSON if asked to."""
    print(" " * 10 + "".join(f"{column:>11}" for column in next(iter(results.values()))))
    for name, row in results.items():
        print(f"{name:10}" + "".join(f"{'-':>11}" if value is None else f"{value:11.3f}" for value in row.values()))
    if json_file:
        json_file.write_text(json.dumps(results, indent=1))


def main(arguments: list[str] | None = None) -> None:
    parser = scene_files.scorer(__doc__, "acoustic-localizer locate --format jsonl")
    parser.add_argument("--jobs", type=int, default=2, help="how many of the tool run at once")
    args = parser.parse_args(arguments)
    suites = scene_files.find(args.scenes, args.suite)
    show({suite: score(args.tool, files, args.jobs) for suite, files in suites.items()}, args.json)


if __name__ == "__main__":
    main()
