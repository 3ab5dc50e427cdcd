"""The data of the coref benchmarks, and flan-t5-base's n-best lists for it.

    pip install ctranslate2
    python -m benchmarks.coref_data DATA WORK [SET ...]

CTranslate2 runs the model in int8, more than twice as fast on a CPU as `entaug coref repair --model`.
"""

import json
import sys
from pathlib import Path

from entaug.lib.coref.files.nbest import Hypothesis, as_moses

MODEL, PREFIX, BEAM = "google/flan-t5-base", "translate Spanish to English: ", 4
SETS = ("biographies-tune", "news-tune", "biographies", "ntrex")


def documents(data: Path, name: str) -> list[dict]:
    """Each has doc_id, es and en. A biography also has its subject's gender, for scoring."""
    if name.startswith("biographies"):
        lines = (data / "coreference/biographies/es-en.jsonl").read_text().splitlines()
        half = len(lines) // 2
        return [json.loads(line) for line in (lines[:half] if name.endswith("tune") else lines[half:])]
    if name == "ntrex":
        files = [data / "coreference/ntrex" / file for file in ("DOCUMENT_IDS.tsv", "ntrex.es", "ntrex.en")]
        ids, spanish, english = (file.read_text().splitlines() for file in files)
    else:  # WMT's news is in order, but has no document boundaries.
        spanish, english = (
            next((data / "es-en").glob(f"newstest*.{lang}")).read_text().splitlines()[:400]
            for lang in ("es", "en")
        )
        ids = [str(line // 20) for line in range(len(spanish))]
    found = {}
    for id, source, target in zip(ids, spanish, english, strict=True):
        document = found.setdefault(id, {"doc_id": id, "es": [], "en": []})
        document["es"].append(source)
        document["en"].append(target)
    return list(found.values())


def translate(data: Path, work: Path, name: str) -> None:
    import ctranslate2
    import transformers

    if not (work / "model").exists():
        ctranslate2.converters.TransformersConverter(MODEL).convert(str(work / "model"), quantization="int8")
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    sentences = [sentence for document in documents(data, name) for sentence in document["es"]]
    results = ctranslate2.Translator(str(work / "model"), intra_threads=1).translate_batch(
        [tokenizer.convert_ids_to_tokens(tokenizer.encode(PREFIX + sentence)) for sentence in sentences],
        max_batch_size=24,
        beam_size=BEAM,
        num_hypotheses=BEAM,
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
    (work / f"{name}.nbest").write_text(as_moses(lists))


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:3])
    work.mkdir(exist_ok=True)
    for name in sys.argv[3:] or SETS:
        translate(data, work, name)
