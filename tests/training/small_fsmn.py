"""A small FSMN, whose checkpoint has FireRedVAD's layout.

The normalisation of its inputs is folded into the first layer.
"""

from dataclasses import dataclass

import torch
from torch import nn
from torch.nn import functional

HIDDEN, CHANNELS = 96, 48

Tensors = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Shape:
    blocks: int
    lookback: int  # Frames in each block, the present one included.
    lookahead: int
    outputs: int = 1


class Memory(nn.Module):  # type: ignore[misc]
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.padding = (0, 0, shape.lookback - 1, shape.lookahead)
        self.taps = nn.Parameter(0.05 * torch.randn(CHANNELS, 1, 1, sum(self.padding) + 1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        # As an image with its channels last, which is torch's fast form.
        padded = functional.pad(x, self.padding)[:, None].permute(0, 3, 1, 2)
        return x + functional.conv2d(padded, self.taps, groups=CHANNELS)[:, :, 0].transpose(1, 2)


class SmallFsmn(nn.Module):  # type: ignore[misc]
    """From [scenes, frames, inputs] to logits, [scenes, frames, outputs]."""

    def __init__(self, features: torch.Tensor, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.mean, self.deviation = features.mean((0, 1)), features.std((0, 1))
        inputs = [features.shape[-1]] + [CHANNELS] * (shape.blocks - 1)
        self.expand = nn.ModuleList(nn.Linear(size, HIDDEN) for size in inputs)
        self.project = nn.ModuleList(
            nn.Linear(HIDDEN, CHANNELS, bias=i == 0) for i in range(shape.blocks)
        )
        self.memory = nn.ModuleList(Memory(shape) for _ in range(shape.blocks))
        self.head, self.out = nn.Linear(CHANNELS, CHANNELS), nn.Linear(CHANNELS, shape.outputs)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        x = (features - self.mean) / self.deviation
        for i in range(self.shape.blocks):
            projected = self.project[i](self.expand[i](x).relu_())
            x = self.memory[i](projected.relu()) if i == 0 else x + self.memory[i](projected)
        return self.out(self.head(x).relu_())

    def checkpoint(self) -> Tensors:
        own = self.state_dict()
        own["expand.0.weight"] = own["expand.0.weight"] / self.deviation
        own["expand.0.bias"] = own["expand.0.bias"] - own["expand.0.weight"] @ self.mean
        tensors: Tensors = {}
        for name, values in own.items():
            names = stored_names(name)
            parts = (
                values[:, 0].tensor_split([self.shape.lookback], 2) if len(names) > 1 else [values]
            )
            tensors |= {key: part.contiguous() for key, part in zip(names, parts, strict=True)}
        return tensors

    def restore(self, tensors: Tensors) -> None:
        """A memory that was shorter gets zeros for its oldest taps."""
        own = {}
        for name, values in self.state_dict().items():
            stored = torch.cat([tensors[key] for key in stored_names(name)], -1)
            missing = values.shape[-1] - stored.shape[-1]
            own[name] = functional.pad(stored, (missing, 0)).view_as(values).clone()
        own["expand.0.bias"] += own["expand.0.weight"] @ self.mean
        own["expand.0.weight"] *= self.deviation
        self.load_state_dict(own)


def stored_names(name: str) -> list[str]:
    """FireRedVAD's names for one of our tensors."""
    layer, *index, part = name.split(".")
    if not index:
        return [f"dfsmn.dnns.0.{part}" if layer == "head" else name]
    is_first = index == ["0"]
    block = "dfsmn" if is_first else f"dfsmn.fsmns.{int(index[0]) - 1}"
    if layer == "memory":
        memory = "fsmn1" if is_first else "fsmn"
        return [f"{block}.{memory}.{side}_filter.weight" for side in ("lookback", "lookahead")]
    return [f"{block}.{'fc1.0' if layer == 'expand' else 'fc2.0' if is_first else 'fc2'}.{part}"]
