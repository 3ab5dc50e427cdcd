import math

import pytest
import torch
import transformers

from entaug.lib.errors import EntaugError
from entaug.lib.models.batches import run_in_batches
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.network import NetworkScorer
from entaug.lib.models.seq2seq import Seq2Seq
from tests.models.tiny import NAMES, save_tiny_model

CPU = torch.device("cpu")
SOURCES, TARGETS = (list(side) for side in zip(*NAMES, strict=True))
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def own_loss(folder, source, target, tags=None):
    """The model's loss on one pair alone, less the language tag's share."""
    languages = dict(zip(("src_lang", "tgt_lang"), tags or (), strict=False))
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **languages)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
    pair = tokenizer(source, text_target=target, return_tensors="pt")
    with torch.no_grad():
        output = model(**pair)
    if not tags:
        return output.loss.item()
    labels = pair["labels"][0].tolist()
    (at,) = [at for at, token in enumerate(tokenizer.convert_ids_to_tokens(labels)) if tags[1] in token]
    tag_loss = -output.logits[0, at].log_softmax(-1)[labels[at]].item()
    return (output.loss.item() * len(labels) - tag_loss) / (len(labels) - 1)


@pytest.mark.parametrize(
    ("family", "tags"),
    [
        ("marian", None),
        ("m2m100", ("zh", "en")),
        ("nllb", ("zho_Hans", "eng_Latn")),
        ("mbart", ("zh_CN", "en_XX")),
        ("mbart50", ("zh_CN", "en_XX")),
    ],
)
def test_batched_difficulty_is_the_models_own_loss_on_each_pair(family, tags, tmp_path):
    folder = save_tiny_model(family, tmp_path)
    scores = NetworkScorer(Seq2Seq(folder, "zh", "en"), choose_device(), "fp32").difficulties(
        SOURCES, TARGETS
    )
    losses = [own_loss(folder, source, target, tags) for source, target in NAMES]
    # T is near 1 with random weights, so compare the losses.
    assert [-math.log(1 - score) for score in scores] == pytest.approx(losses, rel=1e-4)


@pytest.mark.download
def test_t5_finds_a_common_name_easy_and_an_exonym_hard():
    prefix = "translate English to French: "
    names = [("Germany", "Allemagne"), ("Aachen", "Aix-la-Chapelle"), ("New York Times", "New York Times")]
    model = Seq2Seq("google-t5/t5-small", "en", "fr", prefix)
    scores = NetworkScorer(model, CPU, "fp32").difficulties(*zip(*names, strict=True))
    expected = [1 - math.exp(-own_loss("google-t5/t5-small", prefix + u, v)) for u, v in names]
    assert scores == pytest.approx(expected, abs=1e-5)
    assert scores[:2] == pytest.approx([0.04, 0.91], abs=0.01)


def test_a_name_that_overflows_half_precision_is_scored_again_in_full(tmp_path):
    def scores(precision):
        model = Seq2Seq(save_tiny_model("marian", tmp_path), "zh", "en")
        model.network.model.encoder.layers[0].fc1.weight.data *= 1e5
        return NetworkScorer(model, choose_device(), precision).difficulties(SOURCES, TARGETS)

    assert scores("fp16") == pytest.approx(scores("fp32"), abs=1e-6)


@pytest.mark.parametrize("is_confident", [False, True])
def test_auto_keeps_half_precision_only_where_it_agrees_with_full(tmp_path, is_confident):
    model = Seq2Seq(save_tiny_model("marian", tmp_path), "zh", "en")
    names = SOURCES * 400, TARGETS[:1] * 400 * len(SOURCES)  # Enough for half precision to be worth a test.
    if is_confident:  # With random weights T is near 1 in any precision. A trained model's is not.
        model.network.final_logits_bias[0, model.encode(*names)[1][0]] = 50
    full = NetworkScorer(model, CPU, "fp32").difficulties(*names)
    scorer = NetworkScorer(model, CPU, "auto")
    scorer.dtype = torch.bfloat16  # As on a CPU that has it.
    scores = scorer.difficulties(*names)
    assert scores == pytest.approx(full, abs=0.005)
    assert (scores == full) == is_confident


def test_a_language_that_the_model_lacks_is_named(tmp_path):
    with pytest.raises(EntaugError, match="no tag for the language sw"):
        Seq2Seq(save_tiny_model("mbart", tmp_path), "sw", "en")


def test_a_folder_that_is_no_model_is_one_line(tmp_path):
    with pytest.raises(EntaugError, match=r"^Cannot load .* as a translation model: .*$"):
        Seq2Seq(str(tmp_path), "zh", "en")


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_a_task_that_was_given_a_gpu_never_falls_back_to_the_cpu():
    with pytest.raises(EntaugError, match="Install a CUDA build"):
        choose_device(0)


def test_batches_hold_like_lengths_within_the_token_limit():
    lengths = [(2, 2), (9, 9), (2, 2), (9, 8), (2, 3), (50, 50)]
    batches = []
    results = run_in_batches(lengths, lambda rows: batches.append(sorted(rows)) or rows, tokens=40)
    assert batches == [[5], [1, 3], [0, 2, 4]]
    assert results == list(range(6))


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("CUDA failed with error out of memory")]
)
def test_running_out_of_memory_halves_the_batches(error):
    tried = []

    def run(rows):
        tried.append(len(rows))
        if len(rows) > 4:
            raise error
        return rows

    assert run_in_batches([(1,)] * 16, run, tokens=1000) == list(range(16))
    assert tried == [16, 8, 4, 4, 4, 4]


@pytest.mark.parametrize(
    ("said", "raised", "match"),
    [("out of memory", EntaugError, "too small"), ("bad index", RuntimeError, "bad index")],
)
def test_an_error_that_no_smaller_batch_mends_ends_the_work(said, raised, match):
    def run(rows):
        raise RuntimeError(said)

    with pytest.raises(raised, match=match):
        run_in_batches([(1,)] * 4, run, tokens=1000)


@needs_gpu
def test_a_gpu_scores_in_half_precision_like_the_cpu(tmp_path):
    folder = save_tiny_model("marian", tmp_path)
    assert choose_precision("auto", choose_device(0)) == torch.float16
    on_gpu = NetworkScorer(Seq2Seq(folder, "zh", "en"), choose_device(0), "fp16").difficulties(
        SOURCES, TARGETS
    )
    on_cpu = NetworkScorer(Seq2Seq(folder, "zh", "en"), CPU, "fp32").difficulties(SOURCES, TARGETS)
    assert [math.log(1 - t) for t in on_gpu] == pytest.approx([math.log(1 - t) for t in on_cpu], abs=0.02)


@needs_gpu
def test_a_gpu_that_really_runs_out_of_memory_goes_on(tmp_path, caplog):
    scorer = NetworkScorer(Seq2Seq(save_tiny_model("marian", tmp_path), "zh", "en"), choose_device(), "fp32")
    expected = scorer.difficulties(SOURCES, TARGETS)
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 30 * 2**20
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        scores = scorer.difficulties(SOURCES * 2000, TARGETS * 2000)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert "Out of memory" in caplog.text
    assert scores == pytest.approx(expected * 2000, abs=1e-5)
