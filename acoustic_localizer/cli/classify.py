"""Name the trained places heard in a recording, or live."""

import argparse
import csv
import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..config import ClassifierConfig
from ..errors import InputError
from .options import add_array, add_input, add_output, add_settings, settings_from

if TYPE_CHECKING:
    from ..array.geometry import MicrophoneArray
    from ..classification import Decision, Model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("--model", required=True, metavar="FILE", help="made by `train`; it knows its array")
    add_array(parser)
    add_output(parser, "each change", "decision")
    add_settings(parser, ClassifierConfig)


def array_for(args: argparse.Namespace, model: "Model | None") -> "MicrophoneArray | None":
    """The array that the options give, which must be the model's; without options, the model's own."""
    from .inputs import array_from

    array = array_from(args)
    if not model:
        return array
    if args.channels and not array:
        raise InputError("--channels needs --array; leave both out to use the model's")
    model.check(array or model.array)
    return array or model.array


def _jsonl(decisions: Iterable["Decision"]) -> None:
    for time, label, confidence, heard in decisions:
        print(json.dumps({"time": round(time, 3), "label": label, "confidence": round(confidence, 3), "heard": heard}))


def _csv(decisions: Iterable["Decision"]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    print("time,label,confidence,heard")
    for time, label, confidence, heard in decisions:
        formula = label is not None and label.lstrip().startswith(("=", "+", "-", "@"))  # to a spreadsheet
        writer.writerow([round(time, 3), "'" * formula + (label or ""), round(confidence, 3), int(heard)])


def _name(decision: "Decision") -> str:
    return repr(decision.label) if decision.label else "unknown" if decision.heard else "silence"


def _summary(decisions: Iterable["Decision"], live: bool) -> None:
    totals: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])  # seconds, and seconds times confidence
    time, last = 0.0, "silence"
    for decision in decisions:
        name, span = _name(decision), min(decision.time - time, 0.128)
        totals[name][0] += span
        totals[name][1] += span * decision.confidence
        if live and name != last:
            print(f"{decision.time:8.1f} s  {name}")
        time, last = decision.time, name
    totals.pop("silence", None)
    for name, (span, sure) in sorted(totals.items(), key=lambda item: -item[1][0]):
        print(f"{name}: {span:.1f} s" + (f", confidence {sure / span:.2f}" if sure else ", from no trained place"))
    if not totals:
        print("no sound")


def run(args: argparse.Namespace) -> None:
    from ..classification import Classifier, Model
    from .inputs import open_input

    config, model = settings_from(args, ClassifierConfig), Model.load(args.model)
    if not model.places:
        raise InputError(f"{args.model} has no places; train one first")
    for_person = args.format == "summary"
    progress = for_person or not sys.stdout.isatty()
    with open_input(args, array_for(args, model), progress=progress, locate=False) as audio:
        audio.limit, classifier = args.seconds or audio.limit, Classifier(model, config=config, array=audio.array)
        decisions = (decision for result in audio.results() for decision in classifier.decide(result))
        if for_person:
            _summary(decisions, audio.live)
        else:
            (_csv if args.format == "csv" else _jsonl)(decisions)
