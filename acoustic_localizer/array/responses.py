"""An array's measured responses to distant sources, at any frequency and between the measured directions."""

from copy import copy
from os import PathLike
from pathlib import Path

import numpy as np
from scipy import fft

from ..constants import SPEED_OF_SOUND
from ..errors import InputError
from .mesh import Mesh, even_directions
from .sofa import Measurements, read_sofa

FREQUENCIES = np.arange(129) * 62.5  # Responses are kept at these.
ONSET = 0.25  # A response begins where it reaches this share of its peak.
BEFORE, AFTER = 0.0015, 0.004  # So many seconds round that are the head's. What comes later is the room's.
USABLE = 0.45  # Above this share of a file's sample rate, only the delays are carried on.
FEWEST = 5  # directions
COVERED = 0.25  # A direction within this chord of a measured one counts as measured.
PRIOR = 1e-3  # This weight on the stated positions settles them along any axis that the directions leave open.
LONGEST = 2.0  # metres between a direction's first arrival and its last
PROBES = even_directions(600)


def _split(measured: Measurements) -> tuple[np.ndarray, np.ndarray]:
    """H(f) = A(f) exp(-2 pi j f t), with t the centre of the fourth power of the envelope.

    Returns t, (measurements, receivers), and A at `FREQUENCIES`. Unlike a peak, a centre never jumps between two paths.
    """
    from scipy.signal.windows import tukey  # Importing it takes half a second, which few arrays need to spend.

    rate, delays, spectra = measured.sample_rate, [], []
    taps = np.arange(-round(BEFORE * rate), round(AFTER * rate))
    frequencies, times = np.minimum(FREQUENCIES, USABLE * rate), fft.fftfreq(512, FREQUENCIES[1])
    transform = tukey(len(taps), 0.3)[:, None] * np.exp(-2j * np.pi * taps[:, None] / rate * frequencies)
    taper = np.sin(np.pi * frequencies / frequencies[-1])
    for impulses in measured.impulses:
        onsets = (np.abs(impulses) >= ONSET * np.abs(impulses).max(axis=1, keepdims=True)).argmax(axis=1)
        padded = np.pad(impulses, [(0, 0), (0, len(taps))])  # Negative indices reach these zeros too.
        spectrum = np.take_along_axis(padded, onsets[:, None] + taps, axis=1) @ transform
        envelope = np.abs(fft.ifft(spectrum * taper / np.abs(spectrum).max(), len(times))) ** 4
        centres = envelope @ times / envelope.sum(axis=1)
        delays.append(onsets / rate + centres)
        spectra.append((spectrum * np.exp(2j * np.pi * centres[:, None] * frequencies)).astype(np.complex64))
    return np.array(delays) + measured.delays, np.array(spectra)


