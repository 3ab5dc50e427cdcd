"""The data of the coref benchmarks, and flan-t5-base's n-best lists for it.

    pip install ctranslate2
    python -m benchmarks.coref_data DATA WORK [SET:BEAM ...]

CTranslate2 runs the model in int8, more than twice as fast on a CPU as `entaug coref repair --model`.
"""

import json
import re
import sys
from pathlib import Path

from entaug.lib.coref.files.nbest import Hypothesis, as_moses

MODEL, PREFIX = "google/flan-t5-base", "translate Spanish to English: "
SETS = ("biographies-tune", "news-tune", "biographies", "ntrex")
BEAMS = (1, 4)
WOMEN = 30
STRETCH, STRETCHES = 15, 40


def documents(data: Path, name: str) -> list[dict]:
    """Each has doc_id, es and en, and a biography its subject's gender. Every other one of each sex is for tuning."""
    if name.startswith("biographies"):
        lines = (data / "coreference/biographies/es-en.jsonl").read_text().splitlines()
        everyone = [json.loads(line) for line in lines]
        sexes = ([own for own in everyone if own["gender"] == sex] for sex in ("he", "she"))
        return [own for sex in sexes for own in sex[0 if name.endswith("tune") else 1 :: 2]]
    if name == "women":  # Few enough for long lists.
        return [own for own in documents(data, "biographies") if own["gender"] == "she"][:WOMEN]
    if name == "news-tune":
        return _news_about_people(data)
    files = [data / "coreference/ntrex" / file for file in ("DOCUMENT_IDS.tsv", "ntrex.es", "ntrex.en")]
    ids, spanish, english = (file.read_text().splitlines() for file in files)
    found = {}
    for id, source, target in zip(ids, spanish, english, strict=True):
        document = found.setdefault(id, {"doc_id": id, "es": [], "en": []})
        document["es"].append(source)
        document["en"].append(target)
    return list(found.values())


def _news_about_people(data: Path) -> list[dict]:
    """WMT's news is in order, but has no document boundaries. These are the stretches with most `he` and `she`."""
    spanish, english = ((data / f"es-en/news.{lang}").read_text().splitlines() for lang in ("es", "en"))
    found = [
        {"doc_id": str(at), "es": spanish[at : at + STRETCH], "en": english[at : at + STRETCH]}
        for at in range(0, len(spanish), STRETCH)
    ]
    found.sort(key=lambda own: -len(re.findall(r"(?i)\b(?:s?he|hi[sm]|her)\b", " ".join(own["en"]))))
    return found[:STRETCHES]


def translate(data: Path, work: Path, name: str, beam: int) -> None:
    import ctranslate2
    import transformers

    if not (work / "model").exists():
        ctranslate2.converters.TransformersConverter(MODEL).convert(str(work / "model"), quantization="int8")
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    sentences = [sentence for document in documents(data, name) for sentence in document["es"]]
    results = ctranslate2.Translator(str(work / "model"), intra_threads=1).translate_batch(
        [tokenizer.convert_ids_to_tokens(tokenizer.encode(PREFIX + sentence)) for sentence in sentences],
        max_batch_size=max(96 // beam, 1),
        beam_size=beam,
        num_hypotheses=beam,
        return_scores=True,
        max_decoding_length=128,
    )
    lists = [
        [
            Hypothesis(
                " ".join(
                    tokenizer.decode(
                        tokenizer.convert_tokens_to_ids(tokens), skip_special_tokens=True
                    ).split()
                ),
                score,
            )
            for tokens, score in zip(result.hypotheses, result.scores, strict=True)
        ]
        for result in results
    ]
    (work / f"{name}.{beam}.nbest").write_text(as_moses(lists))


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:3])
    work.mkdir(exist_ok=True)
    for job in sys.argv[3:] or [f"{name}:{beam}" for name in SETS for beam in BEAMS]:
        name, beam = job.split(":")
        translate(data, work, name, int(beam))
