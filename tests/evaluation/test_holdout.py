from collections import Counter

import lxml.html
import pytest

from entaug.lib.evaluation.heldout import Candidate, choose

NAMES = {"法国": "France", "德国": "Germany", "日本": "Japan", "智利": "Chile"}
COUNTS = {"法国": 70, "德国": 8, "日本": 5, "智利": 4}
PAIRS = [(f"第{n}天到{name}。", f"Day {n} in {NAMES[name]}.") for name in NAMES for n in range(COUNTS[name])]
# The same pairs again, in another spacing and letter case, and with another translation.
COPIES = [
    *PAIRS,
    *((f"{s[:-1]} 。", t.upper()) for s, t in PAIRS),
    *((s, f"Other {n}") for n, (s, _) in enumerate(PAIRS)),
]


def lines(file):
    return file.read_text(encoding="utf-8").splitlines()


def pairs(folder, part):
    return list(zip(lines(folder / f"{part}.zh"), lines(folder / f"{part}.en"), strict=True))


@pytest.fixture
def holdout(write, tmp_path):
    def command(corpus, output, shards=1):
        for at in range(shards):
            own = corpus[at * len(corpus) // shards : (at + 1) * len(corpus) // shards]
            for side, lang in enumerate(("zh", "en")):
                write(f"corpus-{output}/{at}.{lang}", *(pair[side] for pair in own))
        folder = tmp_path / f"corpus-{output}"
        names = write("names.tsv", *(f"{source}\t{target}\tLOC" for source, target in NAMES.items()))
        files = ["--source", folder / "*.zh", "--target", folder / "*.en", "--dictionary", names]
        return [
            "holdout",
            *files,
            "--source-lang",
            "zh",
            "--target-lang",
            "en",
            "--output",
            tmp_path / output,
        ]

    return command


def test_from_a_corpus_to_figure_1(spark, entaug, refusal, holdout, write, tmp_path):
    corpus, out = PAIRS + COPIES, tmp_path / "out"
    assert "Held out 15 pairs for 3 names; 1 names had too few" in entaug(*holdout(corpus, "out", shards=3))
    test = pairs(out, "test")
    assert set(test) <= set(PAIRS)
    assert Counter(target.split()[-1] for _, target in set(test)) == {
        "France.": 5,
        "Germany.": 5,
        "Japan.": 5,
    }
    sources = {source for source, _ in test}
    assert pairs(out, "train") == [pair for pair in corpus if pair[0].replace(" ", "") not in sources]

    entaug(*holdout(corpus, "whole"))
    assert pairs(tmp_path / "whole", "test") == test
    assert "would be overwritten" in refusal(*holdout(corpus, "out"))

    outputs = [target.replace("Japan", "Chile") for _, target in test]
    outputs[next(at for at, text in enumerate(outputs) if "Germany" in text)] = "Day."
    arguments = [
        "evaluate",
        "--holdout",
        out,
        "--target-lang",
        "en",
        "--hypothesis",
        write("output", *outputs),
    ]
    assert "no difficulty and diversity" in entaug(*arguments, "--json")["warnings"][0]
    scores = ["source;target;count;difficulty;diversity", "法国;France;65;0,1;4,0", "日本;Japan;0;0,9;0"]
    arguments += ["--dictionary", write("entities.csv", *scores), "--report", tmp_path / "r.html"]
    groups = entaug(*arguments, "--json")["systems"][0]["accuracy_groups"]
    assert [group["names"] for group in groups] == [1, 0, 0, 0, 1, 1]
    assert groups[0] == {"accuracy": 0, "names": 1, "share": 100 / 3, "difficulty": 0.9, "diversity": 0}
    hard, easy = lxml.html.parse(tmp_path / "r.html").xpath("//circle")
    assert all(float(hard.get(axis)) < float(easy.get(axis)) for axis in ("cx", "cy"))  # Upper left.


def test_copies_of_one_pair_are_no_test_set(spark, refusal, holdout):
    assert "No name stands in 5 different pairs" in refusal(*holdout(PAIRS[:4] * 3, "out"))


def test_a_rare_name_chooses_before_a_frequent_one():
    frequent = [Candidate(1, line, line, line, -line) for line in range(1, 13)]
    rare = [Candidate(2, line, line, line, -line) for line in range(1, 6)]
    assert choose(frequent + rare) == {2: [1, 2, 3, 4, 5], 1: [6, 7, 8, 9, 10]}


def test_sentences_with_one_translation_count_once():
    assert choose(Candidate(1, line, line, line, -1) for line in range(9)) == {}
