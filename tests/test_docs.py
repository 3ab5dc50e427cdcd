"""What the docs show: the tutorial and its notebook run, every command is valid, and every link leads somewhere."""

import re
import runpy
import shlex
import subprocess
import sys
import types
from pathlib import Path

import pytest

from entaug.jobs.cli import main
from entaug.jobs.cli.flags import parse
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(page):
    blocks = re.findall(r"^```\w*\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True) for line in lines if re.match("entaug |ct2-", line)]


@pytest.fixture(scope="module")
def tutorial(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    (folder / "examples").symlink_to(ROOT / "examples")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for program, *arguments in commands(ROOT / "docs/tutorial.md"):
            if program == "entaug":
                main(arguments)
            else:
                subprocess.run([Path(sys.executable).with_name(program), *arguments], check=True)
    return folder / "out"


@pytest.mark.download
def test_the_tutorial_finds_two_names_and_fixes_them_in_both_ways(tutorial):
    rows = (tutorial / "found/latest/missed.tsv").read_text(encoding="utf-8").splitlines()[1:]
    assert {row.split("\t")[1] for row in rows} == {"Diadème Blanc", "Braisecombe"}
    for name in ("glossary.fr", "tuned.fr"):
        title, place, plain = (tutorial / name).read_text(encoding="utf-8").splitlines()
        assert ("Diadème Blanc" in title, "Braisecombe" in place, plain) == (
            True,
            True,
            "La maison est petite.",
        )


@pytest.mark.download
def test_the_tutorials_notebook_does_the_same(tutorial, spark, capsys):
    values = {"tagger": "builtin", "output": str(tutorial)}  # There, it finds its work done.
    values |= {
        side: str(ROOT / f"examples/finetune/corpus.{lang}")
        for side, lang in (("source", "en"), ("target", "fr"))
    }
    widgets, pages = types.SimpleNamespace(text=values.setdefault, get=values.__getitem__), []
    names = {"spark": spark, "dbutils": types.SimpleNamespace(widgets=widgets), "displayHTML": pages.append}
    runpy.run_path(ROOT / "examples/fix_names.py", names)
    assert "gets 2 names wrong" in pages[0]
    assert capsys.readouterr().out.count("Diadème Blanc") == 2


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
