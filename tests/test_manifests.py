"""The files that Supervisor, HACS and Docker read agree with each other and with the code."""

import argparse
import json
import re
import struct
import subprocess
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from packaging.requirements import Requirement

from custom_components.voice_presence.const import DEFAULT_PORT, DOMAIN
from tests.supervisor import ADDON, CONFIG, REPOSITORY
from wyoming_voice_presence import __version__, container
from wyoming_voice_presence.cli import serve

INTEGRATION = REPOSITORY / "custom_components" / DOMAIN
MANIFEST = json.loads((INTEGRATION / "manifest.json").read_text())


def read_yaml(path):
    return yaml.safe_load((REPOSITORY / path).read_text())


def serve_options():
    parser = argparse.ArgumentParser()
    serve.add_arguments(parser)
    return {action.dest: action for action in parser._actions}


def test_there_is_one_version_number():
    newest = re.search(r"^## (\S+)", (ADDON / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    assert {CONFIG["version"], MANIFEST["version"], newest} == {__version__}


def test_there_is_one_address():
    address = read_yaml("repository.yaml")["url"]
    assert CONFIG["url"] == MANIFEST["documentation"] == address
    assert MANIFEST["issue_tracker"] == f"{address}/issues"


def test_the_options_are_those_of_serve_and_are_explained():
    translations = read_yaml("addon/translations/en.yaml")
    manual = (ADDON / "DOCS.md").read_text()
    for names in (CONFIG["options"], CONFIG["schema"], translations["configuration"]):
        assert tuple(names) == container.OPTIONS
    for name in container.OPTIONS:
        option = serve_options()[name]
        if name not in container.SWITCHES:
            assert CONFIG["options"][name] == option.default
            assert CONFIG["schema"][name] == f"list({'|'.join(option.choices)})"
            assert all(f"`{word}`" in manual for word in option.choices)
        else:
            assert (CONFIG["options"][name], CONFIG["schema"][name]) == (True, "bool")
        assert translations["configuration"][name].keys() == {"name", "description"}
        assert f"`{name}`" in manual
    assert translations["network"].keys() == CONFIG["ports"].keys()


@pytest.mark.parametrize("language", ["de", "es", "fr", "it", "nl"])
def test_each_translation_is_whole_and_keeps_the_values_that_users_choose(language):
    def texts(language):
        file = read_yaml(f"addon/translations/{language}.yaml")
        options = file["configuration"].items()
        return file["network"] | {(n, key): text for n, own in options for key, text in own.items()}

    values = re.compile(r"fused|two_step|strict|\binfo\b|warning|voice-presence send")
    english, translated = texts("en"), texts(language)
    assert translated.keys() == english.keys()
    for key, text in translated.items():
        assert text != english[key]
        assert values.findall(text) == values.findall(english[key])


def test_everything_names_the_same_ports():
    port, web_port = urlsplit(container.DEFAULTS["uri"]).port, container.DEFAULTS["web_port"]
    dockerfile = (ADDON / "Dockerfile").read_text()
    assert port == DEFAULT_PORT
    assert CONFIG["ingress_port"] == web_port
    assert CONFIG["watchdog"] == f"tcp://[HOST]:[PORT:{port}]"
    assert CONFIG["ports"] == {f"{port}/tcp": None}, "no host port is published by default"
    assert f'"health-check.sh", "{port}"' in dockerfile
    [service] = read_yaml("compose.yaml")["services"].values()
    assert service["ports"] == [f"127.0.0.1:{each}:{each}" for each in (port, web_port)]
    assert service["volumes"] == [f"data:{container.DEFAULTS['data_dir']}"]


def test_discovery_reaches_the_integration():
    assert CONFIG["discovery"] == [container.DISCOVERY_SERVICE] == [MANIFEST["domain"]]


def test_the_addon_asks_for_no_privilege_and_keeps_all_its_data_in_backups():
    describing = {"name", "version", "slug", "description", "url", "arch", "homeassistant"}
    running = {"startup", "discovery", "watchdog", "ports", "options", "schema"}
    page = {"ingress", "ingress_port", "ingress_stream", "panel_icon"}
    assert CONFIG.keys() == describing | running | page


def test_supervisor_finds_only_one_addon():
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    files = subprocess.check_output(listing, cwd=REPOSITORY, text=True).splitlines()
    configs = [file for file in files if re.search(r"(^|/)config\.(json|ya?ml)$", file)]
    assert [Path(file) for file in configs if not file.startswith(".")] == [
        Path("addon/config.yaml")
    ]


def test_the_pins_satisfy_the_package():
    lines = (ADDON / "requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    assert all(re.fullmatch(r"[\d.]+", version) for version in pins.values())
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    for requirement in map(Requirement, project["dependencies"]):
        assert pins[requirement.name] in requirement.specifier, "run scripts/pin-requirements"
    assert pins["numpy"] in Requirement("numpy<2.4").specifier, "2.4 crashes on kvm64"


def test_hacs_finds_what_it_needs():
    hacs = json.loads((REPOSITORY / "hacs.json").read_text())
    assert hacs == {"name": MANIFEST["name"], "homeassistant": CONFIG["homeassistant"]}
    manifests = REPOSITORY.glob("custom_components/*/manifest.json")
    assert [manifest.parent for manifest in manifests] == [INTEGRATION]
    assert {"codeowners", "documentation", "issue_tracker", "version"} <= MANIFEST.keys()


def test_the_manifest_is_in_hassfests_order():
    keys = list(MANIFEST)
    assert keys == ["domain", "name", *sorted(keys[2:])]


@pytest.mark.parametrize(
    ("path", "size"),
    [
        (ADDON / "icon.png", (128, 128)),
        (ADDON / "logo.png", (250, 100)),
        (INTEGRATION / "brand/icon.png", (256, 256)),
        (INTEGRATION / "brand/icon@2x.png", (512, 512)),
        (INTEGRATION / "brand/logo.png", (640, 256)),
        (INTEGRATION / "brand/logo@2x.png", (1280, 512)),
    ],
)
def test_the_images_have_the_sizes_that_home_assistant_expects(path, size):
    assert struct.unpack_from(">x3s12xII", path.read_bytes()) == (b"PNG", *size)
