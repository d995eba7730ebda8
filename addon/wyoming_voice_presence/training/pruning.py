"""Make the network's blocks smaller, and change what they give as little as possible."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

import torch
from torch import Tensor, nn

from .network import HEAD_WIDTH, Block, Size, VoiceNetwork


def pruned(network: VoiceNetwork, log_mels: Iterable[Tensor], size: Size) -> VoiceNetwork:
    """Keep the heads and units from which each block's output is best rebuilt on these batches."""
    blocks = list(network.eval().requires_grad_(False).encoder.blocks)
    inputs: dict[nn.Module, list[Tensor]] = defaultdict(list)
    hooks = [
        layer.register_forward_pre_hook(
            lambda own, given: inputs[own].append(given[0].flatten(0, 1))
        )
        for block in blocks
        for layer in (block.attended, block.narrow)
    ]
    for log_mel in log_mels:
        network.encoder(log_mel)
    for hook in hooks:
        hook.remove()
    state = network.state_dict()
    for index, block in enumerate(blocks):
        mixed, units = (_Rebuild(each, inputs[each]) for each in (block.attended, block.narrow))
        changed = _pruned_block(block, mixed, units, size)
        state |= {f"encoder.blocks.{index}.{name}": value for name, value in changed.items()}
    smaller = VoiceNetwork(size)
    smaller.load_state_dict(state)
    return smaller


class _Rebuild:
    """Least squares for a layer's output, from only some of its inputs."""

    def __init__(self, layer: nn.Linear, inputs: list[Tensor]) -> None:
        seen, weight = torch.cat(inputs), layer.weight.double()
        self._mean, self._covariance = seen.mean(0).double(), seen.T.cov().double()
        self._covariance.diagonal().add_(1e-6 * self._covariance.diagonal().mean())
        self._shared = self._covariance @ weight.T
        self._mean_output = layer.bias + weight @ self._mean

    def layer(self, kept: list[int]) -> tuple[Tensor, Tensor]:
        """Return the weight and the bias for these inputs."""
        weight = torch.linalg.solve(self._covariance[kept][:, kept], self._shared[kept]).T
        return weight, self._mean_output - weight @ self._mean[kept]

    def best_groups(self, *, count: int, width: int) -> list[int]:
        """Try every choice among a few groups of neighbouring inputs."""
        groups = torch.arange(len(self._mean)).reshape(-1, width)
        choices = (torch.cat(chosen).tolist() for chosen in combinations(groups, count))
        best: list[int] = max(choices, key=lambda k: (self.layer(k)[0].T * self._shared[k]).sum())
        return best

    def best_inputs(self, *, count: int) -> list[int]:
        """Choose one by one, each explaining most of the output's remaining variance."""
        left, shared, kept = self._covariance.clone(), self._shared.clone(), []
        for _ in range(count):
            unit = int((shared.square().sum(1) / left.diagonal().clamp(min=1e-12)).argmax())
            share = left[unit] / left[unit, unit]
            shared.addr_(share, shared[unit].clone(), alpha=-1)
            left.addr_(share, left[unit].clone(), alpha=-1)
            kept.append(unit)
        return kept


def _pruned_block(block: Block, mixed: _Rebuild, fed: _Rebuild, size: Size) -> dict[str, Tensor]:
    heads = mixed.best_groups(count=size.heads, width=HEAD_WIDTH)
    projections = [part * block.attended.in_features + row for part in range(3) for row in heads]
    units = fed.best_inputs(count=size.feed_width)
    layers = {
        "query_key_value": [each[projections] for each in block.query_key_value.parameters()],
        "attended": mixed.layer(heads),
        "widen": [each[units] for each in block.widen.parameters()],
        "narrow": fed.layer(units),
    }
    return {
        f"{name}.{kind}": value
        for name, values in layers.items()
        for kind, value in zip(("weight", "bias"), values, strict=True)
    }
