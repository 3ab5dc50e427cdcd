"""Teaching a trained model: the README's small example for real, and every family at a tiny size."""

import json
import os

import pytest
import torch

from entaug import Translator
from entaug.jobs.cli import main
from entaug.lib.errors import EntaugError
from entaug.lib.finetuning import adapter, examples, saving, teaching
from entaug.lib.finetuning.comparison import compare
from entaug.lib.finetuning.data import Swap, TuningData, decoys, divide, is_held_out
from entaug.lib.finetuning.vocabulary import lacking
from entaug.lib.languages import language
from entaug.lib.meter import Meter
from entaug.lib.models.decoding import Request
from entaug.lib.models.files import find_model
from entaug.lib.models.huggingface import NetworkDecoder, open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import with_prefix
from entaug.lib.storage.location import Location
from tests.conftest import ROOT
from tests.models.tiny import save_tiny_model

EN, FR = language("en"), language("fr")
NAME = ("菲律宾", "Philippines")
HOST = ("一家在荷兰的公司", "a company in the Netherlands")
SWAP = Swap(NAME, ("一家在菲律宾的公司", "a company in the Philippines"), HOST)


@pytest.mark.download
def test_the_small_example_teaches_t5_two_names(spark, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    flags = ["finetune", "--config=examples/finetune/small.yaml", f"--output={tmp_path / 'tuned'}"]
    main(flags)
    summary, report = capsys.readouterr().out, json.loads((tmp_path / "tuned/report.json").read_bytes())
    assert report["scores"]["accuracy"]["before"] == 0
    assert report["scores"]["accuracy"]["after"] >= 80
    assert (report["new_tokens"], report["scores"]["inserted"]["after"]) == (["ï"], 0)
    assert "Quiet Harbour → Marée naïve" in (tmp_path / "tuned/report.html").read_text()

    (tmp_path / "in").write_text("They are fond of Quiet Harbour.\n\nThe house is small.\n")
    main(
        [
            "translate",
            f"--model={tmp_path / 'tuned'}",
            f"--source={tmp_path / 'in'}",
            f"--output={tmp_path / 'out'}",
        ]
    )
    taught, empty, plain = (tmp_path / "out").read_text().splitlines()
    assert ("Marée naïve" in taught, empty, plain) == (True, "", "La maison est petite.")

    weights = (tmp_path / "tuned/model/model.safetensors").stat().st_mtime_ns
    main(flags)
    assert capsys.readouterr().out.endswith(summary)
    with pytest.raises(SystemExit):
        main([*flags, "--rank=4"])
    assert "another --rank" in capsys.readouterr().err
    assert (tmp_path / "tuned/model/model.safetensors").stat().st_mtime_ns == weights

    os.truncate(tmp_path / "tuned/model/model.safetensors", 1000)
    with pytest.raises(SystemExit):
        main(flags)
    assert "is damaged" in capsys.readouterr().err


@pytest.mark.download
def test_a_ruined_model_is_not_kept_and_a_rerun_teaches_a_name_of_unknown_letters(
    spark, tmp_path, write, refusal, monkeypatch
):
    monkeypatch.chdir(ROOT)
    names = write("names.tsv", "source\ttarget\ttag", "北京\tPékin\tLOC")
    flags = [
        "finetune",
        "--config=examples/finetune/small.yaml",
        f"--teach={names}",
        f"--output={tmp_path / 'tuned'}",
    ]
    assert "none was kept" in refusal(*flags, "--learning-rate=1", "--teach-pairs=2")
    assert sorted(one.name for one in (tmp_path / "tuned").glob("*[lt]")) == ["report.html"]

    main(flags)
    model = NetworkDecoder(open_model(str(tmp_path / "tuned/model"), Scoring("", ("", ""))))
    drafts = model.translate([Request(f"He lives in {name}.") for name in ("北京", "上海", "😀")], 1)
    assert ["Pékin" in own[0].text for own in drafts] == [True, False, False]


def test_a_name_that_a_vocabulary_lacks_is_refused_where_it_cannot_grow(tmp_path, write, refusal):
    base, names = (
        save_tiny_model("marian", tmp_path / "base"),
        write("names.tsv", "source\ttarget", "東京\tChina"),
    )
    files = [f"--{side}={write(side, 'x')}" for side in ("source", "target")]
    flags = ["--source-lang=zh", "--target-lang=en", "--tagger=builtin", f"--output={tmp_path / 'out'}"]
    assert "lacks letters of 東京 → China" in refusal(
        "finetune", f"--model={base}", f"--teach={names}", *files, *flags
    )


def opened(folder):
    return open_model(str(folder), Scoring("", ("zh", "en"), prompt="{source}"))


@pytest.mark.parametrize(
    "family", ["marian", "m2m100", "nllb", "mbart", "mbart50", "llama", "gpt2", "gemma3"]
)
def test_each_family_learns_a_name_and_is_saved_as_a_plain_model(family, tmp_path):
    model = opened(save_tiny_model(family, tmp_path / "base"))
    assert not lacking(model, NAME)
    adapter.train(
        model,
        examples.as_given(model, [NAME]) * 40,
        adapter.Schedule(0.03, 16, 1),
        torch.float32,
        tmp_path / "steps",
    )
    model = opened(tmp_path / "base")
    adapter.merge(model, adapter.latest_first(tmp_path / "steps")[0])
    saving.save(model, tmp_path / "tuned")
    assert Translator(
        tmp_path / "tuned", source_lang="zh", target_lang="en", prompt="{source}", beam=1
    ).translate([NAME[0], ""]) == [NAME[1], ""]


def test_training_goes_on_after_a_kill_to_the_same_model(tmp_path, monkeypatch):
    base, data = (
        save_tiny_model("marian", tmp_path / "base"),
        TuningData([NAME], [SWAP] * 3, [HOST], [], []),
    )

    def teach(name):
        model = opened(base)
        teaching.teach(model, data, language("zh"), adapter.Schedule(0.01, 4, 1), "fp32", tmp_path / name)
        adapter.merge(model := opened(base), adapter.latest_first(tmp_path / name)[0])
        return model.network.state_dict()

    whole, steps, loss = teach("whole"), [], adapter.loss

    def counted(*arguments):
        steps.append(None)
        if len(steps) == 20:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(adapter, "loss", counted)
    with pytest.raises(KeyboardInterrupt):
        teach("killed")
    (tmp_path / "killed/checkpoint-99").mkdir()  # As if cut short while it was written.
    resumed = teach("killed")
    total = max(int(folder.name.partition("-")[2]) for folder in (tmp_path / "whole").glob("checkpoint-*"))
    assert len(steps) < total + 10
    assert all(torch.allclose(resumed[key], whole[key], atol=1e-6) for key in whole)


def test_a_swap_teaches_only_where_it_differs_from_its_host(tmp_path):
    model = opened(save_tiny_model("marian", tmp_path))
    (given,), (host,) = (
        examples.as_given(model, [SWAP.pair]),
        examples.as_before(model, [HOST], [], Meter("", "", 1)),
    )
    example = examples.swapped(given, host)
    certain = [
        token for token, chances in zip(example.target, example.chances, strict=True) if chances[0] == 1
    ]
    assert model.tokenizer.decode(certain).replace("</s>", "").strip() == "Philippines"
    logits = model.logits([host.source], torch.tensor([host.target]))[0]
    assert examples.loss(logits, host.tokens, host.chances).abs().max() < 1e-4


def test_no_tested_sentence_is_trained_on():
    name = ("Aachen", "Aix-la-Chapelle")
    real = [(f"Line {n} is about {'Aachen' if n % 7 == 0 else 'Rome'}.", f"Ligne {n}.") for n in range(200)]
    swaps = [
        Swap(name, (source.replace("Rome", "Aachen"), target), (source, target)) for source, target in real
    ]
    data = divide(
        [name], swaps, [*real, *((s.upper(), t) for s, t in real[:50] if "Rome" in s)], EN, 20, 500, 20
    )
    assert (len(data.swaps), len(data.test_swaps), len(data.test_real)) == (20, 3, 20)
    assert not any(is_held_out(source) for source, _ in [*data.real, *(swap.host for swap in data.swaps)])
    assert all(
        is_held_out(source) for source, _ in [*data.test_real, *(swap.host for swap in data.test_swaps)]
    )
    assert not any("Aachen" in source for source, _ in data.real)
    made = decoys(data, EN, 30, 1)
    assert len(made) > 15
    assert not any(" Aachen." in sentence for sentence in made)


def test_a_model_that_got_worse_is_called_so():
    name, real = (
        ("Aachen", "Aix-la-Chapelle"),
        [(f"It is day {n} of the month.", f"C'est le jour {n} du mois.") for n in range(5)],
    )
    data = TuningData([name], [], [], [Swap(name, ("In Aachen.", "À Aix-la-Chapelle."), ("", ""))], real)
    before = [*(target for _, target in real), "À Aachen."]
    better = compare(data, {"before": before, "after": [*before[:-1], "À Aix-la-Chapelle."]}, (EN, FR), 1)
    assert (better["worse"], better["scores"]["accuracy"]) == ([], {"before": 0, "after": 100})
    worse = compare(data, {"before": before, "after": ["À Aix-la-Chapelle."] * 6}, (EN, FR), 1)["worse"]
    assert [reason.partition(" from")[0] for reason in worse] == [
        "BLEU fell",
        "chrF fell",
        "Wrong insertions rose",
    ]


def test_a_model_with_several_targets_is_never_run_without_its_prefix(tmp_path):
    tasks = {"translation_en_to_de": {"prefix": "translate English to German: "}}
    (tmp_path / "config.json").write_text(json.dumps({"task_specific_params": tasks}))
    assert with_prefix(str(tmp_path), Scoring("t5", ("en", "de"))).prefix == "translate English to German: "
    with pytest.raises(EntaugError, match="Give a --model-prefix"):
        with_prefix(str(tmp_path), Scoring("t5", ("en", "it")))


def test_a_chat_template_travels_with_its_model(tmp_path):
    files = find_model(save_tiny_model("llama", tmp_path / "model"), "--model", "")
    assert opened(files.copied_to(Location.of(tmp_path / "copy")).on_this_machine()).tokenizer.chat_template


@pytest.mark.download
def test_with_no_glossary_the_names_that_the_model_misses_are_taught(spark, tmp_path, write, monkeypatch):
    monkeypatch.chdir(ROOT)
    own = [
        ("We read Quiet Harbour at school.", "Nous avons lu Marée Basse à l'école."),
        ("Nobody likes Quiet Harbour.", "Personne n'aime Marée Basse."),
    ]
    sides = [
        write(
            lang,
            *(ROOT / f"examples/finetune/corpus.{lang}").read_text().splitlines(),
            *(pair[at] for pair in own),
        )
        for at, lang in enumerate(("en", "fr"))
    ]
    flags = [
        "--model=google-t5/t5-small",
        "--source-lang=en",
        "--target-lang=fr",
        "--tagger=builtin",
        "--teach-pairs=12",
    ]
    main(
        [
            "finetune",
            *flags,
            f"--source={sides[0]}",
            f"--target={sides[1]}",
            "--max-names=1",
            f"--output={tmp_path / 'tuned'}",
        ]
    )
    (name,) = json.loads((tmp_path / "tuned/report.json").read_bytes())["names"]
    assert (name["source"], name["target"], name["before"]) == ("Quiet Harbour", "Marée Basse", 0)
    assert name["after"]
