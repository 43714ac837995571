"""Finding the channel order, mirror, yaw, scale and body of an array from sounds at known bearings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, least_squares, linear_sum_assignment
from scipy.spatial.distance import pdist

from ..array.directions import to_direction, wrap
from ..array.geometry import MicrophoneArray
from ..array.values import Body
from ..constants import SPEED_OF_SOUND
from ..diagnostics.fit import SIMULTANEOUS, Wavefronts, is_telling
from ..errors import InputError
from .leads import errors, expected_leads
from .shell import Fitted, first_bodies, fit_shell, gains_db, with_corrections
from .takes import USUAL_ELEVATION, KnownSound, check_bearings, consensus, height_priors, show_a_shell

__all__ = ["KnownSound", "Solution", "consensus", "solve"]

MISFIT = 0.06  # One talker in a reverberant room fits far better than this share of the aperture.
MOST_ERROR = np.radians(12)  # that may be left; people do not stand exactly where they mean to
SAME_ANGLE = np.radians(8)  # within which two answers are one
LEAST_YAW, LEAST_SCALE = np.radians(2), 0.05  # smaller corrections are noise, and are not made
SHORTENING = 0.006  # metres by which echoes may seem to shrink an array
PRECISION = 0.07  # of a take's delays, with the talker's aim, as a share of the longest take's
SCALE_SPREAD = 1.0  # of its logarithm
DECISIVE = 3.0  # squared errors, in units of the precision, by which the answer must beat any other
CANDIDATES, LATE_CANDIDATES = 80, 12
LATE_COST = 6.0  # Late microphones must explain the takes better by so many squared errors.
SAME_PLACE = 1e-4  # metres


class Solution(NamedTuple):
    """Mirror the positions (y to -y), turn them by `yaw` about z, and scale them."""

    order: tuple[int, ...]  # for each microphone, the one whose channel really carries it
    mirrored: bool
    yaw: float
    scale: float
    late: tuple[int, ...] = ()  # for each of the takes' leads, the samples by which its channel comes late
    delays: tuple[float, ...] = ()  # the same on a body, in seconds, for each of the new array's microphones
    gains_db: tuple[float, ...] = ()
    rewired: bool = False  # The order is mended by moving the channels, and not the positions.

    def rewiring(self, takes: Sequence[KnownSound]) -> list[KnownSound]:
        """The takes in the order of the new array's microphones."""
        order = list(self.order) if self.rewired else slice(None)
        return [
            take._replace(leads=take.leads[order], levels=None if take.levels is None else take.levels[:, order])
            for take in takes
        ]

    def undelayed(self, takes: Sequence[KnownSound]) -> list[KnownSound]:
        lags = takes[0].sample * np.array(self.late or [0]) + SPEED_OF_SOUND * np.array(self.delays or [0])
        return [take._replace(leads=take.leads + lags - lags.mean()) for take in takes]

    @property
    def turn(self) -> np.ndarray:
        """The mirror and the yaw, for rows to be multiplied by."""
        cos, sin, side = np.cos(self.yaw), np.sin(self.yaw), 1 - 2 * self.mirrored
        return np.array([[cos, sin, 0], [-side * sin, side * cos, 0], [0, 0, 1]])


Answer = tuple[Solution, MicrophoneArray]


