"""What a learner is given, examples of some structure and the conditions of the run, and what it returns."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from spanwright.arrays import Flags, Floats, Offsets, bounds_of
from spanwright.errors import UsageError
from spanwright.features.sparse import Rows, sum_rows
from spanwright.structures.base import Parts, Structure

Gold = TypeVar("Gold")
Design = tuple[Rows, ...]
"""The features of a batch's parts: one sparse matrix for each kind of part."""


class Weights:
    """A matrix (features, columns) for each kind of part. They are `blocks` of one `flat` vector."""

    def __init__(self, shapes: Sequence[tuple[int, int]], flat: Floats | None = None) -> None:
        self.shapes = shapes
        self.bounds = bounds_of([rows * columns for rows, columns in shapes])
        self.flat = np.zeros(self.bounds[-1], np.float32) if flat is None else flat
        self.blocks = tuple(
            block.reshape(shape) for block, shape in zip(np.split(self.flat, self.bounds[1:-1]), shapes, strict=True)
        )


class Examples(Protocol[Gold]):
    """A training set, numbered from 0."""

    structure: Structure[Gold]
    sizes: Offsets
    """How many tokens or other parts each example has."""
    documents: Offsets
    """The document that each example comes from."""
    dev: Flags
    """The examples that are for calibration only."""
    paces: Sequence[float]
    """For each kind of part, a factor on the size of adaptive steps."""

    def first_weights(self) -> Weights:
        """Return new weights to start from: zeros, or an earlier model's as they were calibrated."""

    def batch(self, examples: Offsets, dropout: float = 0.0, seed: int = 0) -> tuple[Design, Gold]:
        """Return these examples' features, each left out with probability `dropout`, and their right answers."""


def score(design: Design, weights: Parts) -> Parts:
    """Return the parts' scores."""
    return tuple(map(sum_rows, design, weights))


def groups_of(numbers: Offsets, sizes: Offsets, parts: int) -> list[Offsets]:
    """Cut a list of examples into groups of about this many parts."""
    return np.split(numbers, np.flatnonzero(np.diff(bounds_of(sizes[numbers])[:-1] // parts)) + 1)


class Learned(NamedTuple):
    weights: Parts
    scale: float
    """The factor on the weights that makes their probabilities hold."""
    notes: dict[str, Any]
    """For the model's record of its training."""

    def scaled(self, columns: int) -> Floats:
        """Return the first columns of the only block of weights, ready to store."""
        return finite(self.weights[0][:, :columns] * np.float32(self.scale))


def finite(weights: Floats) -> Floats:
    if not np.isfinite(weights).all():
        raise UsageError("Learning diverged: the weights are not finite. Lower the rate under [learner].")
    return weights


@dataclass(frozen=True)
class Run:
    """`progress` is called with the share of the work that is done. `deadline` is on the clock of `time.monotonic`."""

    seed: int = 0
    threads: int = 1
    deadline: float = float("inf")
    progress: Callable[[float], None] = lambda done: None
    cluster: Any = None
    """The module `ray`, connected, if full-batch gradients are to be spread over a cluster."""

    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline
