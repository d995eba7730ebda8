"""Cut the network's work, and teach it to answer as it did before.

Most layers move their output in only a few directions, and most neurons of the wide layers repeat
others. Both are taken out by least squares on what the network hears. No labels are used.
"""

import copy
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..classify.engines import NETWORK_FILE, WHITENING_FILE, calibration_file
from ..errors import VoicePresenceError
from .batches import Batch, Batches
from .examples import Examples
from .exported import export, load_exported
from .manifest import Corpus
from .network import Factored, VoiceNetwork
from .stepping import Training, device, fast_precision

RANKS = {
    "encoder.second": 192,
    "encoder.blocks.0.query_key_value": 128,
    "encoder.blocks.1.query_key_value": 128,
    "head.join.0": 256,
}
NEURONS = (768, 640)
"""For each block. On dev speakers, each of these cuts alone keeps a print's cosine over 0.99."""
SURVEY_BATCHES = 100
RATE = 5e-5
LOGITS_WEIGHT, PRINT_WEIGHT = 0.1, 4.0


class Imitation(Training):
    """Brings a network near a teacher: in each frame before pooling, and in its answers."""

    def __init__(self, network: VoiceNetwork, teacher: VoiceNetwork, *, steps: int) -> None:
        super().__init__({network: RATE}, steps=steps, decay=0)
        self._network, self._teacher = network, teacher

    def loss(self, batch: Any) -> Tensor:
        """Return how far the two differ."""

        def answers(each: VoiceNetwork) -> tuple[Tensor, Tensor, Tensor]:
            with _watching([each.head.attention]) as seen, fast_precision():
                logits, prints = each(batch.log_mels, batch.spans)
            return seen[each.head.attention].float(), logits, prints

        with torch.no_grad():
            taught_frames, taught_logits, taught_prints = answers(self._teacher)
        frames, logits, prints = answers(self._network)
        return (
            functional.mse_loss(frames, taught_frames) / taught_frames.var()
            + LOGITS_WEIGHT * (logits - taught_logits).var(dim=1).mean()
            + PRINT_WEIGHT * (1 - (prints * taught_prints).sum(dim=1)).mean()
        )


def fit_slim(corpus: Corpus, output: Path, *, start: Path, steps: int, batch_size: int) -> None:
    """Write a copy of a weights folder with a slim network. Its other numbers still hold."""
    torch.manual_seed(0)
    teacher = load_exported(start / NETWORK_FILE).eval()
    if any(isinstance(layer, Factored) for layer in teacher.modules()):
        raise VoicePresenceError(f"the network in {start} is already slim")
    batches = Batches(Examples(corpus.split("train")), size=batch_size, steps=steps)
    network = slimmed(teacher, (batches[step] for step in range(min(steps, SURVEY_BATCHES))))
    checkpoint = output / f"checkpoint-slimming-{steps}x{batch_size}.pt"
    imitation = Imitation(network, teacher.to(device()), steps=steps)
    imitation.run(batches, title="Slimming the network", checkpoint=checkpoint)
    export(network, output / NETWORK_FILE)
    for name in (WHITENING_FILE, calibration_file("fused")):
        (output / name).write_bytes((start / name).read_bytes())
    checkpoint.unlink(missing_ok=True)


def slimmed(network: VoiceNetwork, batches: Iterable[Batch]) -> VoiceNetwork:
    """Return a smaller copy whose every layer answers these batches as nearly as it can."""
    network = copy.deepcopy(network).requires_grad_(False)
    layers = {name: network.get_submodule(name) for name in RANKS}
    blocks = network.encoder.blocks
    moments = _moments(network, [*layers.values(), *(block.narrow for block in blocks)], batches)
    for name, layer in layers.items():
        network.set_submodule(name, _factored(layer, moments[layer], RANKS[name]))
    for block, count in zip(blocks, NEURONS, strict=True):
        kept, weights = _fewest_inputs(block.narrow, moments[block.narrow], count)
        block.widen, block.narrow = _linear(_weights(block.widen)[kept]), _linear(weights)
    network.requires_grad_()
    return network


def _moments(
    network: VoiceNetwork, layers: list[nn.Module], batches: Iterable[Batch]
) -> dict[nn.Module, Tensor]:
    """Return the mean products of each layer's inputs, with a constant one as the last input."""
    sums: dict[nn.Module, Tensor] = {}
    for batch in batches:
        with _watching(layers) as seen:
            network(torch.as_tensor(batch.log_mels), torch.as_tensor(batch.spans))
        for layer, inputs in seen.items():
            rows = functional.pad(inputs.flatten(0, 1), (0, 1), value=1)
            sums[layer] = (rows.T @ rows).double() + sums.get(layer, 0)
    return {layer: total / total[-1, -1] for layer, total in sums.items()}


@contextmanager
def _watching(layers: Iterable[nn.Module]) -> Iterator[dict[nn.Module, Tensor]]:
    """Collect what each layer is given."""
    seen: dict[nn.Module, Tensor] = {}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, inputs: seen.update({layer: inputs[0]}))
        for layer in layers
    ]
    yield seen
    for hook in hooks:
        hook.remove()


def _factored(layer: nn.Linear, moments: Tensor, rank: int) -> Factored:
    """Keep the principal directions of a layer's output."""
    weights = _weights(layer)
    mean = weights @ moments[-1]
    directions = torch.linalg.eigh(weights @ moments @ weights.T - mean.outer(mean))[1][:, -rank:]
    # Mixing them gives all one spread, which suits 8-bit numbers that share a scale.
    directions = directions @ nn.init.orthogonal_(torch.empty(rank, rank)).double()
    weights[:, -1] -= mean
    return Factored(
        _linear(directions.T @ weights), _linear(torch.column_stack([directions, mean]))
    )


def _fewest_inputs(layer: nn.Linear, moments: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Return which inputs to keep, and weights with which those stand in for the rest.

    This is the optimal brain surgeon of Hassibi and Stork (1993), a whole input at a time.
    """
    weights, kept = _weights(layer), torch.ones(len(moments), dtype=torch.bool)
    inverse = torch.linalg.inv(moments + 1e-6 * torch.eye(len(moments)))
    for _ in range(layer.in_features - count):
        losses = (weights.square().sum(dim=0) / inverse.diagonal()).masked_fill(~kept, torch.inf)
        cheapest = int(losses[:-1].argmin())
        stand_ins = inverse[cheapest] / inverse[cheapest, cheapest]
        for matrix in (weights, inverse):
            matrix.addr_(matrix[:, cheapest].clone(), stand_ins, alpha=-1)
        kept[cheapest] = False
    return kept[:-1], weights[:, kept]


def _weights(layer: nn.Linear) -> Tensor:
    """Return a layer's weights, with its bias as the last column."""
    return torch.column_stack([layer.weight, layer.bias]).double()


def _linear(weights: Tensor) -> nn.Linear:
    layer = nn.Linear(weights.shape[1] - 1, weights.shape[0])
    layer.load_state_dict({"weight": weights[:, :-1], "bias": weights[:, -1]})
    return layer