def _distinct(sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The unit vector toward each direction, and its farthest measurement."""
    distances = np.linalg.norm(sources, axis=1)
    directions, order = sources / distances[:, None], np.argsort(-distances, kind="stable")
    chosen = order[np.unique(directions[order].round(3) + 0.0, axis=0, return_index=True)[1]]
    if len(chosen) < FEWEST:
        raise InputError(f"it takes {FEWEST} directions or more, not {len(chosen)}")
    return directions[chosen], chosen


class Responses:
    """a[f, m](s) = A[f, m](u) exp(j k[f] (r[m] . s + e[m](u))), for the slowness s and its direction u.

    The offsets r are those that would best give the measured delays in free air, and e is the lead that they leave
    over. Only e and A are interpolated, since they change slowly with the direction and the phases of a do not.
    """

    def __init__(self, path: Path, measured: Measurements, positions: np.ndarray) -> None:
        (directions, chosen), (delays, spectra) = _distinct(measured.sources), _split(measured)
        self.path, self._mesh = path, Mesh(directions)
        _, extents, axes = np.linalg.svd(directions, full_matrices=False)
        self.plane = axes[:2] if extents[2] < COVERED / 2 * extents[0] else None  # as of a horizon
        leads = SPEED_OF_SOUND * (delays.mean(axis=1, keepdims=True) - delays)[chosen]
        if np.ptp(leads, axis=1).max() > LONGEST:
            raise InputError(f"its delays span {np.ptp(leads, axis=1).max():.3g} m, which is no head's")
        # Ridge regression of lead = r . u, toward the stated positions.
        stated, prior = positions - positions.mean(axis=0), PRIOR * len(directions) * np.eye(3)
        change = np.linalg.solve(directions.T @ directions + prior, directions.T @ (leads - directions @ stated.T))
        self.offsets = stated + change.T
        self._rests = leads - directions @ self.offsets.T
        # What all the microphones share, such as the loudspeaker's colour, says nothing of the direction.
        powers = np.square(np.abs(spectra[chosen])).mean(axis=(0, 1))
        self._spectra = spectra[chosen] / np.sqrt(powers + 1e-12 * powers.max())

    @classmethod
    def of(cls, value: object, positions: np.ndarray) -> "Responses":
        """From the path of a SOFA file, whose receivers are the microphones at `positions`."""
        if isinstance(value, cls) and len(value.offsets) == len(positions):
            return value
        value = value.path if isinstance(value, cls) else value
        if not isinstance(value, (str, PathLike)):
            raise InputError("`responses` must be the path of a SOFA file, as in `responses: head.sofa`")
        path = Path(value).expanduser().absolute()
        try:
            return cls(path, read_sofa(path, len(positions)), positions)
        except InputError as error:
            raise InputError(f"the responses {path}: {error}") from None

    def subset(self, microphones: list[int]) -> "Responses":
        part = copy(self)
        part.offsets = self.offsets[microphones]
        part._rests, part._spectra = self._rests[:, microphones], self._spectra[:, microphones]
        return part

    def leads(self, directions: np.ndarray) -> np.ndarray:
        """(directions, microphones): the metres by which each hears a source early."""
        return directions @ self.offsets.T + self._mesh.weights(directions) @ self._rests

    def vectors(self, frequencies: np.ndarray, slowness: np.ndarray) -> np.ndarray:
        """(frequencies, microphones, points). Magnitudes are blended by themselves, so that no phases cancel them."""
        from scipy.interpolate import interp1d

        weights = self._mesh.weights(slowness / np.linalg.norm(slowness, axis=1, keepdims=True))
        used = np.unique(weights.indices)
        weights, leads = weights[:, used], slowness @ self.offsets.T + weights @ self._rests
        spectra = interp1d(FREQUENCIES, self._spectra[used])(np.minimum(frequencies, FREQUENCIES[-1]))
        rows, shape = spectra.reshape(len(used), -1), (len(slowness), *spectra.shape[1:])
        phases = np.angle(weights @ rows).reshape(shape) + 2 * np.pi * frequencies / SPEED_OF_SOUND * leads[:, :, None]
        magnitudes = (weights @ np.abs(rows)).reshape(shape) + 1e-6
        return np.ascontiguousarray((magnitudes * np.exp(1j * phases)).T, np.complex64)

    def diffuse_coherence(self, frequencies: np.ndarray) -> np.ndarray:
        """G = the mean of a a^H over the whole sphere, scaled to a unit diagonal."""
        vectors = self.vectors(frequencies, PROBES)
        vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
        return vectors @ vectors.conj().swapaxes(1, 2)

    def asymmetry(self, normal: np.ndarray) -> float:
        """The share by which the leads change when a source is mirrored along `normal`; 0 if that was not measured."""
        mirrored = PROBES - 2 * np.outer(PROBES @ normal, normal)
        both = (np.maximum(self._mesh.distances(PROBES), self._mesh.distances(mirrored)) < COVERED) & (
            np.abs(PROBES @ normal) > COVERED
        )
        if both.sum() < FEWEST:
            return 0.0
        here, there = self.leads(PROBES[both]), self.leads(mirrored[both])
        return float(np.linalg.norm(here - there) / (np.linalg.norm(here) + 1e-9))
