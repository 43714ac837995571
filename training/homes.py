"""Rooms as robots meet them: a hard ceiling or wall, and microphones in a head that is only roughly a sphere."""

import numpy as np

from acoustic_localizer.array import sphere
from acoustic_localizer.array.directions import to_direction

from .rooms import RATE, SPEED, Room, wiggle

EARLY = 2  # Sound that has met up to so many walls is bent round the head exactly. The rest only comes later round it.


def random_head(rng):
    """A radius, and microphones in that sphere: two ears, a ring at some height, or some here and there."""
    kind, radius = rng.choice(["ears", "ring", "scattered"], p=[0.3, 0.3, 0.4]), rng.uniform(0.05, 0.12)
    if kind == "ears":
        azimuths, elevations = np.radians([90, -90]), 0.0
    elif kind == "ring":
        count = rng.choice([3, 4, 4, 4, 6, 8])
        azimuths, elevations = (np.arange(count) + rng.random()) * 2 * np.pi / count, rng.choice([0, rng.uniform(0, 1)])
    else:
        count, around = rng.choice([4, 4, 4, 5, 5, 6, 8]), rng.choice([1, 1, 0.55])
        azimuths = ((np.arange(count) + rng.uniform(0.2, 0.8, count)) / count - 0.5) * 2 * np.pi * around
        elevations = rng.permutation(np.linspace(-0.35, 0.8, count)) + rng.normal(0, 0.1, count)
    return radius, (radius * to_direction(azimuths, elevations)).round(6)


class Home(Room):
    """With a `radius`, the microphones are in a head of about that size."""

    def __init__(self, rng, microphones, radius=None, **options):
        super().__init__(rng, microphones, **options)
        # A ceiling or a wall may be hard however dead the room is. These are the floor, the ceiling and the walls.
        self.hard = self.rough * rng.uniform(0.6, 0.98, 6) * (rng.random(6) < [0.15, 0.4, 0.15, 0.15, 0.15, 0.15])
        self.beam_depth = rng.choice([0.4, rng.uniform(0.2, 0.48)])
        self.radius = radius and radius * rng.uniform(0.9, 1.12)
        if self.radius:
            normals = microphones / radius + rng.normal(0, rng.uniform(0.005, 0.04), microphones.shape)
            self.normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)
            self.built, self.shadow = 1.3 * self.radius * self.normals, 0.0
            self.table = self.table[0] * 0.5, 0.25  # The robot's shoulders.
            self.shading, self.lumps = self.rough * rng.uniform(0, 0.6), self.rough * rng.uniform(0, 0.35)

    def _reflectance(self, orders, walls, usual):
        """Each image's loss at the walls. An order of -1 along an axis has met its lower wall once, and 1 the upper."""
        gains, first = super()._reflectance(orders, walls, usual), np.flatnonzero(walls == 1)
        for wall, hardness in enumerate(self.hard):
            alone = first[orders[first, 2 - wall // 2] == 2 * (wall % 2) - 1]
            gains[alone] = np.maximum(gains[alone], hardness)
        return gains

    def _arrivals(self, places, gains, walls=None):
        if not self.radius:
            return super()._arrivals(places, gains)
        early = np.ones(len(places), bool) if walls is None else walls <= EARLY
        distances, coarse = np.linalg.norm(places[early], axis=1), np.linspace(0, RATE / 2, 129)
        ka = 2 * np.pi * coarse / SPEED * self.radius
        bent = sphere.pressure(ka, self.normals @ (places[early] / distances[:, None]).T)
        # A real head shades more deeply than a sphere, and its ears and features colour each direction.
        seeds = np.random.default_rng(int(1e6 * distances.min()))
        lumps = (wiggle(seeds, coarse, (2, *bent.shape[1:])) * np.minimum(ka / 5, 1)).transpose(0, 3, 1, 2)
        bent = bent * np.minimum(abs(bent), 1) ** self.shading * np.exp(self.lumps * (lumps[0] + 0.8j * lumps[1]))
        place = self.frequencies / coarse[1]
        below = np.minimum(place.astype(int), len(coarse) - 2)
        share, bent = (place - below).astype(np.float32)[:, None], bent.astype(np.complex64)
        turns = (-2 * np.pi * self.frequencies[:, None] * (distances / SPEED + 0.002)).astype(np.float32)
        waves = ((np.cos(turns) + 1j * np.sin(turns)) * (gains[early] / distances).astype(np.float32))[:, :, None]
        heard = ((1 - share) * (bent[below] @ waves)[:, :, 0] + share * (bent[below + 1] @ waves)[:, :, 0]).T
        late = 0 if early.all() else super()._arrivals(places[~early], gains[~early])
        return heard + late * np.interp(self.frequencies, coarse, 1 + 0.35 * np.minimum(ka / 4, 1))