class _Problem:
    def __init__(self, array: MicrophoneArray, takes: Sequence[KnownSound], body: Body | None = None) -> None:
        self.array, self.body = array, body
        self.leads = np.array([take.leads for take in takes]) * array.speed_of_sound / SPEED_OF_SOUND
        self.azimuths = np.array([take.azimuth for take in takes])
        self.line = len(array.axes) == 1
        self.free = np.array([take.elevation is None for take in takes])
        self.elevations = np.array([take.elevation or 0.0 for take in takes])
        self.noise = PRECISION * np.linalg.norm(self.leads, axis=1).max() + 1e-9

    def expected(self, solution: Solution, elevations: np.ndarray) -> np.ndarray:
        """(takes, microphones) of leads, with `elevations` for the takes that give none."""
        every = self.elevations.copy()
        every[self.free] = elevations
        directions = to_direction(self.azimuths, every) @ solution.turn.T
        return solution.scale * expected_leads(self.array.positions, self.body, directions)

    def candidates(self) -> list[tuple[Solution, float]]:
        """The likeliest orders, each with a rough pose and elevation: at every pose, match channels to places."""
        proper = tuple(range(len(self.array)))
        best: dict[tuple[tuple[int, ...], bool], tuple[float, Solution, float]] = {}
        yaws, heights = np.radians(np.arange(-180, 180, 5)), np.radians([15, 45, -20] if self.free.any() else [0])
        for mirrored, yaw, height in product((False, True), yaws, heights):
            pose = Solution(proper, mirrored, yaw, 1.0)
            expected = self.expected(pose, height)
            scale = (np.linalg.norm(self.leads) + 1e-9) / (np.linalg.norm(expected) + 1e-9)
            costs = np.square(scale * expected[:, :, None] - self.leads[:, None]).sum(axis=0)
            for order in proper, tuple(linear_sum_assignment(costs)[1].tolist()):
                cost = costs[proper, order].sum()
                if cost < best.get((order, mirrored), (np.inf,))[0]:
                    best[order, mirrored] = cost, pose._replace(order=order, scale=scale), height
        ranked = sorted(best.values(), key=lambda entry: (entry[1].order != proper, entry[0]))
        return [(solution, height) for _, solution, height in ranked[:CANDIDATES]]

    def _solved(self, start: Solution, height: float, kept: Callable[[np.ndarray], np.ndarray]) -> OptimizeResult:
        def residuals(values: np.ndarray) -> np.ndarray:
            yaw, size, usual, elevations = *values[:3], values[3:]
            expected = self.expected(start._replace(yaw=yaw, scale=np.exp(size)), elevations)
            priors = [size / SCALE_SPREAD, *height_priors(usual, elevations)]
            return np.append(kept(expected - self.leads[:, start.order]) / self.noise, priors)

        first = [start.yaw, np.log(start.scale), *[height] * (1 + self.free.sum())]
        return least_squares(residuals, first, method="lm", xtol=1e-4, ftol=1e-4)

    def refine(self, start: Solution, height: float) -> tuple[float, Solution]:
        """The best yaw and scale for an order, and their cost."""
        result = self._solved(start, height, lambda misses: misses)
        return 2 * result.cost, start._replace(yaw=float(wrap(result.x[0])), scale=float(np.exp(result.x[1])))

    def lateness(self, start: Solution, height: float) -> np.ndarray:
        """The lead that each channel would lack in every take, if this order were right and any lack were allowed."""
        result = self._solved(start, height, lambda misses: misses - 0.97 * misses.mean(axis=0))
        misses = self.expected(start._replace(yaw=result.x[0], scale=np.exp(result.x[1])), result.x[3:])
        return (misses - self.leads[:, start.order]).mean(axis=0)[np.argsort(start.order)]

    def placed(self, solution: Solution) -> MicrophoneArray:
        """The corrected array, with its microphones in the order of the takes' leads."""
        positions = solution.scale * (self.array.positions @ solution.turn)[np.argsort(solution.order)]
        front = self.array.front @ solution.turn
        sides = to_direction(self.azimuths, self.elevations) @ front
        all_round = self.body and self.line and min(sides.max(), -sides.min()) > 0.3  # Ears then face forward.
        if abs(front[2]) < 0.5 and (front[0] if all_round else sides.sum()) < 0:
            front = -front  # the talkers show which side of a line or an upright board is its front
        body = self.array.body
        body = body and Body(solution.scale * body.radius, solution.scale * body.centre @ solution.turn)
        placed = replace(self.array, positions=positions, facing=None, body=body)
        # A stated `facing` tilts the target, so it is kept out of a level board's file unless the user put it there.
        stated = self.array.facing is not None or (front.any() and front[2] < 0.5)
        return replace(placed, facing=front) if stated and front.any() else placed

    def agree(self, first: Solution, second: Solution) -> bool:
        """Whether two answers give the same azimuths."""
        one, other = self.placed(first), self.placed(second)
        height = 0 if self.line else np.radians(20 if one.front[2] >= 0 else -20)
        probes = to_direction(np.radians(np.arange(0, 360, 10)), height)
        probes = (
            probes[probes @ one.front >= 0.9 * np.sin(np.radians(20)) + 0.3 * self.line] if one.front.any() else probes
        )
        leads = probes @ (one.positions - one.centre).T
        return bool(np.abs(wrap(Wavefronts(one).azimuth(leads) - Wavefronts(other).azimuth(leads))).mean() < SAME_ANGLE)

    def tidied(self, solution: Solution) -> Solution:
        """Without corrections that are noise, or that the takes cannot have measured."""
        confounded = self.free.all() and (self.line or abs(self.array.front[2]) > 0.99)
        scale = solution.scale
        if confounded:  # Higher talkers shorten a flat array's delays too, but nothing else lengthens them.
            scale = max(1.0, Wavefronts(self.array).fit(self.leads[:, solution.order]).stretch.mean())
        if 1 - LEAST_SCALE - SHORTENING / self.array.aperture < scale < 1 + LEAST_SCALE:
            scale = 1.0
        return solution._replace(yaw=solution.yaw * (abs(solution.yaw) > LEAST_YAW), scale=scale)


