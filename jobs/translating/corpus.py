"""Translating on Spark: a DataFrame's column, or the command's file."""

import json
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from entaug.conf.translation import TranslateSettings, TranslatorSettings
from entaug.jobs.runtime.failures import plain_errors
from entaug.jobs.runtime.session import session
from entaug.jobs.runtime.workspace import runs_here
from entaug.jobs.translating.translator import find_translator, read_dictionary
from entaug.lib.documents.grouping import LINES
from entaug.lib.documents.loading import check_documents
from entaug.lib.entries import Entry
from entaug.lib.errors import EntaugError
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.formats.common.glossary import Glossary
from entaug.lib.formats.sources import LINES_AT_ONCE, SourceLine
from entaug.lib.glossary.direction import refuse_backwards
from entaug.lib.glossary.forbidden import ForbiddenWords
from entaug.lib.hashing import fingerprint
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location
from entaug.lib.translating.lines import Revision, TranslatedLine
from entaug.udfs.translating import (
    RESULT,
    ShippedGlossary,
    Translating,
    translate_batches,
    translate_documents,
)

_ADDED = ("translation", "entries", "changed", "faults")
_MAX_TASKS, _USUAL_TASKS = 20_000, 200
_ROWS_ASKED = 5000  # Whether the glossary is backwards.


def translate(
    spark: SparkSession,
    frame: Any,
    model: Any,
    dictionary: Any = None,
    column: str = "",
    order_by: str = "",
    **settings: Any,
) -> DataFrame:
    """Adds `translation`, `entries`, `changed` and `faults` to a Spark or pandas DataFrame.

    The text is in `column`, or else in the one that is called source or has the source language's code.
    A column `terms` may map each row's own terms to their translations. The rest is as for `Translator`.

    `documents` adds `edits`. It is "lines" if each row is a document, or else the column of document ids, with
    the column that orders a document's rows as `order_by`.
    """
    with plain_errors():
        s = TranslatorSettings.read({"model": model, **settings})
        chosen = find_translator(s)
        glossary = read_dictionary(s.dictionary if dictionary is None else dictionary, s, chosen.langs)
        frame = spark.createDataFrame(frame) if isinstance(frame, pd.DataFrame) else frame
        types = dict(frame.dtypes)
        column = column or next(
            (name for name in types if name.lower() in ("source", chosen.langs[0])), "source"
        )
        if types.get(column) != "string":
            raise EntaugError(
                f"The frame has no column of strings `{column}`. Name one of {', '.join(types)} as `column`."
            )
        added = [*_ADDED, *["edits"] * bool(s.documents)]
        if taken := [name for name in types if name.lower() in added]:
            raise EntaugError(f"The frame already has a column `{taken[0]}`. Rename it.")
        if glossary.entries:
            first = frame.select(F.col(f"`{column}`")).dropna().limit(_ROWS_ASKED).collect()
            refuse_backwards(glossary.entries, chosen.langs, (row[0] for row in first))
        if s.documents not in ("", LINES) and not {s.documents, order_by} <= types.keys():
            raise EntaugError(
                'On Spark, `documents` is "lines", or the column of document ids. Then `order_by` names the column '
                f"that orders a document's rows. The columns are {', '.join(types)}."
            )
        frame = _translated(frame, column, _served(chosen), glossary.entries, s, order_by)
        frame = frame.select("*", *(f"_entaug.{name}" for name in added)).drop("_entaug")
        return _with_forbidden(frame, column, glossary, chosen.langs) if glossary.forbidden else frame


def _with_forbidden(frame: DataFrame, column: str, glossary: Glossary, langs: tuple[str, str]) -> DataFrame:
    @F.pandas_udf(frame.schema["faults"].dataType)  # type: ignore[call-overload]
    def found(columns: Iterator[tuple[pd.Series, pd.Series]]) -> Iterator[pd.Series]:
        words = ForbiddenWords(glossary.forbidden, glossary.entries, langs)
        for sources, outputs in columns:
            faults = map(words.faults, sources.fillna(""), outputs.fillna(""))
            yield pd.Series([[{"fault": kind, "about": word} for kind, word in own] for own in faults])

    return frame.withColumn("faults", F.concat("faults", found(F.col(f"`{column}`"), "translation")))


def _served(model: ChosenDecoder | ModelFolder) -> ChosenDecoder:
    if isinstance(model, ModelFolder):
        raise EntaugError(
            "A model from `entaug train` runs in fairseq's environment, which executors lack. "
            "Convert it for CTranslate2."
        )
    return model


