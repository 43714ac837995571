import numpy as np
import pytest
from sounds import (
    LINE,
    RING8,
    SQUARE,
    TETRAHEDRON,
    USB,
    add,
    angle,
    between,
    free_field,
    heard,
    locate,
    off,
    share,
    talker,
)

METHODS = ["paper", "bayes", "beamform"]


def hiss(microphones, *azimuths, rate=16_000, seconds=0.4, elevation=20):
    rng = np.random.default_rng(0)
    audio = 0.1 * rng.standard_normal((round(seconds * rate), len(microphones)))
    for azimuth in azimuths:
        add(audio, microphones, rng.standard_normal(len(audio)), azimuth, 0, elevation, rate)
    return 0.1 * audio


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("azimuth", [-179, -77, 1, 133])
def test_each_likelihood_finds_a_source_between_grid_points(method, azimuth):
    reports = locate(SQUARE, hiss(SQUARE, azimuth, rate=44_100, seconds=0.2), 44_100, method=method)
    assert [len(report.sources) for report in reports] == [1] * len(reports) != []
    assert max(off(source, azimuth) for source in heard(reports)) < 1


@pytest.mark.parametrize("rate", [8_000, 44_100, 96_000])
def test_frames_of_55_ms_overlap_by_half(rate):
    reports = locate(SQUARE, hiss(SQUARE, 40, rate=rate), rate, method="paper")
    assert np.diff([report.time for report in reports]) == pytest.approx(0.0275, abs=2e-4)
    assert share(reports, 40, 2) == 1


def test_only_3_to_4_khz_counts():
    audio, loud = hiss(SQUARE, 40), np.fft.rfft(30 * hiss(SQUARE, -100), axis=0)
    frequencies = np.fft.rfftfreq(len(audio), 1 / 16_000)
    loud[(frequencies > 2800) & (frequencies < 4200)] = 0
    assert (
        max(off(source, 40) for source in heard(locate(SQUARE, audio + np.fft.irfft(loud, axis=0), method="paper"))) < 2
    )


@pytest.mark.parametrize("microphones", [SQUARE, RING8], ids=["square", "ring"])
def test_two_sources_are_two_maxima(microphones):
    reports = locate(
        microphones, free_field(microphones, talker(0, start=0), talker(100, start=0), snr_db=40), method="paper"
    )
    assert min(share(reports, 0), share(reports, 100)) > 0.4
    assert any(share([report], 0) and share([report], 100) for report in reports)
    assert np.mean([min(off(source, 0), off(source, 100)) < 10 for source in heard(reports)]) > 0.8


@pytest.mark.parametrize("level", [0, 1e-6, 1e-2, 1e3])
@pytest.mark.parametrize("microphones", [USB, SQUARE, RING8], ids=["usb", "square", "ring"])
def test_silence_gives_none_at_any_level(microphones, level):
    reports = locate(microphones, level * hiss(microphones, seconds=3), method="paper")
    assert len(reports) > 100
    assert heard(reports) == []


def test_the_search_follows_the_geometry():
    below = heard(locate(TETRAHEDRON, hiss(TETRAHEDRON, 70, elevation=-35), method="paper"))
    assert max(angle(source, talker(70, -35).position) for source in below) < 3
    ahead = heard(between(locate(LINE, hiss(LINE, -35, elevation=0), method="paper"), 0))
    assert max(off(source, -35) + abs(source.elevation) for source in ahead) < 2
