import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from entaug import EntaugError, EntityBLEU, EntityCHRF

NAMES = ["New York", "Ann", "U.S.", "AT&amp;T"]
WORDS = [*NAMES, "Ann's", "(Ann),", "New", "York", "the", "cat", "sat", ",", "."]
sentences = st.lists(st.sampled_from(WORDS), min_size=4, max_size=12).map(" ".join)


@given(st.lists(st.tuples(sentences, sentences, sentences), min_size=1, max_size=3), st.booleans())
def test_weight_one_is_sacrebleu_and_a_perfect_output_is_100(rows, lowercase):
    outputs, *references = zip(*rows, strict=True)
    for ours, theirs in (
        (EntityBLEU, BLEU(lowercase)),
        (EntityCHRF, CHRF(word_order=1, lowercase=lowercase)),
    ):
        plain, weighted = (ours(NAMES, weight=weight, lowercase=lowercase) for weight in (1, 4))
        assert plain.corpus_score(outputs, references).score == theirs.corpus_score(outputs, references).score
        assert weighted.corpus_score(references[0], references).score == pytest.approx(100)
        assert 0 <= weighted.corpus_score(outputs, references).score <= 100 + 1e-9


def test_bleu_counts():
    metric, reference = EntityBLEU(NAMES), [["we love New York today"]]
    right = metric.corpus_score(["we like New York today"], reference)
    assert (right.counts[:3], right.totals[:3], right.sys_len) == ([4 + 6, 2 + 3, 1], [5 + 6, 4 + 3, 3], 5)
    half = metric.corpus_score(["we love New Jersey today"], reference)
    assert (half.counts[:2], half.totals[:2]) == ([4, 2], [5, 4])


def test_a_token_that_reaches_past_the_name_has_no_weight():
    assert EntityBLEU(NAMES).corpus_score(["New York's mayor"], [["New York's mayor"]]).counts[:2] == [
        3 + 3,
        2,
    ]


@pytest.mark.parametrize(
    ("output", "precision", "recall"), [("Ann xy", 12 / 14, 12 / 14), ("Anx go", 4 / 5, 4 / 14)]
)
def test_chrf_counts(output, precision, recall):
    score = EntityCHRF(NAMES, char_order=1, word_order=0).sentence_score(output, ["Ann go"]).score
    assert score == pytest.approx(100 * 5 * precision * recall / (4 * precision + recall))


def test_chinese_is_weighted_by_character():
    score = EntityBLEU(["法国"], trg_lang="zh").corpus_score(["她 访问 法国"], [["他访问法国"]])
    assert score.counts[:2] == [4 + 6, 3 + 3]


def test_they_serve_in_sacrebleus_paired_test_and_intervals():
    references = [[f"Ann flew to New York on day {day}" for day in range(20)]]
    systems = [("old", [line.replace("Ann", "Bo") for line in references[0]]), ("new", references[0])]
    metrics = [BLEU(references=references), EntityBLEU(NAMES, references=references)]
    metrics.append(EntityCHRF(NAMES, references=references))
    copies = {str(at): pickle.loads(pickle.dumps(metric)) for at, metric in enumerate(metrics)}
    signatures, results = PairedTest(systems, copies, None, test_type="bs", n_samples=50)()
    assert list(signatures) == ["BLEU", "Entity-BLEU", "Entity-chrF2+"]
    assert results["Entity-chrF2+"][1].p_value < 0.05
    assert "|weight:4|names:en-" in str(signatures["Entity-BLEU"])
    assert "|w:4|n:en-" in signatures["Entity-chrF2+"].format(short=True)
    assert "μ = " in metrics[1].corpus_score(systems[0][1], None, n_bootstrap=20).format()


@pytest.mark.parametrize(("names", "weight"), [([], 4), ("Ann", 4), (NAMES, 0), (NAMES, float("nan"))])
def test_bad_arguments(names, weight):
    with pytest.raises(EntaugError, match="`names`" if weight == 4 else "`weight`"):
        EntityBLEU(names, weight=weight)
