"""Training of the search's network, end to end through the steered response."""

import math

import numpy as np
import torch
from torch.nn import functional

from acoustic_localizer.array.space import RADIAL_SLACK, Space
from acoustic_localizer.search.grids import REACH
from acoustic_localizer.search.network import SHAPES, PeakNetwork, Quality
from acoustic_localizer.search.subbands import LEAST_LOG_ODDS, SAME_PEAK

MIX = {"map": 0.7, "first": 1.0, "second": 0.7, "voice": 0.5, "average": 1.0, "worth": 0.005}
SCENES_PER_STEP = 3
SMALL = "embedding_to_weights", "pooled_to_judge", "judge_to_outputs"  # These start nearer to zero.
SHARP = {
    "kinds": {"events": 2, "alarm": 1},
    "dry": 0.5,
}  # Claps and tones are rare, so a second round has more of them.
WINDOWS = 50  # about what a scene holds


class Example:
    """The network's inputs for each window of a scene, and where the sources were."""

    def __init__(self, scene):
        search, results = scene.heard({name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()})
        times, inputs = [], []
        for result in results:
            if observed := search.observe(result.frames, result.powers):
                times += [result.frames.times[tick] for tick in observed[0].ticks]
                inputs.append((observed[0].features, *observed[1]))
        self.inputs = [np.concatenate(part).astype(np.float16) for part in zip(*inputs)]
        self.array_features, self.grid, self.space = search.array_features, search.grid, Space(scene.array)
        # The last "source" stands for none.
        times = np.array(times)
        self.points = np.stack(
            [s.directions(times - 0.03) @ self.space.projection for s in scene.sources]
            + [0 * times[:, None] + [0, 0, 0]],
            1,
        )
        sounding = [s.sounded(times, 0.18) for s in scene.sources]
        self.sounding = np.stack([*sounding, ~np.any([times < 0, *sounding], axis=0)], 1)
        self.voice = [source.voice for source in scene.sources] + [False]
        self.still = [len(source.path) == 1 for source in scene.sources] + [False]


def tensor(values):
    return torch.as_tensor(np.asarray(values)).float()


def separation(space, first, second):
    square = (first - second).square().sum(-1)
    return square - RADIAL_SLACK * space.is_disc * ((first + 1e-9).norm(dim=-1) - second.norm(dim=-1)).square()


def refined(grid, maps, tops):
    """`Grid.refine` for tensors, so that gradients pass."""
    before, middle, after = maps.gather(3, torch.as_tensor(grid.runs)[tops].flatten(3)).unflatten(3, (-1, 3)).unbind(-1)
    slope, bend = after - before, 2 * (2 * middle - before - after)
    shift = torch.where(REACH * bend > slope.abs(), slope / bend.clamp(min=1e-6), slope.sign())
    return tensor(grid.anchors)[tops] + (shift[..., None] * tensor(grid.steps)[tops]).sum(-2)


def losses(weights, example):
    space, grid, truth, sounding = (
        example.space,
        example.grid,
        tensor(example.points),
        torch.as_tensor(example.sounding),
    )
    peaks = PeakNetwork(weights, tensor(example.array_features), torch)(*map(tensor, example.inputs))

    # Each window's map is a likelihood of some sounding source, and flat if there is none.
    wanted = (-2 * (torch.cdist(truth, tensor(grid.points)[None]) / grid.spacing).square()).softmax(-1)
    wanted[:, -1] = 1 / len(grid)
    gains = (wanted @ peaks.maps[0][:, 0].log_softmax(-1)[..., None])[..., 0] + math.log(len(grid))
    gain = functional.softplus(torch.where(sounding, gains, -1e4).logsumexp(1) + 4) - 4

    # Each peak is a source's, with the variance that the network gives, or else could have been anywhere.
    log_odds, variance, voice, worth, stretch = Quality.from_outputs(peaks.outputs.unbind(2), torch)
    points = refined(grid, torch.stack(peaks.maps, 1), torch.stack(peaks.tops, 1))
    quick, slow = (points if space.is_sphere else points * stretch[..., None, None]).unbind(2)
    misses = torch.where(sounding[:, None], separation(space, quick[:, :, None], truth[:, None]), 1e3)
    misses[..., -1] = 1e3
    miss, source = misses.min(-1)
    density = math.log(space.density) - miss / (2 * variance) - space.dimensions / 2 * variance.log()
    judged = torch.logaddexp(functional.logsigmoid(log_odds) + density, functional.logsigmoid(-log_odds))

    trust, is_voice = (log_odds.sigmoid() * (log_odds > LEAST_LOG_ODDS)).detach(), tensor(example.voice)[source]
    speech = functional.binary_cross_entropy_with_logits(voice, is_voice, reduction="none")

    # The running average of a still source's points comes close to it.
    slow = torch.where((quick - slow).norm(dim=-1, keepdim=True) < SAME_PEAK, slow, quick)
    mine = functional.one_hot(source, truth.shape[1]) * (trust * (miss < 0.4**2))[..., None] * tensor(example.still)
    share = (mine * worth[..., None])[..., None]
    average = (share * slow[:, :, None]).sum(1).cumsum(0) / (share.sum(1).cumsum(0) + 1e-9)
    radial = space.is_disc * ((average + 1e-9).norm(dim=-1) - truth.norm(dim=-1)).square()
    across = (average - truth).square().sum(-1) - radial
    errors, seen = (across / 0.015**2).log1p() + 0.4 * (radial / 0.015**2).log1p(), mine.sum(1)
    return {
        "map": -gain.sum() / WINDOWS,
        "first": -judged[:, 0].sum() / WINDOWS,
        "second": -judged[:, 1].sum() / WINDOWS,
        "voice": (speech * (miss < 0.2**2) * (4 - 3 * is_voice) * trust).sum() / WINDOWS,
        "average": ((errors * seen).sum(0) / (seen.sum(0) + 1)).sum(),
        "worth": worth.log().square().mean(),
    }


def train(examples, epochs, rate=5e-3, start=None):
    """It goes on from the weights `start`, if there are any."""
    examples = [example for example in examples if example.inputs]
    weights = {
        name: (torch.randn(shape) * (0.1 if name in SMALL else 0.3) / max(shape[0], 6) ** 0.5)
        for name, shape in SHAPES.items()
    }
    weights = {name: tensor(values) for name, values in start.items()} if start else weights
    optimizer = torch.optim.AdamW([values.requires_grad_() for values in weights.values()], weight_decay=0.01)
    steps = len(examples) // SCENES_PER_STEP
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=epochs * steps, pct_start=0.1)
    for epoch in range(epochs):
        totals = dict.fromkeys(MIX, 0.0)
        for batch in torch.randperm(len(examples))[: steps * SCENES_PER_STEP].reshape(steps, -1):
            optimizer.zero_grad()
            for index in batch:
                parts = losses(weights, examples[index])
                sum(MIX[name] * part for name, part in parts.items()).backward()
                totals = {name: totals[name] + part.item() / len(examples) for name, part in parts.items()}
            torch.nn.utils.clip_grad_norm_(weights.values(), 5)
            optimizer.step()
            schedule.step()
        print(f"epoch {epoch + 1}:", ", ".join(f"{name} {total:.3f}" for name, total in totals.items()), flush=True)
    return {name: values.detach().numpy() for name, values in weights.items()}
