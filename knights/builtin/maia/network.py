"""A network's guess at the move that a person would play.

Its value head is not run: that predicts how people's games end, and is no evaluation.
"""

from pathlib import Path
from typing import Any

import chess
import numpy as np

from knights.builtin.maia.encoding import PLANES, POLICY_PLANES, planes, policy_index
from knights.builtin.maia.weights import Array, read_weights, values

_BEYOND_THE_EDGE = 64  # The row of zeros that pads a convolution.
_NEIGHBOURS = np.array(
    [
        8 * (rank + up) + file + right
        if 0 <= rank + up < 8 and 0 <= file + right < 8
        else _BEYOND_THE_EDGE
        for rank in range(8)
        for file in range(8)
        for up in (-1, 0, 1)
        for right in (-1, 0, 1)
    ]
)


class Network:
    """Raises `ValueError` for a file that is not one. Activations have a row for each square."""

    def __init__(self, path: Path) -> None:
        weights = read_weights(path)
        self._input = _Convolution(weights.input, PLANES)
        width = self._input.outputs
        self._blocks = [_Block(block, width) for block in weights.blocks]
        self._before_policy = _Convolution(weights.before_policy, width)
        self._policy = _Convolution(weights.policy, self._before_policy.outputs)
        if self._policy.outputs != POLICY_PLANES:
            raise ValueError("its policy has another layout")
        with np.errstate(all="ignore"):  # Layers that do not fit show here, and not in a game.
            if not np.isfinite(sum(self.chances(chess.Board()).values())):
                raise ValueError("its weights are out of range")

    def chances(self, board: chess.Board, temperature: float = 1.0) -> dict[chess.Move, float]:
        """Each legal move's probability. A lower temperature favours the likeliest more."""
        flow = _relu(self._input(planes(board).T))
        for block in self._blocks:
            flow = block(flow)
        policy = self._policy(_relu(self._before_policy(flow)))
        moves = list(board.legal_moves)
        logits = np.array([policy[policy_index(board, move)] for move in moves], np.float64)
        odds = np.exp((logits - logits.max()) / max(temperature, 1e-6))
        return dict(zip(moves, (odds / odds.sum()).tolist(), strict=True))


class _Convolution:
    """3 by 3, with its batch normalisation folded in."""

    def __init__(self, message: Any, inputs: int) -> None:
        kernel = values(message.weights).reshape(-1, inputs, 9)
        self.outputs = len(kernel)
        self._biases = values(message.biases) if message.biases.steps else np.float32(0)
        if message.variances.steps:
            scale = values(message.gammas) / np.sqrt(values(message.variances) + 1e-5)
            kernel = kernel * scale[:, None, None]
            self._biases = (self._biases - values(message.means)) * scale + values(message.betas)
        self._kernel = kernel.transpose(2, 1, 0).reshape(9 * inputs, self.outputs)

    def __call__(self, flow: Array) -> Array:
        padded = np.concatenate((flow, np.zeros_like(flow[:1])))
        result: Array = padded[_NEIGHBOURS].reshape(64, -1) @ self._kernel + self._biases
        return result


class _Block:
    """A residual block with a squeeze-and-excitation gate."""

    def __init__(self, message: Any, width: int) -> None:
        self._first = _Convolution(message.first, width)
        self._second = _Convolution(message.second, width)
        gate = message.gate
        self._squeeze = values(gate.w1).reshape(-1, width), values(gate.b1)
        self._excite = values(gate.w2).reshape(2 * width, -1), values(gate.b2)

    def __call__(self, flow: Array) -> Array:
        inner = self._second(_relu(self._first(flow)))
        squeezed = _relu(self._squeeze[0] @ inner.mean(axis=0) + self._squeeze[1])
        gates, shifts = (self._excite[0] @ squeezed + self._excite[1]).reshape(2, -1)
        return _relu(inner / (1 + np.exp(-gates)) + shifts + flow)


def _relu(flow: Array) -> Array:
    return np.maximum(flow, 0)
