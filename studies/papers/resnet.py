"""ResNet-18 (He et al., 2016), with ImageNet weights under their usual names."""

from collections import OrderedDict

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn

PRETRAINED = "timm/resnet18.a1_in1k"
WIDTHS = (64, 128, 256, 512)


class ResidualBlock(nn.Module):  # type: ignore[misc, unused-ignore]
    """Two convolutions and a shortcut. A block that widens also halves the picture."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, padding=1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential()
        if stride > 1:
            self.downsample.append(nn.Conv2d(inputs, outputs, 1, stride, bias=False))
            self.downsample.append(nn.BatchNorm2d(outputs))

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        """Transform maps of shape (batch, channels, height, width)."""
        residual = self.bn2(self.conv2(self.bn1(self.conv1(maps)).relu()))
        return torch.relu(residual + self.downsample(maps))


def pretrained(classes: int) -> tuple[nn.Sequential, nn.Sequential]:
    """Return the first two stages, to stay frozen, and the last two with a new output layer."""
    layers: OrderedDict[str, nn.Module] = OrderedDict(
        conv1=nn.Conv2d(3, WIDTHS[0], 7, 2, padding=3, bias=False),
        bn1=nn.BatchNorm2d(WIDTHS[0]),
        relu=nn.ReLU(),
        pool=nn.MaxPool2d(3, 2, padding=1),
    )
    for stage, (inputs, outputs) in enumerate(zip((WIDTHS[0], *WIDTHS), WIDTHS, strict=False), 1):
        layers[f"layer{stage}"] = nn.Sequential(
            ResidualBlock(inputs, outputs), ResidualBlock(outputs, outputs)
        )
    weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
    nn.Sequential(layers).load_state_dict({k: v for k, v in weights.items() if k[:3] != "fc."})
    stages = list(layers.values())
    output = nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(WIDTHS[-1], classes)
    return nn.Sequential(*stages[:-2]).eval(), nn.Sequential(*stages[-2:], *output)
