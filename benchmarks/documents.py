"""What `translate --documents` changes, with t5-small.

    python -m benchmarks.documents DATA WORK gender de fr [--part odd]
    python -m benchmarks.documents DATA WORK news de [--part odd]

`gender` translates MT-GenEval's contextual dev set. A sentence is right if it has a word that only the right reference
has, and none that only the flipped one has. Women are the lines whose context has "she" or "her".
`news` translates newstest2019 by its documents. Only German has references. WORK gets the changed lines, to read.
Settings were chosen on German: on its `even` lines, and its `even` documents.
"""

import argparse
import json
import re
import time
from itertools import groupby
from pathlib import Path

import sacrebleu

import entaug
from benchmarks.glossary import MODEL, lines

PARTS = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}


def both(lang, sources, ids):
    """Each line's plain translation and its details as part of a document, and the ratio of their CPU times."""
    translator, found = entaug.Translator(MODEL, source_lang="en", target_lang=lang), []
    translator.translate(["Ann came.", "She left."], documents=[1, 1])
    for documents in (None, ids):
        start = time.process_time()
        found.append((translator.details(sources, documents=documents), time.process_time() - start))
    return [one.text for one in found[0][0]], found[1][0], round(found[1][1] / found[0][1], 2)


def save_changes(file, sources, plain, ours):
    rows = zip(sources, plain, ours, strict=True)
    changed = [{"source": a, "plain": b, "ours": c.text, "edits": c.edits} for a, b, c in rows if b != c.text]
    file.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in changed))
    return len(changed)


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def is_right(output, right, flipped):
    own, right, flipped = map(words, (output, right, flipped))
    return bool(own & (right - flipped)) and not own & (flipped - right)


def gender(args, lang):
    stem = args.data / "mt-geneval/geneval-context-wikiprofessions"
    names = f"2to1-dev.en_{lang}.en", f"original-dev.en_{lang}.{lang}", f"flipped-dev.en_{lang}.{lang}"
    rows = list(zip(*(lines(Path(f"{stem}-{name}")) for name in names), strict=True))[PARTS[args.part]]
    sources = [text.strip() for row in rows for text in row[0].split("<sep>")]
    plain, ours, ratio = both(lang, sources, [at // 2 for at in range(len(sources))])
    found = {"changed": save_changes(args.work / f"gender.{lang}.jsonl", sources, plain, ours), "time": ratio}
    for system, outputs in (("plain", plain[1::2]), ("documents", [one.text for one in ours[1::2]])):
        right = {True: [], False: []}
        for context, output, row in zip(sources[::2], outputs, rows, strict=True):
            right[bool(words(context) & {"she", "her"})].append(is_right(output, *row[1:]))
        women, men = (round(100 * sum(right[own]) / len(right[own]), 1) for own in (True, False))
        chrf = round(sacrebleu.corpus_chrf(outputs, [[row[1] for row in rows]]).score, 2)
        found[system] = {"women": women, "men": men, "chrf": chrf}
    return found


def news(args, lang):
    files = "coreference/ntrex/DOCUMENT_IDS.tsv", "en-de/newstest2019.en", "en-de/newstest2019.de"
    rows = zip(*([line.strip() for line in lines(args.data / file)] for file in files), strict=True)
    documents = [list(own) for _, own in groupby(rows, lambda row: row[0])][PARTS[args.part]][: args.most]
    ids, sources, references = zip(*(row for own in documents for row in own), strict=True)
    plain, ours, ratio = both(lang, sources, ids)
    found = {
        "lines": len(ids),
        "changed": save_changes(args.work / f"news.{lang}.jsonl", sources, plain, ours),
    }
    systems = {"plain": plain, "documents": [one.text for one in ours]}
    (file := args.work / "ids").write_text("".join(f"{one}\n" for one in ids))
    result = entaug.evaluate(systems, source=sources, source_lang="en", target_lang=lang, documents=file)
    for (name, outputs), system in zip(systems.items(), result["systems"], strict=True):
        found[name] = {key: system[key] for key in ("later_mentions", "differing")}
        for metric in ("bleu", "chrf") if lang == "de" else ():
            found[name][metric] = round(
                getattr(sacrebleu, f"corpus_{metric}")(outputs, [references]).score, 2
            )
    return found | {"time": ratio}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("measure", choices=("gender", "news"))
    parser.add_argument("langs", nargs="+", choices=("de", "fr"))
    parser.add_argument("--part", choices=PARTS, default="all")
    parser.add_argument("--most", type=int, help="documents of news")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    for lang in args.langs:
        print(json.dumps({"lang": lang, **globals()[args.measure](args, lang)}), flush=True)


if __name__ == "__main__":
    main()
