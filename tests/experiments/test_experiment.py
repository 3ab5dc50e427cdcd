"""Every arm, end to end, with real Spark and real fairseq."""

import csv
import json
from contextlib import contextmanager
from dataclasses import replace

import pytest

from entaug.conf.experiments import ExperimentSettings
from entaug.jobs.cli import main
from entaug.jobs.experiments import experiment
from entaug.jobs.experiments.arms import BASELINE, RECIPE, Arms, _as_mined, _as_trained
from entaug.lib.entries import Entry, to_table
from entaug.lib.errors import EntaugError
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.experiments.subwords import Subwords
from entaug.lib.models.fairseq.files import find_checkpoint
from entaug.lib.storage.folders import claim
from entaug.lib.storage.location import Location
from tests.conftest import ROOT
from tests.stores.volume import as_a_volume

# One arm of each kind, since each trains a model.
ARMS = ("baseline", "ours", "control", "uniform", "lexical", "placeholder", "termmind", "template-ours")
DICTIONARY = ROOT / "examples" / "sample" / "dictionary.tsv"


def lines(file):
    return file.read_text(encoding="utf-8").splitlines()


def pairs(folder, part="train"):
    return list(zip(lines(folder / f"{part}.zh"), lines(folder / f"{part}.en"), strict=True))


def current(folder, arm):
    """A volume has no link `latest`."""
    corpus = folder / arm / "corpus"
    return corpus / json.loads((corpus / "manifest.json").read_bytes())["path"]


def entities(folder, arm):
    return list(csv.DictReader(lines(current(folder, arm) / "entities.tsv"), delimiter="\t"))


@pytest.fixture(scope="module")
def flags(tiny, tmp_path_factory):
    settings = ["--holdout", f"--dictionary={DICTIONARY}", "--budget=0.5", "--beam=1", "--parallel=2"]
    return ["experiment", *tiny, *settings, f"--output={tmp_path_factory.mktemp('experiment')}"]


@pytest.fixture(scope="module")
def folder(flags, spark):
    with as_a_volume(ROOT / flags[-1].partition("=")[2]) as folder:
        main([*flags, "--arms", *ARMS, "--seeds=1,2"])
    return folder


def test_every_arm_is_in_the_table(folder):
    scores = json.loads((folder / "results" / "held-out" / "scores.json").read_text(encoding="utf-8"))
    assert tuple(scores["arms"]) == ARMS
    assert {system["name"] for system in scores["systems"]} == {*ARMS, "baseline-seed2", "ours-seed2"}
    assert all(cells["seconds"]["mean"] > 0 for cells in scores["arms"].values())
    assert scores["segments"] == len(pairs(folder / "held-out", "test"))
    assert 0 < scores["ours_against_control"]["accuracy"] <= 1
    assert (folder / "results" / "held-out" / "report.html").exists()


def test_a_second_seed_has_its_own_baseline_and_its_own_pairs(folder):
    manifest = json.loads((current(folder, "ours-seed2") / "manifest.json").read_bytes())
    assert manifest["difficulty"]["model"] == str(folder / "baseline-seed2" / "model" / "checkpoint.pt")
    first, second = (ModelFolder(folder / name / "model") for name in ("ours", "ours-seed2"))
    assert (second.recipe["seed"], second.subwords.digest()) == (2, first.subwords.digest())
    assert second.recipe["corpus"] != first.recipe["corpus"]


def test_the_arms_share_subwords_steps_and_seed_but_not_their_data(folder):
    models = [ModelFolder(folder / arm / "model") for arm in ARMS]
    assert (
        len({(model.subwords.digest(), model.recipe["steps"], model.recipe["seed"]) for model in models}) == 1
    )
    assert len({(model.recipe["corpus"], model.recipe["method"]) for model in models}) == len(models)
    assert (
        json.loads((folder / "uniform/corpus/manifest.json").read_bytes())["settings"]["factors"] == "uniform"
    )
    assert models[ARMS.index("template-ours")].recipe["corpus"] == models[ARMS.index("ours")].recipe["corpus"]
    for arm, marker in (("placeholder", "[LOC0]"), ("termmind", "[/TERM]"), ("template-ours", "[C0]")):
        assert any(line.startswith(marker) for line in lines(folder / arm / "model" / "dict.zh.txt"))


def test_ours_is_scored_by_the_baseline_and_has_no_test_sentence(folder):
    latest = current(folder, "ours")
    manifest = json.loads((latest / "manifest.json").read_text(encoding="utf-8"))
    assert manifest["difficulty"]["model"] == str(folder / "baseline" / "model" / "checkpoint.pt")
    assert set(pairs(latest)).isdisjoint(pairs(folder / "held-out", "test"))


