import pytest

from entaug.conf.declaring import SettingsError
from entaug.conf.settings import Settings


def test_strings_from_widgets_become_values():
    settings = Settings.read(
        {"n": "10", "budget": "None", "shards": "TRUE", "model": "", "exclude": "a", "Min-Count": 2}
    )
    assert settings == Settings(n=10, budget=None, shards=True, exclude=("a",), min_count=2)


def test_flags_override_the_file(tmp_path):
    (tmp_path / "a.yaml").write_text("source-lang: no\nn: 5\nseed: 2\nexclude: [a, b]\nbudget: null\n")
    settings = Settings.read({"config": tmp_path / "a.yaml", "n": 7})
    assert settings == Settings(source_lang="no", n=7, seed=2, exclude=("a", "b"), budget=None)


def test_the_papers_preset_has_no_budget():
    assert Settings.read({"config": "paper"}) == Settings(
        budget=None, caution=0, min_count=5, names_per_pair=1, factors="both"
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"budgte": 1}, "Unknown setting: budgte. Did you mean budget"),
        ({"budget": "10%"}, "--budget must be a number of 0 or more"),
        ({"budget": "nan"}, "--budget must be"),
        ({"window": 0}, "--window must be a whole number from 1 to 100"),
        ({"factors": "all"}, "one of auto, uniform, difficulty"),
        ({"encoding": "ansi-x"}, "an encoding that Python knows"),
        ({"config": "missing.yaml"}, "Cannot read --config missing.yaml"),
    ],
)
def test_a_bad_setting_is_named(given, message):
    with pytest.raises(SettingsError, match=message):
        Settings.read(given)
