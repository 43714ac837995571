"""Fitting a body, and each microphone's delay and gain, once the channel order is known.

A few takes would fit almost anything, given freedom enough. So the fit starts with the yaw and the radius alone, and
takes on the centre, the scale or one microphone's delay only while that explains the takes far better.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import least_squares

from ..array.directions import to_direction
from ..array.geometry import MOST_DELAY, MOST_GAIN_DB, OFF_SURFACE, MicrophoneArray
from ..array.steering import steering_for
from ..array.values import Body
from ..constants import SPEED_OF_SOUND
from ..diagnostics.diagnosis import TOO_LONG
from ..diagnostics.fit import Wavefronts
from .leads import FREQUENCIES, USUAL_RADIUS, expected_leads
from .shading import in_bands
from .takes import USUAL_ELEVATION, KnownSound, height_priors

FEWEST_TAKES, WANTED_TAKES = 4, 5  # With fewer than the first, the centre, the delays and the gains are left alone.
AIM = np.radians(3)  # by which a talker misses a bearing
ERROR, ERROR_SHARE = 0.001, 0.015  # Each lead is off by about so many metres, and this share of the aperture.
SURFACE_SPREAD, RADIUS_SPREAD, SCALE_SPREAD = 0.12, 0.7, 0.3  # These are of logarithms.
DELAY_SPREAD, CENTRE_SPREAD = 0.04, 0.2  # These are in metres and in apertures.
WORTH = 9.0  # A freedom must save so many squared errors, which is three standard deviations.
MARGIN = 3.0  # Another model must beat the likelier one by so many.
LEAST_GAIN_DB, LEVEL_ERROR_DB = 1.5, 0.7
RADII = 0.02, 0.4
# These are the places of the unknowns in the fit's vector. Each microphone's delay follows them.
YAW, RADIUS, SCALE, CENTRE, DELAYS = 0, 1, 2, (3, 4, 5), 6


class Fitted(NamedTuple):
    """The array is to be scaled, and then turned by `yaw`."""

    cost: float
    yaw: float
    scale: float
    body: Body | None  # before the scale and the yaw
    lags: np.ndarray  # (microphones,): metres by which each comes late
    directions: np.ndarray  # (takes, 3): where the talker stood, before the yaw
    misfit: float  # the worst lead's error, as a share of the aperture


def _off_surface(positions: np.ndarray, body: Body) -> np.ndarray:
    """How unlikely a body is, in standard deviations: microphones lie near its surface, and it is a head's size."""
    reaches = np.linalg.norm(positions - body.centre, axis=1) + 1e-4
    return np.append(np.log(reaches / body.radius) / SURFACE_SPREAD, np.log(body.radius / USUAL_RADIUS) / RADIUS_SPREAD)


def _sphere_near(array: MicrophoneArray, anchor: np.ndarray) -> Body:
    def residuals(values: np.ndarray) -> np.ndarray:
        body = Body(np.exp(values[0]), values[1:])
        return np.append(_off_surface(array.positions, body)[:-1], (body.centre - anchor) / (array.aperture / 4))

    size, *centre = least_squares(residuals, [np.log(array.aperture / 2), *anchor], method="lm").x
    return Body(float(np.clip(np.exp(size), *RADII)), np.array(centre))


def first_bodies(array: MicrophoneArray) -> list[Body]:
    """Spheres through the microphones, the likeliest first: round the origin, round their middle, and below that."""
    anchors = [array.centre] + [array.centre - [0, 0, array.aperture / 3]] * (len(array) > 2)
    if len(array) > 2 and np.linalg.norm(array.centre) < array.aperture:
        anchors.insert(0, np.zeros(3))
    bodies: list[Body] = []
    for body in (_sphere_near(array, anchor) for anchor in anchors):
        if all(np.linalg.norm(body.centre - other.centre) > 0.1 * body.radius for other in bodies):
            bodies.append(body)
    return bodies


class _Problem:
    def __init__(self, array: MicrophoneArray, takes: Sequence[KnownSound], body: Body | None) -> None:
        self.array, self.body = array, body
        self.leads = np.array([take.leads for take in takes]) * array.speed_of_sound / SPEED_OF_SOUND
        self.azimuths = np.array([take.azimuth for take in takes])
        self.free = np.array([take.elevation is None for take in takes])
        self.elevations = np.array([take.elevation or 0.0 for take in takes])
        self.noise = ERROR + ERROR_SHARE * array.aperture

    def _judged(self, unknowns: np.ndarray, talker: np.ndarray) -> tuple[Fitted, np.ndarray]:
        """`talker` holds each take's error of aim, the usual elevation, and the elevations that were not given."""
        array, (aims, (usual,), heights) = self.array, np.split(talker, [len(self.leads), len(self.leads) + 1])
        elevations, shift, lags = self.elevations.copy(), unknowns[list(CENTRE)], unknowns[DELAYS:]
        elevations[self.free] = heights
        directions, scale = to_direction(self.azimuths + aims - unknowns[YAW], elevations), np.exp(unknowns[SCALE])
        body = self.body and Body(
            self.body.radius * np.exp(unknowns[RADIUS]), self.body.centre + shift * array.aperture
        )
        expected = scale * expected_leads(array.positions, array.responses or body, directions)
        if array.responses:  # They are in air already.
            expected *= array.speed_of_sound / SPEED_OF_SOUND
        misses = expected - (lags - lags.mean()) - self.leads
        priors = [*aims / AIM, *height_priors(usual, heights), *shift / CENTRE_SPREAD, *lags / DELAY_SPREAD]
        surface = _off_surface(array.positions, body) if body and not array.body else np.zeros(0)
        residuals = np.concatenate([misses.ravel() / self.noise, priors, surface, [unknowns[SCALE] / SCALE_SPREAD]])
        misfit = np.abs(misses).max() / (scale * array.aperture)
        return Fitted(residuals @ residuals, unknowns[YAW], scale, body, lags, directions, misfit), residuals

    def fit(self, freed: Sequence[int]) -> Fitted:
        def judged(values: np.ndarray) -> tuple[Fitted, np.ndarray]:
            unknowns = np.zeros(DELAYS + len(self.array))
            unknowns[list(freed)] = values[: len(freed)]
            return self._judged(unknowns, values[len(freed) :])

        first = np.append(np.zeros(len(freed) + len(self.leads)), np.full(1 + self.free.sum(), USUAL_ELEVATION))
        return judged(least_squares(lambda values: judged(values)[1], first, method="lm", xtol=1e-4, ftol=1e-4).x)[0]

    def simplest(self, freed: list[int], options: list[tuple[int, ...]]) -> tuple[float, Fitted]:
        """Forward selection among `options`, with its cost. Where even the freest fit is poor, it asks for more."""
        best, freest = self.fit(freed), self.fit(freed + [index for option in options for index in option])
        worth, paid = WORTH * max(1, freest.cost / (self.leads.size - len(self.leads))), 0.0
        while options and best.cost - freest.cost > worth:
            fits = {option: self.fit([*freed, *option]) for option in options}
            option = min(options, key=lambda each: fits[each].cost)
            if best.cost - fits[option].cost < worth:
                break
            best, freed, paid = fits[option], [*freed, *option], paid + WORTH
            options = [each for each in options if each != option]
        return best.cost + paid, best


