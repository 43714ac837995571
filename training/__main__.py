"""Retrain the shipped networks on seeded, simulated scenes.

    python -m training search       # the search's network and then the tracker's, which depends on it
    python -m training voice
    python -m training positions

It needs the `training` extra and the sound of `python -m benchmarks.data` and `python -m benchmarks.corpus`.
"""

import argparse
from functools import partial
from multiprocessing import Pool

import numpy as np
import torch

from acoustic_localizer.weights import shipped
from benchmarks import corpus, data

from . import positions, record, search, tracker, voice
from .scenes import example


def ship(network, weights, **settings):
    """Save a network at half precision, and return it as it will be loaded."""
    files = [*data.voices("training"), *data.steady_noises()]
    files += [file for kind in corpus.SECONDS for file in corpus.recordings(kind, "training")]
    record.save(network, {name: values.astype(np.float16) for name, values in weights.items()}, files, **settings)
    return {name: values.astype(np.float16).astype(np.float32) for name, values in weights.items()}


def examples(pool, kind, seed, first, count, **options):
    torch.manual_seed(seed)
    return pool.map(partial(example, kind, options), 100_000 * seed + np.arange(first, first + count), chunksize=8)


def train_search(pool, seed, scenes=4400):
    usual = examples(pool, search.Example, seed, 0, scenes)
    sharp = examples(pool, search.Example, seed, 2 * scenes, scenes // 5, **search.SHARP)
    weights = search.train(usual + sharp, 6, 2e-3, search.train(usual, 20))
    weights = ship("search", weights, seed=seed, scenes=scenes)
    del usual, sharp
    kind = partial(tracker.Example, weights=weights)
    judged = examples(pool, kind, seed, 0, scenes) + examples(
        pool, kind, seed, 2 * scenes, scenes // 10, **search.SHARP
    )
    ship("tracker", tracker.train(judged), seed=seed, scenes=scenes)


def train_voice(pool, seed, scenes=4400):
    kind = partial(voice.Example, weights=shipped("search"))
    heard = examples(pool, kind, seed, 0, scenes) + examples(pool, kind, seed, scenes, scenes, kinds=voice.KINDS)
    ship("voice", voice.train(heard), seed=seed, scenes=scenes)


def train_positions(pool, seed, scenes=500):
    weights = positions.train(pool.imap(positions.simulate, range(seed * scenes, (seed + 1) * scenes)))
    record.save("positions", weights, data.voices("positions training"), seed=seed, scenes=scenes)


def main():
    trainers = {"search": train_search, "voice": train_voice, "positions": train_positions}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("network", choices=trainers)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scenes", type=int, default=argparse.SUPPRESS)
    options = vars(parser.parse_args())
    torch.set_num_threads(1)
    with Pool() as pool:
        trainers[options.pop("network")](pool, **options)


if __name__ == "__main__":
    main()
