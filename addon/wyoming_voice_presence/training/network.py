"""The network: the start of Whisper's encoder, pooled into a class and a voice print."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..speech.features import MEL_BANDS

PRETRAINED = "openai/whisper-tiny"
WIDTH = 384
HEADS = 6
BLOCKS = 2
PRINT_SIZE = 128
MAX_POSITIONS = 256


class Block(nn.Module):
    """A transformer block, as in Whisper."""

    def __init__(self) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(WIDTH)
        self.query_key_value = nn.Linear(WIDTH, 3 * WIDTH)
        self.attended = nn.Linear(WIDTH, WIDTH)
        self.feed_norm = nn.LayerNorm(WIDTH)
        self.widen = nn.Linear(WIDTH, 4 * WIDTH)
        self.narrow = nn.Linear(4 * WIDTH, WIDTH)
        self.dropout = nn.Dropout(0.1)

    def forward(self, frames: Tensor) -> Tensor:
        """Transform frames of shape (batch, time, WIDTH)."""
        batch = frames.shape[0]
        projected = self.query_key_value(self.attention_norm(frames))
        by_head = projected.reshape(batch, -1, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(by_head[0], by_head[1], by_head[2])
        frames = frames + self.dropout(self.attended(mixed.transpose(1, 2).flatten(2)))
        fed = self.narrow(functional.gelu(self.widen(self.feed_norm(frames))))
        return frames + self.dropout(fed)


class Encoder(nn.Module):
    """Whisper's convolutions and first blocks, at half its frame rate to halve the cost.

    The convolutions are matrix products over stacked frames, which int8 runs fast everywhere.
    """

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(3 * MEL_BANDS, WIDTH)
        self.second = nn.Linear(3 * WIDTH, WIDTH)
        self.register_buffer("positions", torch.zeros(MAX_POSITIONS, WIDTH))
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))

    def forward(self, log_mel: Tensor) -> list[Tensor]:
        """Return each stage's output for input of shape (batch, time, 80), time a multiple of 4."""
        frames = functional.gelu(self.first(_with_neighbours(log_mel, step=1)))
        frames = functional.gelu(self.second(_with_neighbours(frames, step=2)))
        frames = frames.reshape(frames.shape[0], -1, 2, WIDTH).mean(2)
        stages = [frames]
        frames = frames + self.positions[: frames.shape[1]]
        for block in self.blocks:
            frames = block(frames)
            stages.append(frames)
        return stages

    def load_whisper(self, weights: Mapping[str, Tensor]) -> None:
        """Take the encoder's weights from a Whisper checkpoint."""

        def pretrained(name: str) -> Tensor:
            return weights[f"model.encoder.{name}"].float()

        state = {"positions": pretrained("embed_positions.weight")[:MAX_POSITIONS]}
        for ours, theirs in (("first", "conv1"), ("second", "conv2")):
            state[f"{ours}.weight"] = pretrained(f"{theirs}.weight").transpose(1, 2).flatten(1)
            state[f"{ours}.bias"] = pretrained(f"{theirs}.bias")
        for index in range(BLOCKS):
            for kind in ("weight", "bias"):
                for ours, parts in _BLOCK_NAMES.items():
                    state[f"blocks.{index}.{ours}.{kind}"] = torch.cat(
                        [
                            torch.zeros(WIDTH)  # Whisper's keys have no bias.
                            if (name, kind) == ("self_attn.k_proj", "bias")
                            else pretrained(f"layers.{index}.{name}.{kind}")
                            for name in parts
                        ]
                    )
        self.load_state_dict(state)


_BLOCK_NAMES = {
    "attention_norm": ["self_attn_layer_norm"],
    "query_key_value": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "attended": ["self_attn.out_proj"],
    "feed_norm": ["final_layer_norm"],
    "widen": ["fc1"],
    "narrow": ["fc2"],
}


def _with_neighbours(frames: Tensor, *, step: int) -> Tensor:
    padded = functional.pad(frames, (0, 0, 1, 1))
    return torch.cat([padded[:, :-2:step], padded[:, 1:-1:step], padded[:, 2::step]], dim=2)


class Head(nn.Module):
    """Attentive mean and deviation over spans, then four class logits and the voice print."""

    def __init__(self) -> None:
        super().__init__()
        stages, width = BLOCKS + 1, 2 * WIDTH
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(stages))
        self.join = nn.Sequential(nn.Linear(stages * WIDTH, width), nn.GELU())
        self.attention = nn.Sequential(nn.Linear(width, 64), nn.Tanh(), nn.Linear(64, width))
        self.pooled_norm = nn.BatchNorm1d(2 * width)
        self.classes = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(2 * width, 128), nn.GELU(), nn.Linear(128, 4)
        )
        self.voice_print = nn.Sequential(
            nn.Linear(2 * width, PRINT_SIZE), nn.BatchNorm1d(PRINT_SIZE, affine=False)
        )

    def forward(self, stages: list[Tensor], spans: Tensor) -> tuple[Tensor, Tensor]:
        """Return logits and unit voice prints, with a row for each span of each input.

        `spans` has shape (batch, spans, steps), with ones where each lies.
        """
        normed = [norm(stage) for norm, stage in zip(self.norms, stages, strict=True)]
        frames = self.join(torch.cat(normed, dim=2))
        attention = self.attention(frames)
        with torch.autocast(frames.device.type, enabled=False):
            weights, frames = attention.float().softmax(dim=1), frames.float()
            total, weighted = spans @ weights + 1e-20, weights * frames
            mean = spans @ weighted / total
            variance = spans @ (weighted * frames) / total - mean * mean
        pooled = torch.cat([mean, variance.clamp(min=1e-4).sqrt()], dim=2).flatten(0, 1)
        pooled = self.pooled_norm(pooled)
        return self.classes(pooled).float(), functional.normalize(self.voice_print(pooled).float())


class VoiceNetwork(nn.Module):
    """The encoder and its head."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.head = Head()

    def forward(self, log_mel: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        """Return class logits and voice prints. One input's spans need no axis for the batch."""
        return self.head(self.encoder(log_mel), spans)
