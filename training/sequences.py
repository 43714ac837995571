"""Training of a recurrent cell on runs of rows, which are of many lengths."""

import numpy as np
import torch

from acoustic_localizer.tracking import recurrent


def runs(numbers):
    """The rows of each run, from each scene's array of the run that each of its rows is in."""
    starts = np.cumsum([0, *map(len, numbers)])
    return [start + np.flatnonzero(each == run) for start, each in zip(starts, numbers) for run in np.unique(each)]


def packed(batch):
    """Every run's first row, then every second one, and so on, with the longest runs in front; and their counts."""
    batch = sorted(batch, key=len, reverse=True)
    steps = np.concatenate([np.arange(len(run)) for run in batch])
    return torch.as_tensor(np.concatenate(batch)[steps.argsort(kind="stable")]), np.bincount(steps).tolist()


def unrolled(weights, drive, counts):
    """The cell's outputs for packed rows."""
    state, outputs = torch.zeros(counts[0], len(weights["state_to_hidden"])), []
    for part in drive.split(counts):
        output, state = recurrent.step(weights, part, state[: len(part)], torch)
        outputs.append(output)
    return torch.cat(outputs)


def train(shapes, loss, runs, epochs, size, rate):
    """`loss` takes the weights, and the packed rows and counts of `size` runs."""
    weights = {name: (torch.randn(shape) * 0.3 / shape[0] ** 0.5).requires_grad_() for name, shape in shapes.items()}
    optimizer, steps = torch.optim.AdamW(weights.values(), weight_decay=0.05), len(runs) // size
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=epochs * steps, pct_start=0.15)
    for epoch in range(epochs):
        total = 0.0
        for batch in torch.randperm(len(runs))[: steps * size].reshape(steps, -1).tolist():
            optimizer.zero_grad()
            (value := loss(weights, *packed([runs[index] for index in batch]))).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1)
            optimizer.step()
            schedule.step()
            total += value.item() / steps
        print(f"epoch {epoch + 1}: {total:.4f}", flush=True)
    return {name: values.detach().numpy() for name, values in weights.items()}
