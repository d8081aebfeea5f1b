"""ESM's layers, on sequences that lie end to end, so that a batch has no padding.

Only the matrix products take the chosen type. Sums, norms and attention stay in float32.
"""

import json
from collections.abc import Iterator

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from signpair.sources.esm.attention import ROWS, attend
from signpair.sources.esm.checkpoint import Checkpoint

UNMASKED = 1 - 0.15 * 0.8  # the share of tokens that training left as they were
FIRST_POSITION = 2  # in ESM-1's table of positions
_PROJECTIONS = ("query", "key", "value")


class Transformer:
    def __init__(self, checkpoint: Checkpoint, device: torch.device, dtype: torch.dtype) -> None:
        config = json.loads((checkpoint.folder / "config.json").read_bytes())
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._rotary = config.get("position_embedding_type") == "rotary"
        self._scale = UNMASKED if config.get("token_dropout") else 1
        self._layers = [f"encoder.layer.{number}." for number in range(checkpoint.layers)]
        self._weights = {
            _plain(name): tensor.to(device, dtype if _is_matrix(name) else torch.float)
            for path in checkpoint.weights
            for name, tensor in load_file(path).items()
        }
        for layer in self._layers:
            self._join_projections(layer + "attention.self.")

    def states(self, tokens: Tensor, lengths: list[int]) -> Iterator[Tensor]:
        """Yield each layer's output, (n_tokens, width). The next layer overwrites it."""
        positions = torch.cat([torch.arange(length) for length in lengths]).to(tokens.device)
        state = self._embed(tokens, positions)
        turns = self._turns(positions, state.shape[1] // self._heads)
        for layer in self._layers:
            state += self._attention(state, layer + "attention.", turns, lengths)
            hidden = self._linear(
                self._norm(state, layer + "LayerNorm"), layer + "intermediate.dense"
            )
            state += self._linear(functional.gelu(hidden), layer + "output.dense")
            last = layer == self._layers[-1]
            yield self._norm(state, "encoder.emb_layer_norm_after") if last else state

    def _embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        state = self._weights["embeddings.word_embeddings.weight"][tokens] * self._scale
        if not self._rotary:
            state += self._weights["embeddings.position_embeddings.weight"][
                positions + FIRST_POSITION
            ]
        if "embeddings.layer_norm.weight" in self._weights:
            return self._norm(state, "embeddings.layer_norm")
        return state

    def _turns(self, positions: Tensor, width: int) -> Tensor:
        """Return the rotary embedding, as complex numbers (n_tokens, 1, 1, width / 2).

        Training rounded the speeds to float16, so a checkpoint's own come before the formula's.
        """
        exact = 1 / 10_000 ** (torch.arange(0, width, 2, device=positions.device) / width)
        speeds = next((t for name, t in self._weights.items() if name.endswith("inv_freq")), exact)
        angles = positions[:, None, None, None] * speeds
        return torch.complex(angles.cos(), angles.sin())

    def _attention(self, state: Tensor, name: str, turns: Tensor, lengths: list[int]) -> Tensor:
        triples = self._linear(self._norm(state, name + "LayerNorm"), name + "self.triple").float()
        triples = triples.view(len(state), 3, self._heads, -1)
        if self._rotary:
            torch.view_as_complex(triples.unflatten(-1, (-1, 2)))[:, :2] *= turns
        mixed = torch.empty_like(state).view(len(state), self._heads, -1)
        for triple, output in zip(triples.split(lengths), mixed.split(lengths), strict=True):
            if triple.is_cpu and triple.shape[-1] % ROWS == 0:
                attend(triple.numpy(), output.numpy())
            else:
                by_head = functional.scaled_dot_product_attention(
                    *triple.permute(1, 2, 0, 3)[:, None]
                )
                output[:] = by_head[0].transpose(0, 1)
        return self._linear(mixed.flatten(1), name + "output.dense")

    def _linear(self, state: Tensor, name: str) -> Tensor:
        weight = self._weights[name + ".weight"]
        return functional.linear(state.to(weight.dtype), weight, self._weights[name + ".bias"])

    def _norm(self, state: Tensor, name: str) -> Tensor:
        weight, bias = self._weights[name + ".weight"], self._weights[name + ".bias"]
        return functional.layer_norm(state, weight.shape, weight, bias, self._epsilon)

    def _join_projections(self, name: str) -> None:
        """Join the weights, so that one product gives queries, keys and values.

        A position turns dimension i of a head together with dimension i + width / 2. Side by side
        they are one complex number, and queries and keys may be in any order that they share.
        """
        for kind in ("weight", "bias"):
            *turned, value = (self._weights.pop(f"{name}{part}.{kind}") for part in _PROJECTIONS)
            paired = (t.unflatten(0, (self._heads, 2, -1)).transpose(1, 2) for t in turned)
            self._weights[f"{name}triple.{kind}"] = torch.cat(
                [*(t.flatten(0, 2) for t in paired), value]
            )


def _plain(name: str) -> str:
    """Name the weights as the published checkpoints do, which transformers does not."""
    return name.removeprefix("esm.").replace(".gamma", ".weight").replace(".beta", ".bias")


def _is_matrix(name: str) -> bool:
    return name.split(".")[-2] in ("dense", *_PROJECTIONS)
