"""The cell in which a track remembers its detections. `xp` is numpy here and torch in training."""

from typing import Any

Array = Any


def shapes(hidden: int, state: int, outputs: int) -> dict[str, tuple[int, ...]]:
    width = outputs + 2 * state
    return {"state_to_hidden": (state, hidden), "hidden_to_outputs": (hidden, width), "output_bias": (width,)}


def step(weights: dict[str, Array], drive: Array, state: Array, xp: Any) -> tuple[Array, Array]:
    """A gated recurrent unit with one gate, behind a rectified layer. Returns the outputs and the next state s.

    (gate, candidate, outputs) = W max(drive + U s, 0) + b,    s += (tanh candidate - s) (1 + tanh gate) / 2
    """
    size, hidden = state.shape[-1], drive + state @ weights["state_to_hidden"]
    result = (hidden + xp.abs(hidden)) @ weights["hidden_to_outputs"] + weights["output_bias"]
    squashed = xp.tanh(result[..., : 2 * size])
    return result[..., 2 * size :], state + (squashed[..., size:] - state) * (squashed[..., :size] + 1) * 0.5