def fit_shell(array: MicrophoneArray, takes: Sequence[KnownSound], has_late: bool) -> Fitted:
    """An array's own body or responses are kept. Its microphones are in the order of the takes' leads.

    It finds no body where the delays are those of free air, as they are on a board with directional microphones.
    """
    enough = len(takes) >= FEWEST_TAKES
    delays: list[tuple[int, ...]] = [(DELAYS + index,) for index in range(len(array)) if enough or has_late]
    if array.responses:
        return _Problem(array, takes, None).simplest([], delays)[1]
    freed, options = [YAW] if array.body else [YAW, RADIUS], list(delays)
    # The geometry watch would refuse delays this long, so the positions must grow.
    if Wavefronts(array.in_air).fit(np.array([take.leads for take in takes])).stretch.max() > TOO_LONG - 0.05:
        freed.append(SCALE)
    else:
        options.append((SCALE,))
    if enough and not array.body and len(array) > 2:
        options.append(CENTRE)
    bodies = [array.body] if array.body else first_bodies(array)
    fits = [_Problem(array, takes, body).simplest(freed, options) for body in bodies]
    cost, fitted = min(fits, key=lambda each: each[0] + MARGIN * (each is not fits[0]))
    if array.body:
        return fitted
    bare_cost, bare = _Problem(array, takes, None).simplest([YAW], delays)
    return bare if bare_cost + MARGIN < cost else fitted._replace(body=_allowed(array, fitted))


def _allowed(array: MicrophoneArray, fitted: Fitted) -> Body | None:
    """The nearest body that an array file may have, if any sphere passes near enough to all the microphones."""
    assert fitted.body
    reaches, slack = np.linalg.norm(array.positions - fitted.body.centre, axis=1), 0.95 * OFF_SURFACE
    least, most = (
        max(reaches.max() / (1 + slack), RADII[0] / fitted.scale),
        min(reaches.min() / (1 - slack), RADII[1] / fitted.scale),
    )
    return fitted.body._replace(radius=float(np.clip(fitted.body.radius, least, most))) if least < most else None


def gains_db(array: MicrophoneArray, takes: Sequence[KnownSound], directions: np.ndarray) -> np.ndarray:
    """Each microphone's gain against the usual one's, or 0 where that may be noise.

    level[take, band, m] = gain[m] + depth[band] shade[take, band, m], since echoes fill in a part of the body's shade.
    """
    heard = np.array([take.levels for take in takes if take.levels is not None])
    if len(heard) < max(FEWEST_TAKES, len(takes)):
        return np.zeros(len(array))
    vectors = steering_for(array.in_air).vectors(FREQUENCIES, directions @ array.projection)
    shade = in_bands(FREQUENCIES, 20 * np.log10(np.abs(vectors)), np.ones(len(FREQUENCIES))).transpose(2, 0, 1)
    shade -= shade.mean(axis=2, keepdims=True)
    moving = shade - shade.mean(axis=0)
    depth = (moving * heard).sum(axis=(0, 2)) / (np.square(moving).sum(axis=(0, 2)) + 1e-9)
    rests = (heard - depth.clip(0, 2)[:, None] * shade).mean(axis=1)
    gains = rests.mean(axis=0)
    gains -= gains.max() if len(array) == 2 else np.median(gains)
    error = max(LEVEL_ERROR_DB, np.sqrt(rests.var(axis=0, ddof=1).mean())) / np.sqrt(len(takes))
    return np.where(np.abs(gains) > max(LEAST_GAIN_DB, np.sqrt(2 * WORTH) * error), gains, 0.0)


def with_corrections(array: MicrophoneArray, delays: np.ndarray, gains: np.ndarray) -> MicrophoneArray:
    """The takes were heard through the array's own `delays` and `gains_db`, so these add to them."""
    changes: dict[str, Any] = {}
    for key, found, most in ("delays", delays, MOST_DELAY), ("gains_db", gains, MOST_GAIN_DB):
        if found.any():
            before = getattr(array, key)
            changes[key] = (found if before is None else found + before).clip(-most, most)
    return replace(array, **changes)
