"""What the docs show: every command is valid, and every link leads somewhere. finetuning/test_tutorial.py runs some."""

import re
import runpy
import shlex

import pytest

from entaug.jobs.cli.flags import parse
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(page):
    blocks = re.findall(r"^```\w*\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True) for line in lines if re.match("entaug |ct2-", line)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_has_valid_settings(page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "settings.yaml").touch()
    monkeypatch.chdir(tmp_path)
    for program, *arguments in commands(page):
        if program == "entaug" and arguments != ["--version"]:
            given = re.sub(r"\[.*?\]|…", "", shlex.join(arguments)).replace("es|en", "es")
            assert parse([one for one in shlex.split(given) if one.strip()])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_reference_is_up_to_date():
    made = runpy.run_path(ROOT / "docs/make_reference.py")
    assert made["PAGE"].read_text(encoding="utf-8") == made["page"](), "Run: python docs/make_reference.py"
