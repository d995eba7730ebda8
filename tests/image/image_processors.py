"""The pinned set on emulated processors. Int8 arithmetic may differ from one to the next."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from tests.corpus import clips, speaker_model_path, voice
from tests.image.conftest import output_of
from tests.supervisor import Supervisor, container, write_options

ARM_PYTHON = Path(os.environ["ARM_PYTHON"])
ARM_LIBRARIES = "/usr/aarch64-linux-gnu/lib"
# Proxmox's default, and AVX2 without VNNI.
X86 = {"kvm64": "kvm64", "Haswell": "Haswell-noTSX,-pcid,-x2apic,-tsc-deadline,-invpcid"}
# Raspberry Pi 4 and 5, with their part numbers and features. Only the 5 has int8 dot products.
ARM = {
    "cortex-a72": ("0xd08", "fp asimd crc32 cpuid"),
    "cortex-a76": ("0xd0b", "fp asimd crc32 cpuid atomics fphp asimdhp asimdrdm asimddp"),
}


@pytest.fixture(scope="module")
def arm_wheels(image, tmp_path_factory):
    folder = tmp_path_factory.mktemp("aarch64")
    platform = [
        "--python-version",
        image.python_version,
        "--python-platform",
        "aarch64-manylinux_2_36",
    ]
    wheels = ["--only-binary", ":all:", "--requirements", image.workdir / "requirements.txt"]
    output_of(
        os.environ["UV"],
        "pip",
        "install",
        "--quiet",
        "--compile-bytecode",
        *platform,
        *wheels,
        "--target",
        folder,
    )
    return folder


@pytest.fixture(params=[*X86, *ARM])
def python(request, image, tmp_path, monkeypatch):
    """Return the command that runs the image's Python on a processor."""
    monkeypatch.delenv("OPENBLAS_CORETYPE", raising=False)  # It would name the host's.
    if request.param in X86:
        # qemu 7.2 crashes on the gathers in NumPy's AVX2 loops. ONNX Runtime still uses AVX2.
        no_gathers = ("-E", "NPY_DISABLE_CPU_FEATURES=AVX2") * (request.param == "Haswell")
        return ("qemu-x86_64", "-cpu", X86[request.param], *no_gathers, image.python)
    if not ARM_PYTHON.exists():
        pytest.skip("no Arm Python: scripts/test-image gets one with micromamba")
    # qemu looks here first. ONNX Runtime crashes on finding an x86 processor in /proc/cpuinfo.
    root = tmp_path / "root"
    (root / "proc").mkdir(parents=True)
    (root / "lib").symlink_to(ARM_LIBRARIES)
    part, features = ARM[request.param]
    core = f"Features: {features}\nCPU implementer: 0x41\nCPU architecture: 8\nCPU part: {part}\n"
    cores = (f"processor: {number}\n{core}" for number in range(os.cpu_count()))
    (root / "proc/cpuinfo").write_text("\n".join(cores))
    wheels = f"PYTHONPATH={request.getfixturevalue('arm_wheels')}"
    return ("qemu-aarch64", "-cpu", request.param, "-L", root, "-E", wheels, ARM_PYTHON)


@cache
def verdicts(python, engine, workdir):
    files = [clip for person in ("man", "woman", "child") for clip in voice(person)[:2]]
    classify = ["classify", "--json", "--engine", engine, "--data-dir", workdir / "none"]
    noise = clips("noise.csv", split="dev")[0]
    lines = output_of(
        *python, "-m", "wyoming_voice_presence", *classify, *files, noise, cwd=workdir
    )
    return [json.loads(line) for line in lines.splitlines()]


def test_every_pin_has_an_aarch64_wheel(arm_wheels):
    assert list(arm_wheels.glob("onnxruntime/capi/*aarch64*.so"))
    assert not list(arm_wheels.rglob("*x86_64*.so"))


@pytest.mark.parametrize("engine", ["fused", "two_step"])
def test_the_classes_are_those_of_this_processor(image, python, engine):
    native = verdicts((image.python,), engine, image.workdir)
    emulated = verdicts(python, engine, image.workdir)
    classes = [verdict["speaker_class"] for verdict in native]
    assert {"male", "child"} <= set(classes)
    assert [verdict["speaker_class"] for verdict in emulated] == classes
    difference = max(
        abs(chance - ours["probabilities"][name])
        for ours, theirs in zip(native, emulated, strict=True)
        for name, chance in theirs["probabilities"].items()
    )
    print(f"Largest difference in a probability: {difference:.4f}")
    assert difference < 0.05


CHECK_AND_EMBED = """
import json, pathlib, sys
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.classify.speaker_model import load_speaker_model
model, clip = map(pathlib.Path, sys.argv[1:])
print(json.dumps(load_speaker_model(model).embed(read_audio(clip)[:32000]).tolist()))
"""


def test_the_speaker_model_passes_its_check_and_gives_this_processors_print(image, python):
    arguments = ("-c", CHECK_AND_EMBED, speaker_model_path(), voice("woman")[0])
    native, emulated = (
        json.loads(output_of(*each, *arguments, cwd=image.workdir))
        for each in ((image.python,), python)
    )
    cosine = np.dot(native, emulated)
    print(f"Cosine with the native print: {cosine:.6f}")
    assert cosine > 0.999


def test_the_addon_starts(image, python, tmp_path):
    write_options(tmp_path)
    entry_point = [*python, *image.entry_point[1:]]
    inside = {"env": image.env, "cwd": image.workdir}
    with (
        Supervisor() as supervisor,
        container(entry_point, tmp_path, supervisor=supervisor, **inside) as addon,
    ):
        assert supervisor.next_discovery()["port"] == addon.port
        assert addon.stop() == 0
