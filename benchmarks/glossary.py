"""Translate the public test sets with and without their glossaries, and time it.

    python -m benchmarks.glossary DATA WORK quality [--sets ...] [--model DIR] [--beam N]
    python -m benchmarks.glossary DATA WORK speed [--lines N] [--model DIR]

DATA holds xc-translate/, terms-en-de/, wesnoth/ and en-de/. Settings are chosen on the sets `tuning.*` and
`wikt.975`. WORK gets each set's outputs, to read. A CTranslate2 folder is also timed by its own translate_batch.
"""

import argparse
import itertools
import json
import random
import re
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import sacrebleu

import entaug
from entaug.lib.entries import Entry
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.metrics.matching import Sentence
from entaug.lib.formats.given import given_entries
from entaug.lib.languages import language

MODEL = "google-t5/t5-small"
PREFIXES = {"fr": "translate English to French: ", "de": "translate English to German: "}
REPORTED = ("taught.fr", "taught.de", "iate.414", "wikt.727", "iate.581", "wesnoth")
KEPT = re.compile(r"\$[A-Za-z_]\w*(?:\.\w+)*\|?|</?\w+[^<>]*>")  # Told apart from the product's own pattern.


class Task(NamedTuple):
    lang: str
    sources: list
    references: list  # For each line, a list.
    wanted: list  # For each line, each term's accepted spellings.
    glossary: list
    terms: list | None = None


def lines(file):
    return file.read_text(encoding="utf-8").split("\n")[:-1]


def read_task(data, name):
    if name.startswith(("taught", "tuning")):
        split, lang = name.split(".")
        folder = data / "xc-translate"
        rows = list(map(json.loads, lines(folder / f"{split}.en-{lang}.jsonl")))
        files = (folder / f"{one}.en-{lang}.tsv" for one in {split: 0, "tuning": 0})
        return Task(
            lang,
            [row["source"] for row in rows],
            [[one["translation"] for one in row["targets"]] for row in rows],
            [[[one["mention"] for one in row["targets"]]] for row in rows],
            [entry for file in files for entry in given_entries(file, ("en", lang))],
        )
    is_game = name == "wesnoth"
    rows = list(
        map(
            json.loads, lines(data / ("wesnoth/test.en-de.jsonl" if is_game else f"terms-en-de/{name}.jsonl"))
        )
    )
    return Task(
        "de",
        [row["en"] for row in rows],
        [[row["de"]] for row in rows],
        [[[target] for target in row["terms"].values()] for row in rows],
        given_entries(data / "wesnoth/names.en-de.tsv", ("en", "de")) if is_game else [],
        None if is_game else [row["terms"] for row in rows],
    )


def scores(task, results):
    """A term is used if the output holds it as it is given, in any letter case, as M-ETA has it."""
    outputs, target = [one.text for one in results], language(task.lang)
    used = [
        any(one.casefold() in output.casefold() for one in spellings)
        for output, own in zip(outputs, task.wanted, strict=True)
        for spellings in own
    ]
    references = list(itertools.zip_longest(*task.references))
    entries = task.glossary or [Entry(*pair) for own in task.terms for pair in own.items()]
    lexicon = Lexicon((one for one in entries if not one.source.islower()), language("en"), target)
    pairs = list(zip(task.sources, outputs, strict=True))
    checked = entaug.evaluate(outputs, source=task.sources, source_lang="en", target_lang=task.lang)
    return {
        "terms": round(100 * sum(used) / len(used), 1),
        "bleu": round(sacrebleu.corpus_bleu(outputs, references).score, 1),
        "chrf": round(sacrebleu.corpus_chrf(outputs, references).score, 1),
        "inserted": sum(
            len(lexicon.insertions(source, Sentence(" ".join(own), target), Sentence(output, target)))
            for (source, output), own in zip(pairs, task.references, strict=True)
        ),
        "placeholders_broken": sum(
            sorted(KEPT.findall(source)) != sorted(KEPT.findall(output)) for source, output in pairs
        ),
        "dropped": checked["dropped"],
        "runaway": checked["runaway"],
    }


def open_translator(args, lang):
    return entaug.Translator(
        args.model, source_lang="en", target_lang=lang, model_prefix=PREFIXES[lang], beam=args.beam
    )