def test_the_lexical_arm_is_scored_by_no_model(folder):
    manifest = json.loads((current(folder, "lexical") / "manifest.json").read_bytes())
    assert manifest["settings"]["model"] == ""
    assert len({row["difficulty"] for row in entities(folder, "lexical")}) > 1


def test_the_control_repeats_each_names_own_pairs_to_as_many_subwords(folder):
    real, control = pairs(folder / "held-out"), pairs(folder / "control" / "corpus")
    added, cut = (
        control[len(real) :],
        Subwords(ModelFolder(folder / "baseline" / "model").subwords).of_sentence,
    )
    assert control[: len(real)] == real
    assert set(added) <= set(real)
    repeated, synthetic = (
        sum(len(cut(side)) for pair in own for side in pair)
        for own in (added, pairs(current(folder, "ours"))[len(real) :])
    )
    assert repeated == pytest.approx(synthetic, rel=0.03)
    for row in entities(folder, "ours"):
        assert (
            not int(row["count"])
            or sum(row["target"] in pair[1] for pair in added) >= int(row["written"]) // 2
        )


def test_a_rerun_trains_nothing_and_takes_a_terminology_test_set(folder, flags, tmp_path, capsys):
    term = '<term id="1" src="荷兰" tgt="Netherlands|Holland"> {} </term>'
    for lang, text in (
        ("zh", f"他们 在 {term.format('荷兰')} 。"),
        ("en", f"In the {term.format('Netherlands')} ."),
    ):
        sgm = f'<doc docid="a">\n<seg id="4"> {text} </seg>\n</doc>'
        (tmp_path / f"terms.{lang}.sgm").write_text(sgm, encoding="utf-8")
    before = {file: file.stat().st_mtime_ns for file in folder.rglob("*.pt")}
    test = [f"--test-source={tmp_path / 'terms.zh.sgm'}", f"--test-target={tmp_path / 'terms.en.sgm'}"]
    main([*flags, "--arms=ours,lexical", *test])
    assert {file: file.stat().st_mtime_ns for file in folder.rglob("*.pt")} == before
    printed = capsys.readouterr().out
    assert "entities:tags" in printed
    assert "left out by --arms or --seeds: baseline-seed2, control, ours-seed2," in printed
    assert len(lines(folder / "results" / "terms" / "ours")) == 1


@pytest.mark.parametrize(("setting", "value"), [("--budget", "0.2"), ("--model", "{}/control/model")])
def test_a_trained_arms_corpus_is_not_replaced(folder, flags, capsys, setting, value):
    before = (folder / "ours" / "corpus" / "manifest.json").read_bytes()
    with pytest.raises(SystemExit):
        main([*flags, "--arms=control", setting, value.format(folder)])
    assert f"ours was trained with another {setting}" in capsys.readouterr().err
    assert (folder / "ours" / "corpus" / "manifest.json").read_bytes() == before


@contextmanager
def edited(file, change):
    before = file.read_bytes()
    stored = json.loads(before)
    change(stored)
    file.write_text(json.dumps(stored))
    try:
        yield
    finally:
        file.write_bytes(before)


def test_a_control_of_another_corpus_is_refused(folder, flags, capsys):
    with edited(folder / "experiment.json", lambda kept: kept.update(control="0")), pytest.raises(SystemExit):
        main([*flags, "--arms=control"])
    assert "control was matched to another corpus of ours" in capsys.readouterr().err


def test_a_first_releases_experiment_goes_on_with_its_settings_stated(folder, flags, capsys):
    def older_manifest(manifest):
        manifest["entaug"] = "0.1.0"
        for name in ("caution", "names_per_pair", "dose"):
            del manifest["settings"][name]

    def older_recipe(kept):
        del kept["dictionary"], kept["control"]

    with (
        edited(folder / "ours" / "corpus" / "manifest.json", older_manifest),
        edited(folder / "experiment.json", older_recipe),
    ):
        main([*flags, "--arms=ours,control", "--caution=0", "--min-count=5"])
    printed = capsys.readouterr()
    assert "ours against the control" in printed.out
    assert "An earlier release matched control in pairs" in printed.err
    assert "go on with that" not in printed.err


def test_a_repeated_arm_must_be_among_the_arms(flags, capsys):
    with pytest.raises(SystemExit):
        main([*flags, "--repeated=uniform"])
    assert "--repeated has uniform, which --arms lacks" in capsys.readouterr().err


