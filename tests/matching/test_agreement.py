"""`find`, `evaluate` and `finetune` give one verdict on the same translation."""

import pytest

import entaug
from entaug.lib.entries import TERM, Entry
from entaug.lib.finetuning.comparison import Exam, compare
from entaug.lib.finetuning.data import Swap
from entaug.lib.finetuning.lookalikes import Probe
from entaug.lib.languages import language
from entaug.lib.models.decoding import Decoded, Decoder
from entaug.lib.translating.verdicts import verdicts

PUMP = [("pump", "Pumpe")], "The pump leaks.", "Die Pumpe leckt."
LANCER = [("Night Lancer", "Nachtreiter")], "We ride with Night Lancers.", "Wir reiten mit Nachtreitern."
GATE = [("Salt Gate", "Porte du Sel")], "We saw Salt Gate.", "Nous avons vu la Porte du Sel."
ELM = [("Elmford", "Ulmenfurt")], "The Elmford bridge fell.", "Die Brücke von Ulmenfurt fiel."
TWO_ELMS = (
    [("Elmford", "Ulmenfurt"), ("Old Elmford", "Alt Ulmenfurt")],
    "Elmford is far from Old Elmford.",
    "Ulmenfurt ist weit von Alt Ulmenfurt.",
)


class Scripted(Decoder):
    can_score = False

    def __init__(self, output):
        self._output = output

    def takes(self, text):
        return True

    def translate(self, requests, beam):
        return [[Decoded(self._output, True)] for _ in requests]


def by_find(names, source, reference, output, lang):
    entries = [Entry(*name, TERM) for name in names]
    table = verdicts([(entries[0], source, reference)], entries, Scripted(output), ("en", lang))
    return {"find": table["model_accuracy"].to_pylist() == [1]}


def by_evaluate(names, source, reference, output, lang):
    given = {"source": [source], "dictionary": names, "source_lang": "en", "target_lang": lang}
    return {
        "evaluate": entaug.evaluate([output], [reference], **given)["accuracy"] == 100,
        "evaluate with no reference": entaug.evaluate([output], **given)["accuracy"] == 100,
    }


def by_finetune(names, source, reference, output, lang):
    pair = source, reference
    exam = Exam([pair], [Swap(names[0], pair, pair)], [], [Probe(name, name[0], source) for name in names])
    outputs = {"before": {source: reference}, "after": {source: output}}
    scores = compare(names, exam, outputs, (language("en"), language(lang)), 1)["scores"]
    return {
        "finetune": scores["accuracy"]["after"] == 100,
        "finetune, names taught earlier": scores["earlier"]["after"] == 100,
    }


@pytest.mark.parametrize(
    ("lang", "case", "output", "is_right"),
    [
        ("de", PUMP, "Die Pumpen lecken.", True),
        ("de", PUMP, "Die Wasserpumpe leckt.", True),
        ("de", PUMP, "DIE PUMPE LECKT.", True),
        ("de", PUMP, "Der Pumpernickel leckt.", False),
        ("de", LANCER, "Wir reiten mit den Nachtreitern.", True),
        ("de", LANCER, "Wir reiten mit Nachtlanzen.", False),
        ("fr", GATE, "Nous avons vu la PORTE DU SEL.", True),
        ("fr", GATE, "Nous avons vu la Porte Du Sel.", True),
        ("fr", GATE, "Nous avons vu la porte du sel.", False),
        ("de", ELM, "Ulmenfurts Brücke fiel.", True),
        ("de", ELM, "Die Ulmenfurtbrücke fiel.", True),
        ("de", ELM, "Die Ulmenfurter Brücke fiel.", True),
        ("de", ELM, "Die Brücke von ulmenfurt fiel.", False),
        ("de", TWO_ELMS, "Alt Ulmenfurt ist weit von Ulmenfurt.", True),
        ("de", TWO_ELMS, "Elmford ist weit von Alt Ulmenfurt.", False),
    ],
)
def test_the_commands_agree_on_case_plurals_and_compounds(lang, case, output, is_right):
    found = {}
    for judge in (by_find, by_evaluate, by_finetune):
        found |= judge(*case, output, lang)
    assert found == dict.fromkeys(found, is_right)


def test_a_dictionarys_name_may_be_inflected_with_no_source_too():
    names, _, reference = PUMP
    result = entaug.evaluate(["Die Wasserpumpen lecken."], [reference], dictionary=names, target_lang="de")
    assert result["accuracy"] == 100
