"""Train the network, from Whisper's encoder or from an earlier network."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..classify.network import open_session
from .batches import Batches
from .examples import NOT_SPEECH, Examples
from .exported import export, load_exported
from .network import PRETRAINED, PRINT_SIZE, VoiceNetwork
from .stepping import Training, device, fast_precision

ENCODER_RATE, HEAD_RATE, TRAINED_HEAD_RATE = 1e-4, 2e-3, 2e-4
PRINT_WEIGHT = 0.2
PRINT_MARGIN, PRINT_SCALE = 0.2, 30.0
TAUGHT_LOGITS_WEIGHT, TAUGHT_PRINT_WEIGHT = 0.05, 40.0
"""With less on the print, a few dozen children's voices are learned at the cost of all others."""


class Teacher:
    """The network that fine-tuning starts from. Staying near it keeps what it knows of voices."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)

    def answers(self, batch: Any) -> list[Tensor]:
        """Return the logits and the voice prints of every span."""
        pairs = zip(batch.log_mels.cpu().numpy(), batch.spans.cpu().numpy(), strict=True)
        found = [self._session.run(None, {"log_mel": m[None], "spans": s}) for m, s in pairs]
        return [torch.tensor(np.concatenate(each)) for each in zip(*found, strict=True)]


class Trainer(Training):
    """Teaches the network classes and voices."""

    def __init__(
        self, network: VoiceNetwork, *, speakers: int, steps: int, teacher: Teacher | None = None
    ) -> None:
        self.network, self._teacher = network.train(), teacher
        for module in network.modules():
            # A small batch would only spoil the statistics, and the teacher has no dropout.
            if teacher and isinstance(module, nn.BatchNorm1d | nn.Dropout):
                module.eval()
        self._speakers = nn.Linear(PRINT_SIZE, speakers, bias=False, device=device())
        self._is_new = torch.ones(speakers, dtype=torch.bool, device=device())
        self._speakers.register_buffer("is_new", self._is_new)
        head_rate = TRAINED_HEAD_RATE if teacher else HEAD_RATE
        rates = {network.encoder: ENCODER_RATE, network.head: head_rate, self._speakers: HEAD_RATE}
        super().__init__(rates, steps=steps)

    def loss(self, batch: Any) -> Tensor:
        """Return the loss of classes and prints, and of straying from the teacher."""
        log_mels, spans, *answers = batch
        targets, speakers = (each.flatten(0, 1) for each in answers)
        with fast_precision():
            logits, prints = self.network(log_mels, spans)
        losses, first_prints = _class_losses(logits, targets), prints.detach()
        if self._teacher:
            taught_logits, first_prints = (x.to(device()) for x in self._teacher.answers(batch))
            unlike = (1 - (prints * first_prints).sum(dim=1)) * (1 - targets[:, NOT_SPEECH])
            losses += TAUGHT_LOGITS_WEIGHT * (logits - taught_logits).var(dim=1)
            losses += TAUGHT_PRINT_WEIGHT * unlike
        losses += PRINT_WEIGHT * self._print_losses(prints, self._known(speakers, first_prints))
        weights = spans.mean(dim=2).flatten().sqrt()
        return losses @ weights / weights.sum()

    def _known(self, speakers: Tensor, prints: Tensor) -> Tensor:
        """Start each new speaker at their print, and return the speakers with -1 for those."""
        are_new = (speakers >= 0) & self._is_new[speakers]
        self._speakers.weight.data[speakers[are_new]] = prints[are_new]
        self._is_new[speakers[are_new]] = False
        return speakers.masked_fill(are_new, -1)

    def _print_losses(self, prints: Tensor, speakers: Tensor) -> Tensor:
        """Return the additive-margin softmax loss (Wang et al., 2018) of the single voices."""
        cosines = prints @ functional.normalize(self._speakers.weight).T
        margins = torch.zeros_like(cosines).scatter(1, speakers.clamp(min=0)[:, None], PRINT_MARGIN)
        logits = PRINT_SCALE * (cosines - margins)
        return functional.cross_entropy(logits, speakers, ignore_index=-1, reduction="none")


def _class_losses(logits: Tensor, targets: Tensor) -> Tensor:
    """Return the cross entropy. An example with no class is only known to be speech."""
    logs = logits.log_softmax(dim=1)
    smoothed = 0.98 * targets + 0.02 * targets.mean(dim=1, keepdim=True)
    as_speech = (1 - targets.sum(dim=1)) * logs[:, :NOT_SPEECH].logsumexp(dim=1)
    return -((smoothed * logs).sum(dim=1) + as_speech)


def _from_whisper() -> VoiceNetwork:
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    network = VoiceNetwork()
    network.encoder.load_whisper(load_file(hf_hub_download(PRETRAINED, "model.safetensors")))
    return network


def fit_network(
    examples: Examples, output: Path, *, start: Path | None, steps: int, batch_size: int
) -> None:
    """Train, or fine-tune the network in `start`. An interrupted run goes on where it was."""
    torch.manual_seed(0)
    network, teacher = (load_exported(start), Teacher(start)) if start else (_from_whisper(), None)
    trainer = Trainer(network, speakers=examples.speaker_count, steps=steps, teacher=teacher)
    run = f"{'tuning' if start else 'training'}-{examples.speaker_count}-{steps}x{batch_size}"
    checkpoint = output.with_name(f"checkpoint-{run}.pt")
    batches = Batches(examples, size=batch_size, steps=steps)
    trainer.run(batches, title="Training the network", checkpoint=checkpoint)
    export(network, output)
    checkpoint.unlink(missing_ok=True)
