"""Every link in the manual, and every link into it from the product, leads somewhere."""

import re
import shutil
import subprocess
from collections import Counter
from functools import cache
from urllib.parse import unquote

import pytest
import yaml
from markdown_it import MarkdownIt

from harness import REPOSITORY

ADDRESS = yaml.safe_load((REPOSITORY / "repository.yaml").read_text())["url"]
ACCOUNT = ADDRESS.split("/")[-2]


def git(*arguments, cwd=REPOSITORY):
    result = subprocess.run(["git", *arguments], cwd=cwd, capture_output=True, text=True)
    assert not result.stderr
    return result.stdout.splitlines()


PAGES = git("ls-files", "--cached", "--others", "--exclude-standard", "*.md")


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    return [link for each in inline if (link := each.attrs.get("href") or each.attrs.get("src"))]


def anchors(page):
    """Return the anchors that GitHub gives a page's headings."""
    seen, found = Counter(), set()
    for opening, heading in zip(tokens(page), tokens(page)[1:], strict=False):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            found.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    return found


def target(page, link):
    path = unquote(link).partition("#")[0]
    return (page.parent / path).resolve() if path else page


def resolves(page, link):
    file, anchor = target(page, link), unquote(link).partition("#")[2]
    return file.exists() and (not anchor or (file.suffix == ".md" and anchor in anchors(file)))


def local_links(name):
    return [link for link in links(REPOSITORY / name) if not re.match(r"\w+:", link)]


@pytest.mark.parametrize("name", PAGES)
def test_every_link_and_anchor_resolves(name):
    assert [link for link in local_links(name) if not resolves(REPOSITORY / name, link)] == []


def test_every_link_to_the_repository_resolves():
    start = f"{ADDRESS}/blob/main/"
    found = git("grep", "-IohE", f"{start}[A-Za-z0-9_./#-]*[A-Za-z0-9_]")
    assert found
    paths = {link.removeprefix(start) for link in found}
    assert [path for path in paths if not resolves(REPOSITORY / "README.md", path)] == []


def test_every_page_and_picture_can_be_reached_from_the_readme():
    reached, waiting = set(), [REPOSITORY / "README.md"]
    while waiting:
        if (page := waiting.pop()) not in reached:
            reached.add(page)
            if page.suffix == ".md" and page.exists():
                waiting += [target(page, link) for link in local_links(page)]
    assert [name for name in git("ls-files", "docs") if REPOSITORY / name not in reached] == []


def test_one_command_sets_the_address_everywhere_and_can_change_it_again(tmp_path):
    files = git("grep", "-Ilw", "-e", ACCOUNT, "-e", f"%2F{ACCOUNT}")
    for name in [*files, "scripts/set-address"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPOSITORY / name, tmp_path / name)
    git("init", "--quiet", "--initial-branch=main", cwd=tmp_path)
    git("add", ".", cwd=tmp_path)
    command = tmp_path / "scripts/set-address"

    assert subprocess.run([command, "example/hearing"]).returncode == 2
    subprocess.run([command, "https://github.com/an-example/hearing.git"], check=True)
    assert git("grep", "-E", f"([/@ ]|%2F){ACCOUNT}\\b", cwd=tmp_path) == []
    assert yaml.safe_load((tmp_path / "repository.yaml").read_text()) == {
        "name": "Voice Presence",
        "url": "https://github.com/an-example/hearing",
        "maintainer": "an-example",
    }
    subprocess.run([command, ADDRESS], check=True)
    assert git("diff", "--name-only", cwd=tmp_path) == []
