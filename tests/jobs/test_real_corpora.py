"""The main job on corpora as they come."""

import unicodedata

import pandas as pd
import pytest

from entaug import EntaugError

FRAME = {"source": "", "target": ""}


def test_pandas_and_spark_frames_give_the_files_result(run, spark, out, reference, sample, sample_pairs):
    names = spark.createDataFrame(pd.read_csv(sample["dictionary"], sep="\t"))
    run(pd.DataFrame(sample_pairs, columns=["zh", "en"]), dictionary=names, **FRAME)
    assert out.content() == reference.content()


def test_a_slipped_half_is_named_by_its_file_and_line(run, out, sample_pairs, tmp_path):
    sources, targets = map(list, zip(*sample_pairs, strict=True))
    targets[200:] = [*targets[201:], targets[200]]
    rows = [f"0.{n}\t{en}\t{zh}\n" for n, (zh, en) in enumerate(zip(sources, targets, strict=True))]
    (tmp_path / "crawl.tsv").write_text("".join(rows), encoding="utf-8")
    settings = {"input": tmp_path / "crawl.tsv", **FRAME}
    with pytest.raises(EntaugError, match=r"crawl\.tsv, column 2, is in English .* look swapped"):
        run(source_column=2, target_column=3, **settings)

    with pytest.raises(EntaugError, match=r"near line (19[6-9]|20[0-6]) of .*crawl\.tsv"):
        run(source_column=3, target_column=2, **settings)


def test_an_escaped_and_decomposed_corpus_stays_so(run, out):
    def stored(text):
        return unicodedata.normalize("NFD", text).replace("'", "&apos; ")

    pairs = [
        ("We met in Liege .", stored("Nous étions à Liège .")),
        ("It &apos;s hot in N &apos;Djamena .", stored("Il fait chaud à N'Djamena .")),
    ]
    names = [("Liege", "Liège", "LOC"), ("N'Djamena", "N'Djamena", "LOC")]
    result = run(pairs, dictionary=names, source_lang="en", target_lang="fr", budget=None, **FRAME)
    assert result.manifest["counts"]["mentions"] == 2
    assert out.lines("fr")[:2] == [fr for _, fr in pairs]
    assert {(row["source"], row["target"]) for row in out.synthetic()} == {
        ("We met in N &apos;Djamena .", stored("Nous étions à N'Djamena .")),
        ("It &apos;s hot in Liege .", stored("Il fait chaud à Liège .")),
    }
