"""Reports as lines for programs."""

import json
from math import degrees

from ..report import Report, Source

CSV_HEADER = "time,id,azimuth_deg,elevation_deg,confidence,deviation_deg,activity,x,y,z,voice,target"


def _angle(radians: float) -> float:
    return round(degrees(radians), 2) + 0.0  # never -0.0


def _json(source: Source) -> dict[str, object]:
    angles = {"azimuth_deg": _angle(source.azimuth), "elevation_deg": _angle(source.elevation)}
    position = {"position": [round(x, 3) for x in source.position]} if source.position else {}
    chances = {"confidence": round(source.confidence, 3), "voice": round(source.voice, 3)}
    return {"id": source.id, **angles, **chances, **position}


def jsonl(report: Report) -> str:
    sources, target = list(map(_json, report.sources)), report.target and _json(report.target)
    return json.dumps({"time": round(report.time, 3), "sources": sources, "target": target}) + "\n"


def _csv(source: Source, target: Source | None) -> str:
    position = ",".join(f"{x:.3f}" for x in source.position) if source.position else ",,"
    return (
        f"{source.id},{_angle(source.azimuth)},{_angle(source.elevation)},{source.confidence:.3f},"
        f"{_angle(source.deviation)},{source.activity:.2f},{position},{source.voice:.3f},"
        f"{int(target is not None and target.id == source.id)}"
    )


def csv(report: Report) -> str:
    """A row for each source, or the time alone if there is none."""
    rows = [_csv(source, report.target) for source in report.sources] or ["," * (CSV_HEADER.count(",") - 1)]
    return "".join(f"{report.time:.3f},{row}\n" for row in rows)
