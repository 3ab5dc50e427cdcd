"""Teach t5-small a glossary of XC-Translate, and score it on questions and news that it never saw.

    python -m benchmarks.finetune DATA WORK fr [--split tuning] [--systems base ours bare] [finetune's flags]

DATA holds xc-translate/, and en-fr/ or en-de/ with news.* and a later newstest. `bare` is the same adapter,
trained on the glossary's rows alone, each as often as `ours` sees a name. Decoding is greedy and in full
precision, by CTranslate2, which is quicker than transformers on a CPU.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ctranslate2
import sacrebleu
import torch
import transformers

from entaug.conf.finetuning import FinetuneSettings
from entaug.lib.entries import Entry
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.m_eta import is_right
from entaug.lib.evaluation.metrics.matching import Sentence
from entaug.lib.finetuning import adapter, examples, saving, teaching
from entaug.lib.formats.testsets.xc_translate import MarkedQuestion
from entaug.lib.languages import language
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.seq2seq import Seq2Seq

MODEL = "google-t5/t5-small"
PREFIXES = {"fr": "translate English to French: ", "de": "translate English to German: "}
NEWS = {"fr": "newstest2014", "de": "newstest2019"}
TUNING_NAMES = 100


def lines(file):
    return file.read_text(encoding="utf-8").split("\n")[:-1]


class Task:
    def __init__(self, data, lang, split):
        self.lang, self.corpus, folder = lang, data / f"en-{lang}", data / "xc-translate"
        self.glossary = lines(folder / f"{split}.en-{lang}.tsv")
        self.taught, self.others = (
            [json.loads(line) for line in lines(folder / f"{name}.en-{lang}.jsonl")]
            for name in (split, "untaught")
        )
        self.news = list(
            zip(*(lines(self.corpus / f"{NEWS[lang]}.{side}") for side in ("en", lang)), strict=True)
        )
        if (
            split == "tuning"
        ):  # Its first names are taught, its last are the others, and the news is left unseen.
            self.glossary, self.news = self.glossary[: TUNING_NAMES + 1], []
            self.taught, self.others = self.taught[: 3 * TUNING_NAMES], self.taught[-3 * TUNING_NAMES :]
        self.names = [tuple(row.split("\t")[:2]) for row in self.glossary[1:]]

    def ours(self, folder, flags):
        glossary = folder.with_suffix(".tsv")
        glossary.write_text("\n".join([*self.glossary, ""]), encoding="utf-8")
        line = ["finetune", "--model", MODEL, "--model-prefix", PREFIXES[self.lang], "--teach", glossary]
        line += ["--source", self.corpus / "news.en", "--target", self.corpus / f"news.{self.lang}"]
        line += ["--source-lang", "en", "--target-lang", self.lang, "--output", folder, *flags]
        subprocess.run([sys.executable, "-m", "entaug", *map(str, line)], check=True)

    def bare(self, folder):
        model, usual = Seq2Seq(MODEL, "en", self.lang, PREFIXES[self.lang]), FinetuneSettings()
        rows = examples.as_given(model, self.names) * round(usual.teach_pairs * (1 + teaching.BARE))
        torch.set_flush_denormal(True)
        schedule, dtype = (
            adapter.Schedule(usual.learning_rate, usual.rank, usual.seed),
            choose_precision("auto", choose_device()),
        )
        last = adapter.train(model, rows, schedule, dtype, folder / "checkpoints")
        model = Seq2Seq(MODEL, "en", self.lang, PREFIXES[self.lang])
        adapter.merge(model, last)
        saving.save(model, folder / "model")

    def scores(self, model):
        tests = [
            (one["source"], one["targets"][0]["translation"]) for one in (*self.taught, *self.others)
        ] + self.news
        outputs = translate(model, [PREFIXES[self.lang] + source for source, _ in tests])
        taught, asked = len(self.taught), len(self.taught) + len(self.others)
        found = {
            "taught": m_eta(self.taught, outputs),
            "others": m_eta(self.others, outputs[taught:]),
            "inserted": insertions(self.names, tests, outputs, self.lang),
        }
        if self.news:
            references = [[reference for _, reference in self.news]]
            found["bleu"] = round(sacrebleu.corpus_bleu(outputs[asked:], references).score, 2)
            found["chrf"] = round(sacrebleu.corpus_chrf(outputs[asked:], references).score, 2)
        return found, outputs


def insertions(names, tests, outputs, lang):
    target = language(lang)
    lexicon = Lexicon((Entry(*name) for name in names), language("en"), target)
    return sum(
        len(lexicon.insertions(source, Sentence(reference, target), Sentence(output, target)))
        for (source, reference), output in zip(tests, outputs, strict=True)
    )


def m_eta(questions, outputs):
    marked = (
        MarkedQuestion(one["id"], [], [own["mention"] for own in one["targets"]], []) for one in questions
    )
    return round(100 * sum(map(is_right, marked, outputs)) / len(questions), 1)


def translate(model, sentences):
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(model).convert(folder, force=True)
        translator = ctranslate2.Translator(folder, compute_type="float32")
    pieces = [tokenizer.convert_ids_to_tokens(ids) for ids in tokenizer(sentences)["input_ids"]]
    results = translator.translate_batch(pieces, beam_size=1, max_batch_size=128)
    return [
        tokenizer.decode(tokenizer.convert_tokens_to_ids(one.hypotheses[0]), skip_special_tokens=True)
        for one in results
    ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("lang", choices=PREFIXES)
    parser.add_argument("--split", choices=("taught", "tuning"), default="taught")
    parser.add_argument(
        "--systems", nargs="+", choices=("base", "ours", "bare"), default=("base", "ours", "bare")
    )
    args, flags = parser.parse_known_args()
    args.work.mkdir(parents=True, exist_ok=True)
    task = Task(args.data, args.lang, args.split)
    for system in args.systems:
        folder, start = args.work / f"{args.split}-{args.lang}-{system}", time.monotonic()
        if system == "ours":
            task.ours(folder, flags)
        elif system == "bare" and not (folder / "model").exists():
            task.bare(folder)
        minutes = round((time.monotonic() - start) / 60, 1)
        scores, outputs = task.scores(MODEL if system == "base" else str(folder / "model"))
        folder.with_suffix(".out").write_text("\n".join([*outputs, ""]), encoding="utf-8")
        print(json.dumps({"system": system, "lang": args.lang, **scores, "minutes": minutes}), flush=True)


if __name__ == "__main__":
    main()