def quality(args):
    for name in args.sets:
        task = read_task(args.data, name)
        translator = open_translator(args, task.lang)
        plain = translator.details(task.sources)
        translator.dictionary = task.glossary
        ours = translator.details(task.sources, task.terms)
        rows = zip(task.sources, plain, ours, strict=True)
        records = (
            {"source": source, "plain": before.text, **after._asdict()} for source, before, after in rows
        )
        (args.work / f"{name}.jsonl").write_text(
            "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in records)
        )
        missed = sum(kind == "missed name" for one in ours for kind, _ in one.faults)
        counts = {
            "places": missed + sum(len(one.terms) for one in ours),
            "missed": missed,
            "changed": sum(one.is_changed for one in ours),
            "strategies": Counter(name for one in ours for name in one.strategies),
        }
        print(
            json.dumps({"set": name, "plain": scores(task, plain), "glossary": scores(task, ours), **counts}),
            flush=True,
        )


def timed(work):
    start = time.perf_counter()
    result = work()
    return round(time.perf_counter() - start, 1), result


def made_up(data, count, known):
    """Names that no line holds, from the words of real ones, so that each shares its start with many."""
    words, draw = (
        sorted(set(re.findall(r"\b[A-Z][a-z]{3,}", (data / "en-de/news.en").read_text()))),
        random.Random(1),
    )
    names = (" ".join(draw.sample(words, draw.choice((2, 2, 3)))) for _ in range(count - len(known)))
    return [*known, *((name, name[::-1].title()) for name in names)]


def speed(args):
    """One line in five holds a Wiktionary term, and the others none."""
    rows = list(map(json.loads, lines(args.data / "terms-en-de/wikt.727.jsonl")))
    rows = random.Random(1).sample(rows, args.lines // 5)
    known = list(dict.fromkeys(next(iter(row["terms"].items())) for row in rows))
    holds = re.compile(rf"\b(?:{'|'.join(re.escape(name) for name, _ in known)})", re.IGNORECASE)
    others = [line for line in lines(args.data / "en-de/news.en") if not holds.search(line)]
    sources = [row["en"] for row in rows] + random.Random(1).sample(others, args.lines - len(rows))
    found, translator = {}, open_translator(args, "de")
    file = args.work / "large.tsv"
    file.write_text(
        "".join(f"{a}\t{b}\n" for a, b in [("source", "target"), *made_up(args.data, 100_000, known)])
    )
    found["ready_with_100000"], _ = timed(lambda: setattr(translator, "dictionary", file))
    translator.dictionary = None
    translator.translate(sources[-8:])
    found["plain"], _ = timed(lambda: translator.translate(sources))
    wrong = [(name, target[::-1].title()) for name, target in known]
    for label, entries in (("glossary", known), ("every_entry_missed", wrong)):
        translator.dictionary = made_up(args.data, 10_000, entries)
        seconds, results = timed(lambda: translator.details(sources))
        found[label] = {
            "ratio": round(seconds / found["plain"], 2),
            "lines_with_an_entry": sum(bool(one.terms or one.faults) for one in results),
            "changed": sum(one.is_changed for one in results),
        }
    if Path(args.model, "model.bin").exists():
        found["translate_batch"] = bare_ctranslate2(args, sources)
    print(json.dumps(found))


def bare_ctranslate2(args, sources):
    import ctranslate2
    import transformers

    tokenizer, model = transformers.AutoTokenizer.from_pretrained(MODEL), ctranslate2.Translator(args.model)

    def work():
        ids = tokenizer([PREFIXES["de"] + source for source in sources])["input_ids"]
        pieces = list(map(tokenizer.convert_ids_to_tokens, ids))
        results = model.translate_batch(pieces, beam_size=args.beam, max_batch_size=32)
        return [tokenizer.convert_tokens_to_string(one.hypotheses[0]) for one in results]

    return timed(work)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("measure", choices=("quality", "speed"))
    parser.add_argument(
        "--sets", nargs="+", default=REPORTED, choices=(*REPORTED, "tuning.fr", "tuning.de", "wikt.975")
    )
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--beam", type=int, default=4)
    parser.add_argument("--lines", type=int, default=1000)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    (quality if args.measure == "quality" else speed)(args)


if __name__ == "__main__":
    main()
