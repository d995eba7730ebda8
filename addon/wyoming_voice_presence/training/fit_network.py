"""Train the network, from Whisper's encoder or from an earlier network."""

import os
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from ..classify.network import open_session
from .batches import Batch, Batches
from .examples import NOT_SPEECH, Examples
from .exported import export, load_exported
from .network import PRETRAINED, PRINT_SIZE, VoiceNetwork

ENCODER_RATE, HEAD_RATE, TRAINED_HEAD_RATE = 1e-4, 2e-3, 2e-4
PRINT_WEIGHT = 0.2
PRINT_MARGIN, PRINT_SCALE = 0.2, 30.0
TAUGHT_LOGITS_WEIGHT, TAUGHT_PRINT_WEIGHT = 0.05, 40.0
"""With less on the print, a few dozen children's voices are learned at the cost of all others."""
CHECKPOINT_STEPS = 200


class Teacher:
    """The network that fine-tuning starts from. Staying near it keeps what it knows of voices."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)

    def answers(self, batch: Batch) -> list[Tensor]:
        """Return the logits and the voice prints of every span."""
        pairs = zip(np.asarray(batch.log_mels), np.asarray(batch.spans), strict=True)
        found = [self._session.run(None, {"log_mel": m[None], "spans": s}) for m, s in pairs]
        return [torch.tensor(np.concatenate(each)) for each in zip(*found, strict=True)]


class Trainer:
    """The network with all that changes from one step to the next."""

    def __init__(
        self, network: VoiceNetwork, *, speakers: int, steps: int, teacher: Teacher | None = None
    ) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network, self._teacher = network.to(self.device).train(), teacher
        for module in network.modules():
            # A small batch would only spoil the statistics, and the teacher has no dropout.
            if teacher and isinstance(module, nn.BatchNorm1d | nn.Dropout):
                module.eval()
        self._speakers = nn.Linear(PRINT_SIZE, speakers, bias=False, device=self.device)
        self._is_new = torch.ones(speakers, dtype=torch.bool, device=self.device)
        self._speakers.register_buffer("is_new", self._is_new)
        groups = [{"params": each.parameters()} for each in (*network.children(), self._speakers)]
        rates = [ENCODER_RATE, TRAINED_HEAD_RATE if teacher else HEAD_RATE, HEAD_RATE]
        self._optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
        self._schedule = torch.optim.lr_scheduler.OneCycleLR(
            self._optimiser, rates, total_steps=steps, pct_start=0.12
        )
        self._saved = (network, self._speakers, self._optimiser, self._schedule)

    @property
    def steps_done(self) -> int:
        """Return how many steps have been taken."""
        return int(self._schedule.last_epoch)

    def step(self, batch: Batch) -> Tensor:
        """Learn from one batch, and return its loss."""
        log_mels, spans, *answers = (torch.as_tensor(each).to(self.device) for each in batch)
        targets, speakers = (each.flatten(0, 1) for each in answers)
        is_faster = self.device.type == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16")
        with torch.autocast(self.device.type, torch.bfloat16, enabled=bool(is_faster)):
            logits, prints = self.network(log_mels, spans)
        losses, first_prints = _class_losses(logits, targets), prints.detach()
        if self._teacher:
            taught_logits, first_prints = (x.to(self.device) for x in self._teacher.answers(batch))
            unlike = (1 - (prints * first_prints).sum(dim=1)) * (1 - targets[:, NOT_SPEECH])
            losses += TAUGHT_LOGITS_WEIGHT * (logits - taught_logits).var(dim=1)
            losses += TAUGHT_PRINT_WEIGHT * unlike
        losses += PRINT_WEIGHT * self._print_losses(prints, self._known(speakers, first_prints))
        weights = spans.mean(dim=2).flatten().sqrt()
        loss = losses @ weights / weights.sum()
        self._optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
        self._optimiser.step()
        self._schedule.step()
        return loss.detach()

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

    def save(self, path: Path) -> None:
        """Write a checkpoint, atomically."""
        torch.save([part.state_dict() for part in self._saved], path.with_suffix(".new"))
        path.with_suffix(".new").replace(path)

    def resume(self, path: Path) -> None:
        """Go on from a checkpoint."""
        states = torch.load(path, self.device, weights_only=True)
        for part, state in zip(self._saved, states, strict=True):
            part.load_state_dict(state)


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
    if checkpoint.exists():
        trainer.resume(checkpoint)
    cores = os.cpu_count() or 1
    workers = cores - 1 if trainer.device.type == "cuda" else cores // 4
    loader = torch.utils.data.DataLoader(
        Batches(examples, size=batch_size, steps=steps),
        batch_size=None,
        sampler=range(trainer.steps_done, steps),
        num_workers=workers,
        multiprocessing_context="fork" if workers else None,
    )
    progress = tqdm(loader, "Training the network", steps, initial=trainer.steps_done, disable=None)
    for batch in progress:
        loss = trainer.step(batch)
        if trainer.steps_done % CHECKPOINT_STEPS == 0:
            progress.set_postfix(loss=float(loss))
            trainer.save(checkpoint)
    export(network, output)
    checkpoint.unlink(missing_ok=True)