def _complexity(solution: Solution) -> tuple[int, bool, float]:
    return sum(place != index for index, place in enumerate(solution.order)), solution.mirrored, abs(solution.yaw)


def _with_lateness(
    array: MicrophoneArray, takes: Sequence[KnownSound], body: Body | None
) -> tuple[tuple[int, ...], list[tuple[float, Solution]]]:
    """The whole samples by which each channel is late, if that explains the takes far better, and then the answers."""
    problem = _Problem(array, takes, body)
    candidates = problem.candidates()
    tries = [(0.0, (), sorted(problem.refine(*candidate) for candidate in candidates))]
    if tries[0][2][0][0] > LATE_COST:
        sample = takes[0].sample * array.speed_of_sound / SPEED_OF_SOUND
        lacks = [problem.lateness(*candidate) / sample for candidate in candidates[:LATE_CANDIDATES]]
        guesses = {tuple(np.rint(lack - np.sort(lack)[(len(lack) - 1) // 2]).astype(int).tolist()) for lack in lacks}
        most = np.inf if len(takes) > 2 else 1  # Two takes would fit many a wrong shape, given delays enough.
        for late in (
            each for each in guesses if 0 < np.count_nonzero(each) <= len(array) / 2 and np.abs(each).sum() <= most
        ):
            mended = _Problem(array, Solution((), False, 0, 1, late).undelayed(takes), body)
            answers = sorted(mended.refine(*candidate) for candidate in mended.candidates())
            tries.append((LATE_COST + np.count_nonzero(late), late, answers))
    return min(tries, key=lambda each: each[0] + each[2][0][0])[1:]


def _check_takes(array: MicrophoneArray, takes: Sequence[KnownSound]) -> None:
    check_bearings([take.azimuth for take in takes])
    leads = _Problem(array, takes).leads
    if not is_telling(leads):
        raise InputError("the sound reached every microphone at once, so it shows no direction")
    if pdist(leads, "chebyshev").max() < SIMULTANEOUS:
        raise InputError("every take came from the same direction; move between them, and silence any fan")
    if pdist(leads.T, "chebyshev").min() < SAME_PLACE:
        raise InputError("two channels heard every take at one moment, as copies do; run `check`, or add a bearing")


def _check_answer(array: MicrophoneArray, takes: Sequence[KnownSound], misfit: float) -> None:
    if (worst := np.abs(errors(array, takes)).max()) > MOST_ERROR:
        off = f"the best is still {np.degrees(worst):.0f} degrees off. Check the bearings"
        raise InputError(
            f"no order explains the recordings: {off}, and that the responses are this head's and face the same way"
            if array.responses
            else f"no order, mirror or yaw explains the recordings: {off} and the positions, and give elevations if "
            "the scale may be wrong"
        )
    if misfit > 2 * MISFIT:
        raise InputError("in no order do the delays fit the array's positions; measure those again")


def _corrected(
    solution: Solution, array: MicrophoneArray, takes: Sequence[KnownSound], fitted: Fitted, directions: np.ndarray
) -> Answer:
    """With the fit's delays, and the gains, for an array on a body. The takes are in the order of its microphones."""
    delays, gains = fitted.lags / array.speed_of_sound, gains_db(array, takes, directions)
    solution = solution._replace(late=(), delays=tuple(delays.tolist()), gains_db=tuple(gains.tolist()))
    _check_answer(array, solution.undelayed(takes), fitted.misfit)
    return solution, with_corrections(array, delays, gains)


def _solve_bare(problem: _Problem, start: Solution, takes: Sequence[KnownSound]) -> Answer:
    solution = problem.tidied(start)
    placed = problem.placed(solution)
    _check_answer(placed, solution.undelayed(takes), Wavefronts(placed).fit(problem.leads).misfit.max())
    return solution, with_corrections(placed, np.array(start.late) * takes[0].sample / SPEED_OF_SOUND, np.zeros(0))


def _solve_shell(problem: _Problem, start: Solution, takes: Sequence[KnownSound]) -> Answer | None:
    """From the order, the mirror and a rough yaw. It is None if no sphere explains the delays."""
    array = problem.array
    fitted = fit_shell(problem.placed(start._replace(scale=1.0)), takes, any(start.late))
    if not fitted.body:
        return None
    yaw = float(wrap(start.yaw + fitted.yaw))
    solution = start._replace(yaw=yaw * (abs(yaw) > LEAST_YAW), scale=fitted.scale)
    turn = Solution((), False, solution.yaw - start.yaw, 1.0).turn
    body = Body(fitted.scale * fitted.body.radius, fitted.scale * fitted.body.centre @ turn)
    placed = replace(problem.placed(solution), body=body)
    if array.facing is None and len(array) > 2 and len((unfaced := replace(placed, facing=None)).axes) == 3:
        placed = unfaced  # The body tells the board's sides apart.
    return _corrected(solution, placed, takes, fitted, fitted.directions @ turn)


def _solve_measured(array: MicrophoneArray, takes: Sequence[KnownSound]) -> Answer:
    """Responses fix the axes and tie each receiver to its microphone, so it is the channels that move."""
    directions = np.array(
        [to_direction(take.azimuth, USUAL_ELEVATION if take.elevation is None else take.elevation) for take in takes]
    )
    expected, leads = expected_leads(array.positions, array.responses, directions), np.array([t.leads for t in takes])
    if len(takes) > 2:  # Late microphones do not change how the leads move from take to take.
        expected, leads = expected - expected.mean(axis=0), leads - leads.mean(axis=0)
    order = linear_sum_assignment(np.square(expected[:, :, None] - leads[:, None]).sum(axis=0))[1]
    if (order != np.arange(len(array))).any():
        channels = np.array(array.channels or range(len(array)))[order].tolist()
        kept = {key: values[order] for key in ("delays", "gains_db") if (values := getattr(array, key)) is not None}
        array = replace(array.on_channels(channels), **kept)
    solution = Solution(tuple(order.tolist()), False, 0.0, 1.0, rewired=True)
    takes = solution.rewiring(takes)
    fitted = fit_shell(array, takes, has_late=False)
    return _corrected(solution, array, takes, fitted, fitted.directions)


def _ordered(array: MicrophoneArray, takes: Sequence[KnownSound], body: Body | None) -> tuple[_Problem, list[Solution]]:
    """The problem with any late microphones mended, and the orders and poses that fit it best, the simplest first."""
    late, answers = _with_lateness(array, takes, body)
    problem = _Problem(array, Solution((), False, 0, 1, late).undelayed(takes), body)
    close = [solution._replace(late=late) for cost, solution in answers if cost < answers[0][0] + DECISIVE]
    misfits = [Wavefronts(array).fit(problem.leads[:, solution.order]).misfit.max() for solution in close]
    close = [solution for solution, misfit in zip(close, misfits) if misfit < min(misfits) + MISFIT / 2]  # a near swap
    return problem, sorted(close, key=_complexity)


def solve(array: MicrophoneArray, takes: Sequence[KnownSound]) -> Answer:
    """The simplest correction that explains the takes, and the array that it gives."""
    _check_takes(array, takes)
    if array.responses:
        return _solve_measured(array, takes)
    answer = None
    if array.body or show_a_shell(takes):
        problem, close = _ordered(array, takes, array.body or first_bodies(array)[0])
        answer = _solve_shell(problem, close[0], takes)
    if not answer:
        problem, close = _ordered(array, takes, None)
        answer = _solve_bare(problem, close[0], takes)
    if not all(problem.agree(close[0], rival) for rival in close):
        raise InputError("the recordings fit more than one answer; add a bearing between them, or give elevations")
    return answer
