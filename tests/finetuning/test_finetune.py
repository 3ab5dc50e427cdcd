"""Teaching a trained model: its parts, and every family at a tiny size."""

import json
from collections import Counter

import peft
import pytest
import torch

from entaug import Translator
from entaug.lib.errors import EntaugError
from entaug.lib.finetuning import adapter, examples, saving, teaching
from entaug.lib.finetuning.budget import Pace
from entaug.lib.finetuning.comparison import Exam, compare, is_captured
from entaug.lib.finetuning.data import Swap, TuningData, divide, is_held_out
from entaug.lib.finetuning.lookalikes import LookAlikes, Probe
from entaug.lib.finetuning.vocabulary import NewTokens, is_tied, lacking
from entaug.lib.finetuning.whitening import Whitening, lora_layers
from entaug.lib.languages import language
from entaug.lib.meter import Meter
from entaug.lib.models.files import find_model
from entaug.lib.models.huggingface import open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import with_prefix
from entaug.lib.storage.location import Location
from tests.models.tiny import save_tiny_model

EN, FR = language("en"), language("fr")
NAME = ("菲律宾", "Philippines")
HOST = ("一家在荷兰的公司", "a company in the Netherlands")
SWAP = Swap(NAME, ("一家在菲律宾的公司", "a company in the Philippines"), HOST)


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
    names = write("names.tsv", "source\ttarget", "中国\tChina")
    assert "does not translate into English" in refusal(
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
    last = adapter.train(
        model,
        examples.as_given(model, [NAME]) * 40,
        adapter.Schedule(0.03, 16, 1),
        torch.float32,
        tmp_path / "steps",
    )
    model = opened(tmp_path / "base")
    adapter.merge(model, last)
    saving.save(model, tmp_path / "tuned")
    assert Translator(
        tmp_path / "tuned",
        source_lang="zh",
        target_lang="en",
        prompt="{source}",
        beam=1,
        check_languages=False,
    ).translate([NAME[0], ""]) == [NAME[1], ""]


def test_half_the_strength_gives_the_weights_half_way(tmp_path):
    base = save_tiny_model("marian", tmp_path / "base")
    model, steps = opened(base), tmp_path / "steps"
    last = adapter.train(
        model, examples.as_given(model, [NAME]) * 4, adapter.Schedule(0.03, 4, 1), torch.float32, steps
    )
    weights = []
    for strength in (0, 0.5, 1):
        adapter.merge(model := opened(base), last, strength)
        weights.append(torch.nn.utils.parameters_to_vector(model.network.parameters()))
    assert not torch.allclose(weights[0], weights[2], atol=1e-3)
    assert torch.allclose(weights[1], (weights[0] + weights[2]) / 2, atol=1e-5)


def test_training_goes_on_after_a_kill_to_the_same_model(tmp_path, monkeypatch):
    base, data = (
        save_tiny_model("marian", tmp_path / "base"),
        TuningData([NAME], [SWAP] * 3, [HOST], [], []),
    )

    def teach(name):
        model = opened(base)
        last = teaching.teach(
            model, data, language("zh"), adapter.Schedule(0.01, 4, 1), "fp32", tmp_path / name
        )
        adapter.merge(model := opened(base), last)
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
    real = [(f"Line {n} is about {'Aachen' if n % 7 == 0 else 'Rome'}.", f"Ligne {n}.") for n in range(400)]
    swaps = [
        Swap(name, (source.replace("Rome", "Aachen"), target), (source, target)) for source, target in real
    ]
    data = divide(
        [name], swaps, [*real, *((s.upper(), t) for s, t in real[:50] if "Rome" in s)], EN, 20, 500, 20
    )
    assert (len(data.swaps), len(data.test_swaps), len(data.test_real)) == (20, 6, 40)
    choosing, reporting = data.halves()
    assert [(len(half.test_swaps), len(half.test_real)) for half in (choosing, reporting)] == [(3, 20)] * 2
    assert not {*choosing.test_swaps, *choosing.test_real} & {*reporting.test_swaps, *reporting.test_real}
    assert not any(is_held_out(source) for source, _ in [*data.real, *(swap.host for swap in data.swaps)])
    assert all(
        is_held_out(source) for source, _ in [*data.test_real, *(swap.host for swap in data.test_swaps)]
    )
    assert not any("Aachen" in source for source, _ in [*data.real, *data.test_real])


def test_a_model_that_got_worse_is_called_so():
    name, real = (
        ("Aachen", "Aix-la-Chapelle"),
        [(f"It is day {n} of the month.", f"C'est le jour {n} du mois.") for n in range(5)],
    )
    probe, earlier = Probe(name, "Aalen", "In Aalen."), Probe(("Mainz", "Mayence"), "Mainz", "In Mainz.")
    exam = Exam(real, [Swap(name, ("In Aachen.", "À Aix-la-Chapelle."), ("", ""))], [probe], [earlier])
    before = dict(real) | {
        "In Aachen.": "À Aachen.",
        "In Aalen.": "À Aalen.",
        "In Mainz.": "À Mayence.",
        "aachen": "",
    }
    after = before | {"In Aachen.": "À Aix-la-Chapelle."}
    better = compare([name], exam, {"before": before, "after": after}, (EN, FR), 1)
    assert (better["worse"], better["scores"]["accuracy"]) == ([], {"before": 0, "after": 100})
    after = dict.fromkeys(before, "À Aix-la-Chapelle.")
    worse = compare([name], exam, {"before": before, "after": after}, (EN, FR), 1)["worse"]
    assert [reason.partition(" from")[0] for reason in worse] == [
        "BLEU fell",
        "chrF fell",
        "Wrong insertions rose",
        "The percentage of look-alikes that took a taught word rose",
        "The accuracy of names taught earlier fell",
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


def test_the_first_names_that_fit_in_the_time_are_taught():
    names = [(f"Name{n}", f"Nom{n}") for n in range(100)]
    swaps = [Swap(name, name, HOST) for name in names for _ in range(4)]
    data, pace = TuningData(names, swaps, [HOST] * 200, swaps[::4], [HOST] * 10), Pace(0.01)
    half = pace.minutes(data.first(50))
    assert [pace.names_within(data, minutes) for minutes in (half, 3 * half, 0.001)] == [50, 100, 5]
    assert (data.first(50).names, len(data.first(50).swaps), len(data.first(50).real)) == (
        names[:50],
        200,
        100,
    )


def test_a_glossary_that_is_cut_for_time_keeps_tests_of_each_name_in_both_halves():
    names = [(f"Name{n}", f"Nom{n}") for n in range(700)]
    data = TuningData(names, [], [], [Swap(name, name, HOST) for name in names for _ in range(6)], [])
    assert [len(data.first(count).halves()[0].test_swaps) for count in (700, 300, 50)] == [700, 600, 150]


@pytest.mark.parametrize("pairs", [3, 28])
def test_settling_rehearses_every_name_among_more_real_pairs(pairs):
    names = [(f"Name{n}", f"Nom{n}") for n in range(10)]
    data = TuningData(
        names, [Swap(name, name, HOST) for name in names for _ in range(pairs)], [HOST] * 100, [], []
    )
    settling = data.for_settling()
    assert {swap.name for swap in settling.swaps} == set(names)
    assert len(data.real) / len(data.swaps) < len(settling.real) / len(settling.swaps)
    assert len(settling.real) < len(data.real)


def test_a_real_pair_with_an_inflected_taught_name_is_not_held_to_the_old_mistake():
    real = [(f"Поезд {n} стоит в {place}.", f"Train {n}.") for n in range(20) for place in ("Казани", "поле")]
    data = divide([("Казань", "Kazan")], [], real, language("ru"), 1, 40, 40)
    assert {source.split()[-1] for source, _ in [*data.real, *data.test_real]} == {"поле."}


def test_one_huge_input_does_not_blow_up_the_steps_for_all_others():
    rows = torch.randn(400, 64, generator=torch.Generator().manual_seed(0))
    rows[0] *= 5000
    network = torch.nn.Sequential(torch.nn.Linear(64, 8))
    adapted = peft.get_peft_model(network, peft.LoraConfig(target_modules=["0"]))
    (inputs,) = (layer.lora_A.default for layer in lora_layers(adapted))
    before = inputs(rows[1:]).norm()
    Whitening(adapted, {"input": rows}, [], vocabulary=256).start()
    assert inputs(rows[1:]).norm() < 50 * before  # That input alone would make it about 250 times.


def test_a_look_alike_keeps_a_part_of_its_name_and_is_never_a_taught_one():
    names = [("StormBox", ""), ("Salt Gate", ""), ("Iron Gate", "")]
    others = LookAlikes(names, ["Salt and iron lie in a box near the river."], EN, 1)
    assert {"StormRiver", "IronBox"} <= set(others.of("StormBox", 50))
    gates = others.of("Salt Gate", 50)
    assert {"Salt River", "River Gate"} <= set(gates)
    assert not {"Salt Gate", "Iron Gate"} & set(gates)


@pytest.mark.parametrize(
    ("after", "captured"), [("Porte Iron", False), ("Iron Gate", False), ("Porte des Brumes", True)]
)
def test_a_look_alike_may_gain_only_a_word_that_the_old_model_knew(after, captured):
    probe = Probe(("Salt Gate", "Porte des Brumes"), "Iron Gate", "Iron Gate")
    assert is_captured(probe, {"Iron Gate": "Iron Gate", "salt gate": "porte de sel"}, after, FR) == captured


def test_the_names_of_a_folder_of_version_1_come_from_its_report(tmp_path, write):
    write("model/entaug.json", json.dumps({"source_lang": "en", "new_tokens": []}))
    write(
        "report.json", json.dumps({"names": [{"source": "Aachen", "target": "Aix-la-Chapelle", "tested": 3}]})
    )
    assert teaching.earlier_names(str(tmp_path / "model")) == [("Aachen", "Aix-la-Chapelle")]


def test_a_title_is_mostly_taught_without_the_quotes_that_its_swap_gave_the_source():
    name, hosts = (
        ("Salt Gate", "Porte de Sel"),
        [(f"See Rome on day {n}.", f"Voir Rome le {n}.") for n in range(200)],
    )
    swaps = [Swap(name, ("See “Salt Gate”.", "Voir « Porte de Sel »."), host) for host in hosts]
    sources = Counter(swap.pair[0] for swap in divide([name], swaps, [], EN, 100, 0, 0).swaps)
    assert sources["See Salt Gate."] > 2 * sources["See “Salt Gate”."] > 0


def test_a_name_is_also_taught_in_its_own_pairs_but_never_in_a_test_or_with_another_translation():
    name = "Salt Gate", "Porte des Brumes"
    swaps = [Swap(name, (f"See Salt Gate {n}.", ""), (f"Host {n}", "")) for n in range(60)]
    right = [
        (f"The film Salt Gate won {n}.", f"Le film Porte des Brumes a gagné {n}.") for n in range(10, 40)
    ]
    renamed = [(f"Salt Gate {n}.", f"Porte du Sel {n}.") for n in range(30)]
    data = divide([name], swaps, right + renamed, EN, 16, 99, 99)
    own = [swap for swap in data.swaps if swap not in swaps]
    assert (len(data.swaps), len(own), data.real + data.test_real) == (16, 4, [])
    for swap in own:
        assert swap.pair in right
        assert not is_held_out(swap.pair[0])
        # Only what the host lacks is learnt from the corpus.
        assert swap.host == (swap.pair[0], swap.pair[1].replace("film Porte des Brumes", "X"))


def test_no_swap_is_trained_on_that_has_a_second_taught_name():
    names = [("Aachen", "Aix"), ("Mainz", "Mayence")]
    swaps = [
        Swap(names[0], (f"From Aachen to {end}.", ""), (f"Host {n}", ""))
        for n, end in enumerate(["Mainz", "Rome"] * 9)
    ]
    assert {swap.pair[0] for swap in divide(names, swaps, [], EN, 20, 0, 0).swaps} == {"From Aachen to Rome."}


def test_an_adapter_for_a_grown_vocabulary_fits_the_whole_output_layer(tmp_path):
    """It is as large as a real one, of which training scores only a part."""

    def grown():
        model = opened(tmp_path / "base")
        model.network.resize_token_embeddings(32_000, mean_resizing=False)
        return model

    save_tiny_model("gpt2", tmp_path / "base")
    model, schedule = grown(), adapter.Schedule(0.03, 4, 1)
    size = len(model.output_layer.weight)
    last = adapter.train(
        model, examples.as_given(model, [NAME]) * 4, schedule, torch.float32, tmp_path / "steps"
    )
    adapter.merge(model := grown(), last)
    assert len(model.output_layer.weight) == size


def test_new_names_come_first_and_a_known_one_that_does_not_fit_is_still_rehearsed():
    old, new = ("Aachen", "Aix"), ("Mainz", "Mayence")
    some = TuningData([old, new], [], [], [], []).after([old]).first(1).after([old])
    assert (some.names, some.earlier) == ([new], [old])


@pytest.mark.download
def test_a_vocabulary_that_outgrows_its_spare_rows_keeps_an_output_layer_of_its_own(tmp_path):
    how = Scoring("", ("en", "fr"))
    model = open_model("google-t5/t5-small", how)
    own = model.output_layer.weight = torch.nn.Parameter(model.output_layer.weight.detach().flip(1))
    new = NewTokens(model, [("X", "".join(map(chr, range(0x4E00, 0x4E28))))], 1)
    assert model.output_layer is model.network.get_output_embeddings()
    new.finish()
    saving.save(model, tmp_path / "tuned")
    saved = open_model(str(tmp_path / "tuned"), how)
    assert not is_tied(saved)
    assert len(saved.output_layer.weight) == len(saved.tokenizer) > len(own)
    assert torch.equal(saved.output_layer.weight[:32000], own[:32000])
