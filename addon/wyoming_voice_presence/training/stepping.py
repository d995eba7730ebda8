"""Take the steps of any training of the network, with checkpoints."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

CHECKPOINT_STEPS = 200


def device() -> torch.device:
    """Return the GPU, if there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_precision() -> torch.autocast:
    """Return a context that computes in 16 bits, where the device is faster for it."""
    is_faster = torch.cuda.is_available() or torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.autocast(device().type, torch.bfloat16, enabled=bool(is_faster))


class Training(ABC):
    """The modules that learn, each at its own rate, with all that changes from step to step."""

    def __init__(
        self, rates: Mapping[nn.Module, float], *, steps: int, decay: float = 0.05
    ) -> None:
        self._steps = steps
        self._learners = nn.ModuleList(rates).to(device())
        groups = [{"params": module.parameters()} for module in rates]
        self._optimiser = torch.optim.AdamW(groups, weight_decay=decay, fused=True)
        self._schedule = torch.optim.lr_scheduler.OneCycleLR(
            self._optimiser, [*rates.values()], total_steps=steps, pct_start=0.12
        )
        self._saved = (self._learners, self._optimiser, self._schedule)

    @abstractmethod
    def loss(self, batch: Any) -> Tensor:
        """Return what is to be made small, for a batch of tensors on the device."""

    @property
    def steps_done(self) -> int:
        """Return how many steps have been taken."""
        return int(self._schedule.last_epoch)

    def step(self, batch: Any) -> Tensor:
        """Learn from one batch, and return its loss."""
        loss = self.loss(on_device(batch))
        self._optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._learners.parameters(), 2.0)
        self._optimiser.step()
        self._schedule.step()
        return loss.detach()

    def save(self, path: Path) -> None:
        """Write a checkpoint, atomically."""
        torch.save([part.state_dict() for part in self._saved], path.with_suffix(".new"))
        path.with_suffix(".new").replace(path)

    def resume(self, path: Path) -> None:
        """Go on from a checkpoint."""
        states = torch.load(path, device(), weights_only=True)
        for part, state in zip(self._saved, states, strict=True):
            part.load_state_dict(state)

    def run(self, batches: Any, *, title: str, checkpoint: Path) -> None:
        """Take the steps that are left. An interrupted run goes on where it was."""
        if checkpoint.exists():
            self.resume(checkpoint)
        cores = os.cpu_count() or 1
        workers = cores - 1 if torch.cuda.is_available() else cores // 4
        loader = torch.utils.data.DataLoader(
            batches,
            batch_size=None,
            sampler=range(self.steps_done, self._steps),
            num_workers=workers,
            multiprocessing_context="fork" if workers else None,
        )
        progress = tqdm(loader, title, self._steps, initial=self.steps_done, disable=None)
        for batch in progress:
            loss = self.step(batch)
            if self.steps_done % CHECKPOINT_STEPS == 0:
                progress.set_postfix(loss=float(loss))
                self.save(checkpoint)


def on_device(batch: Any) -> Any:
    """Return a named tuple of arrays as one of tensors."""
    return type(batch)(*(torch.as_tensor(each).to(device()) for each in batch))