def _translated(
    frame: DataFrame,
    column: str,
    model: ChosenDecoder,
    entries: list[Entry],
    s: TranslatorSettings,
    order_by: str,
) -> DataFrame:
    """With a column `_entaug`, whose fields are those of RESULT."""
    if s.documents:
        check_documents(model.langs)
    how = Translating(model, ShippedGlossary(fingerprint(entries), entries), s.beam, bool(s.documents))
    kind, text = dict(frame.dtypes).get("terms"), F.col(f"`{column}`")
    terms = (
        F.lit(None).cast("string") if not kind else F.col("terms") if kind == "string" else F.to_json("terms")
    )

    @F.pandas_udf(RESULT)  # type: ignore[call-overload]
    def of_lines(columns: Iterator[tuple[pd.Series, pd.Series]]) -> Iterator[pd.DataFrame]:
        return translate_batches(how, columns)

    @F.pandas_udf("string")  # type: ignore[call-overload]
    def of_documents(cells: Iterator[pd.Series]) -> Iterator[pd.Series]:
        return translate_documents(how, cells)

    # Marked as nondeterministic, each runs once for a row, however many of its fields are then read.
    if s.documents in ("", LINES):
        frame = frame.withColumn("_entaug", of_lines.asNondeterministic()(text, terms))
    else:
        line = F.struct(text.alias("text"), terms.alias("terms"))
        row = F.struct(F.col(f"`{order_by}`").alias("order"), line.alias("line"), F.struct("*").alias("own"))
        tasks = frame.sparkSession.conf.get("spark.sql.shuffle.partitions") or ""  # Databricks has "auto".
        label = F.col(f"`{s.documents}`")
        keyed = frame.select(
            label.alias("id"),
            F.when(label.isNull(), F.monotonically_increasing_id()).alias("alone"),
            row.alias("row"),
        )
        # An explicit number keeps Spark from merging partitions that are small but costly.
        rows = (
            keyed.repartition(int(tasks) if tasks.isdecimal() else _USUAL_TASKS, "id", "alone")
            .groupBy("id", "alone")
            .agg(F.array_sort(F.collect_list("row"), _by_order).alias("rows"))
        )
        results = rows.withColumn("json", of_documents.asNondeterministic()(F.to_json("rows.line")))
        results = results.select("rows", F.from_json("json", f"array<struct<{RESULT}>>").alias("results"))
        pairs = results.select(F.explode(F.arrays_zip("rows", "results")).alias("pair"))
        frame = pairs.select("pair.rows.own.*", F.col("pair.results").alias("_entaug"))
    return frame


def _by_order(one: Column, other: Column) -> Column:
    return F.when(one["order"] < other["order"], -1).when(one["order"] > other["order"], 1).otherwise(0)


def on_spark(
    source: Iterable[list[SourceLine]],
    found: ChosenDecoder | ModelFolder,
    entries: list[Entry],
    s: TranslateSettings,
    output: Location | None,
) -> Iterator[list[tuple[str, TranslatedLine]]]:
    """The lines pass through a folder beside the output, which the executors must reach."""
    if not output:
        raise EntaugError("With --spark, --output must be a file, in a folder that the executors reach.")
    model, folder, size = _served(found), output.parent / f"entaug-translating-{uuid.uuid4().hex}", 0
    try:
        for number, batch in enumerate(source):
            (folder / "source" / f"{number}.parquet").write_table(_table(batch, size))
            size += len(batch)
        if not size:
            return
        with session(s.master) as spark:
            if not runs_here(spark):
                model = replace(model, files=model.files.copied_to(folder / "model"))
            lines, result = ((folder / name).for_spark(s.output) for name in ("source", "result"))
            # Lines are small and costly, so the files' own partitions would be far too few.
            tasks = min(_MAX_TASKS, -(-size // LINES_AT_ONCE))
            spread = spark.read.parquet(lines).repartitionByRange(tasks, "line").sortWithinPartitions("line")
            own = replace(s, documents="document") if s.documents not in ("", LINES) else s
            translated = _translated(spread, "source", model, entries, own, "line")
            translated.select("line", "source", "_entaug.*").write.parquet(result)
            rows = spark.read.parquet(result).orderBy("line").toLocalIterator()
            yield from batches(map(_translation, rows), LINES_AT_ONCE)
    finally:
        for item, info in reversed(folder.listing(recursive=True).items()):
            (item.delete if info.is_file else item.delete_if_empty)()
        folder.delete_if_empty()


def _table(batch: list[SourceLine], first: int) -> pa.Table:
    terms = [
        json.dumps([{"source": one.source, "target": one.target} for one in line.terms]) for line in batch
    ]
    lines = range(first, first + len(batch))
    documents = [
        at if line.document is None else line.document for at, line in zip(lines, batch, strict=True)
    ]
    return pa.table(
        {"line": lines, "source": [line.text for line in batch], "terms": terms, "document": documents}
    )


def _translation(row: Any) -> tuple[str, TranslatedLine]:
    entries, faults = (tuple(map(tuple, own)) for own in (row.entries, row.faults))
    edits = tuple(Revision(*one) for one in row.edits)
    return row.source, TranslatedLine(
        row.translation, entries, row.changed, faults, edits, tuple(row.strategies)
    )