def test_an_experiment_that_scores_nothing_fails(folder, tmp_path):
    for lang, text in (("zh", "谢谢\n"), ("en", "Thanks\n")):
        (tmp_path / f"plain.{lang}").write_text(text, encoding="utf-8")
    settings = ExperimentSettings(source_lang="zh", target_lang="en", arms=("baseline",))
    test = experiment._Test.read(tmp_path / "plain.zh", tmp_path / "plain.en", settings)
    arms = Arms(settings, folder)
    experiment._output(arms, "plain", "baseline").write(b"Thanks\n")
    with pytest.raises(EntaugError, match=r"No test set could be scored\. plain: "):
        experiment._evaluate_all(settings, arms, {"plain": test}, {})
    held_out = experiment._Test.read(folder / "held-out/test.zh", folder / "held-out/test.en", settings)
    tables = experiment._evaluate_all(settings, arms, {"plain": test, "held-out": held_out}, {})
    assert ["Not scored" in table for table in tables] == [True, False]


def test_a_rivals_model_scores_no_difficulty(folder):
    with pytest.raises(EntaugError, match="--method template"):
        find_checkpoint(str(folder / "template-ours" / "model"), ("zh", "en"))


def test_an_experiment_needs_a_test_set(tiny, tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["experiment", *tiny, f"--output={tmp_path}"])
    assert "nothing to test on" in capsys.readouterr().err


def test_an_experiment_mines_its_dictionary_once_and_tests_other_names(tiny, spark, tmp_path):
    command = ["experiment", *tiny, "--holdout", "--arms=baseline,ours", "--tagger=builtin"]
    command += [f"--names={DICTIONARY}", f"--output={tmp_path / 'experiment'}"]
    main([*command, "--beam=1"])
    scores = json.loads((tmp_path / "experiment" / "results" / "held-out" / "scores.json").read_bytes())
    assert list(scores["arms"]) == ["baseline", "ours"]
    # Its dictionary is mined, and the arms must doubt it as a run of their own would.
    assert all(float(row["certainty"]) < 1 for row in entities(tmp_path / "experiment", "ours"))
    before = (tmp_path / "experiment" / "dictionary.tsv").read_bytes()
    with pytest.raises(SystemExit):
        main([*command, "--min-count=5"])
    assert (tmp_path / "experiment" / "dictionary.tsv").read_bytes() == before


def test_a_mined_entry_keeps_its_certainty_when_reading_respells_it(tmp_path):
    mined, given = Location.of(tmp_path / "mined.parquet"), Entry("荷兰", "Netherlands", "LOC")
    mined.write_table(to_table([Entry("D’Arcy", "D'Arcy", "PER", certainty=0.5)]))
    respelt, other = _as_mined([Entry("D'Arcy", "D'Arcy", "PER"), given], mined)
    assert (respelt.mined, respelt.certainty, other) == (True, 0.5, given)


@pytest.mark.parametrize(("arm", "factors"), [("ours", "both"), ("uniform", "uniform")])
def test_an_experiment_from_before_auto_keeps_its_budget_and_factors(tmp_path, arm, factors):
    (tmp_path / arm / "model").mkdir(parents=True)
    (tmp_path / arm / "model" / "checkpoint.pt").touch()
    (tmp_path / arm / "corpus").mkdir()
    stored = {
        "format_version": 1,
        "entaug": "0",
        "version": "a",
        "path": "a",
        "settings": {"budget": 0.5, "short_hosts": 0.1, "factors": factors},
        "counts": {},
    }
    (tmp_path / arm / "corpus" / "manifest.json").write_text(json.dumps(stored))
    then = ExperimentSettings(budget=0.5, short_hosts=0.1, names_per_pair=1, caution=0, dose=0)
    for stated in (ExperimentSettings(), ExperimentSettings(budget=0.5, short_hosts=0.1), then):
        assert _as_trained(stated, tmp_path) == then
    assert _as_trained(ExperimentSettings(budget=0.2), tmp_path).budget == 0.2


def test_mined_names_never_score_the_arms():
    assert experiment._tagger(ExperimentSettings(target_lang="en")) == "dslim/bert-base-NER"
    assert not experiment._tagger(ExperimentSettings(target_lang="de", names="names.tsv"))
    with pytest.raises(EntaugError, match="Give a list of names as --names"):
        experiment._tagger(ExperimentSettings(target_lang="de"))


def test_the_baseline_does_not_train_on_a_test_set(tiny, spark, tmp_path):
    sample = ROOT / "examples" / "sample"
    tested = lines(sample / "sample.en")[:20]
    (tmp_path / "test.en").write_text("\n".join(tested), encoding="utf-8")
    settings = ExperimentSettings.read(
        {flag[2:].replace("-", "_"): value for flag, value in (one.split("=") for one in tiny)}
    )
    arms = Arms(
        replace(settings, dictionary=str(DICTIONARY), test_target=(str(tmp_path / "test.en"),)),
        tmp_path / "out",
    )
    claim(arms.folder, RECIPE)
    arms.prepare(spark)
    arms.encode(spark, BASELINE)
    trained = arms.model(BASELINE).text("en").read().decode().splitlines()
    assert len(trained) == sum(line not in tested for line in lines(sample / "sample.en"))
