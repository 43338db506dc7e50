"""This is BERT's forward pass (Devlin and others, 2019), which XLM-R and their distillations share.

Sentences lie end to end, so that nothing is spent on padding, and only attention takes them one by one.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from explorer.engine.arrays import Float32, Int32, Int64


@dataclass(frozen=True, eq=False)
class Transformer:
    weight: Callable[[str], Float32]  # by its name in the published model; read when it is first needed
    embeddings: Callable[[Int32], Float32]  # (pieces,) to (pieces, width); the whole table is most of a model
    layers: int
    heads: int
    epsilon: float
    first_position: int

    @property
    def longest(self) -> int:
        """A sentence may have so many pieces."""
        return len(self.weight("embeddings.position_embeddings.weight")) - self.first_position

    def changed(self, factors: Mapping[str, Float32]) -> "Transformer":
        """Adds NAME.up @ NAME.down to each weight that has such low-rank factors (Hu and others, 2022)."""

        @cache
        def weight(name: str) -> Float32:
            up, down = factors.get(f"{name}.up"), factors.get(f"{name}.down")
            return self.weight(name) if up is None or down is None else self.weight(name) + up @ down

        return replace(self, weight=weight)

    def states(self, pieces: Int32, offsets: Int64, layers: int) -> Float32:
        """Runs the first layers on some sentences' pieces: (pieces, width)."""
        positions = np.arange(len(pieces)) - offsets[:-1].repeat(np.diff(offsets)) + self.first_position
        x = self.embeddings(pieces) + self.weight("embeddings.token_type_embeddings.weight")[0]
        x += self.weight("embeddings.position_embeddings.weight")[positions]
        x = self._normalised("embeddings", x)
        for layer in (f"encoder.layer.{n}" for n in range(layers)):
            x += self._linear(f"{layer}.attention.output.dense", self._attention(layer, x, offsets))
            x = self._normalised(f"{layer}.attention.output", x)
            x += self._linear(f"{layer}.output.dense", _gelu(self._linear(f"{layer}.intermediate.dense", x)))
            x = self._normalised(f"{layer}.output", x)
        return x

    def _attention(self, layer: str, x: Float32, offsets: Int64) -> Float32:
        query, key, value = (  # (heads, pieces, width / heads)
            self._linear(f"{layer}.attention.self.{name}", x).reshape(len(x), self.heads, -1).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        query *= query.shape[2] ** -0.5
        mixed = np.empty_like(value)
        for start, stop in pairwise(offsets.tolist()):
            scores = key[:, start:stop] @ query[:, start:stop].swapaxes(1, 2)  # (heads, keys, queries)
            scores = np.exp(scores - scores.max(axis=1, keepdims=True))
            scores /= scores.sum(axis=1, keepdims=True)
            np.matmul(scores.swapaxes(1, 2), value[:, start:stop], out=mixed[:, start:stop])
        return mixed.swapaxes(0, 1).reshape(x.shape)

    def _linear(self, name: str, x: Float32) -> Float32:
        y = x @ self.weight(f"{name}.weight").T
        y += self.weight(f"{name}.bias")
        return y

    def _normalised(self, name: str, x: Float32) -> Float32:
        x -= x.mean(axis=1, keepdims=True)
        x /= np.sqrt(np.vecdot(x, x)[:, None] / x.shape[1] + self.epsilon)
        x *= self.weight(f"{name}.LayerNorm.weight")
        x += self.weight(f"{name}.LayerNorm.bias")
        return x


def _gelu(x: Float32) -> Float32:
    """Applies GELU in place, by Hendrycks and Gimpel's tanh form, which is within 0.0005 of the exact one."""
    for start in range(0, len(x), 32):  # Few enough rows to stay in the cache.
        rows = x[start : start + 32]
        rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978846 + 0.0356774 * rows * rows))
    return x
