import sys
from importlib import metadata

import pytest

from entaug.conf.declaring import SettingsError
from entaug.conf.finetuning import FinetuneSettings
from entaug.conf.settings import Settings
from entaug.jobs.cli import main
from entaug.jobs.cli.commands import read_settings


def test_strings_from_widgets_become_values():
    settings = Settings.read(
        {"n": "10", "budget": "None", "shards": "TRUE", "model": "", "exclude": "a", "Min-Count": 2}
    )
    assert settings == Settings(n=10, budget=None, shards=True, exclude=("a",), min_count=2)


def test_flags_override_the_file(tmp_path):
    (tmp_path / "a.yaml").write_text("source-lang: no\nn: 5\nseed: 2\nexclude: [a, b]\nbudget: null\n")
    settings = Settings.read({"config": tmp_path / "a.yaml", "n": 7})
    assert settings == Settings(source_lang="no", n=7, seed=2, exclude=("a", "b"), budget=None)


def test_the_papers_preset_has_no_budget_unless_a_flag_gives_one():
    assert Settings.read({"config": "paper"}).budget is None
    assert Settings.read({"config": "paper", "budget": "0.3"}).budget == 0.3


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"budgte": 1}, "Unknown setting: budgte. Did you mean budget"),
        ({"budget": "10%"}, "--budget must be a number of 0 or more"),
        ({"budget": "nan"}, "--budget must be"),
        ({"window": 0}, "--window must be a whole number from 1 to 100"),
        ({"factors": "all"}, "one of uniform, difficulty"),
        ({"encoding": "ansi-x"}, "an encoding that Python knows"),
        ({"config": "missing.yaml"}, "Cannot read --config missing.yaml"),
    ],
)
def test_a_bad_setting_is_named(given, message):
    with pytest.raises(SettingsError, match=message):
        Settings.read(given)


def test_one_file_serves_several_commands_but_a_misspelt_setting_is_refused(write):
    file = write("all.yaml", "rank: 8", "budget: 0.2", "seed: 3")
    assert read_settings(Settings, {"config": file}) == Settings(budget=0.2, seed=3)
    assert read_settings(FinetuneSettings, {"config": file}) == FinetuneSettings(rank=8, seed=3)
    with pytest.raises(SettingsError, match="Unknown setting: rnak"):
        read_settings(Settings, {"config": write("bad.yaml", "rnak: 8")})


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"entaug {metadata.version('entaug')}\n"


def test_a_missing_extra_is_named_before_any_work(monkeypatch, refusal, tmp_path):
    monkeypatch.setitem(sys.modules, "sudachidict_core", None)
    flags = ["--input=none.tsv", "--source-lang=ja-Jpan-JP", "--target-lang=en", f"--output={tmp_path}"]
    assert refusal("augment", *flags).endswith("pip install 'entaug[ja]'")
