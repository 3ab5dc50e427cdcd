"""Repairing a corpus of machine-translated documents on Spark, one document a row."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from entaug.conf.coref import RepairSettings
from entaug.lib.coref.analysis.loading import Models
from entaug.lib.coref.repair.document import Method
from entaug.lib.coref.repair.edits import MIN_PROBABILITY, Weights
from entaug.lib.coref.repair.rerank import MODEL_WEIGHT
from entaug.lib.errors import EntaugError, first_line, need_extra
from entaug.lib.formats.common.lines import extension
from entaug.lib.storage.location import Location

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_TEXTS = ("string", "array<string>")
_DOCUMENTS_PER_TASK, _MAX_TASKS = 100, 20_000
_BROKEN = "_entaug_unreadable"


def repair_documents(
    documents: "DataFrame",
    method: str = "edit",
    weights: Sequence[float] = tuple(Weights()),
    model_weight: float = MODEL_WEIGHT,
    aligner: str = "bert",
    resolver: str = "builtin",
    min_probability: float = MIN_PROBABILITY,
    nouns: bool = False,
) -> "DataFrame":
    """Adds `repaired`, `edits` and `problem` to a DataFrame with `source`, and `target` or `nbest`.

    The executors must reach the aligner's folder, as they do on one machine or a shared volume.
    """
    checked = Method.checked(method, weights, model_weight, min_probability, nouns)
    return _repaired(documents, _columns(documents, checked), _models(aligner, resolver), checked)


def repair_corpus(settings: RepairSettings, method: Method) -> str:
    need_extra("spark")
    from pyspark.sql import functions as F

    from entaug.jobs.runtime.session import session
    from entaug.jobs.runtime.workspace import runs_here

    input, output = settings.input, settings.output
    files, folder = Location.of(input).expand(), Location.of(output)
    result = folder / "documents"
    if folder.info().is_file or result.exists():
        raise EntaugError(
            f"{folder if folder.info().is_file else result} exists. Delete it, or choose another --output."
        )
    models = _models(settings.aligner, settings.resolver)
    with session(settings.master) as spark:
        documents = _read(spark, files, input)
        columns, size = _columns(documents, method), documents.count()
        if not runs_here(spark):
            models = models._replace(aligner=models.aligner.copied_to(folder / "models" / models.aligner.key))
        # Documents are small and costly, so a file's own partitions would be far too few.
        spread = documents.repartition(min(_MAX_TASKS, size // _DOCUMENTS_PER_TASK + 1))
        _repaired(spread, columns, models, method).write.parquet(result.for_spark(output))
        written = spark.read.parquet(result.for_spark(output))
        edits, faulty, example = written.agg(
            F.sum(F.size("edits")), F.count("problem"), F.min("problem")
        ).collect()[0]
    summary = f"Documents: {size:,}. Edits: {edits:,}. They are in {result}."
    return (
        f"{summary}\nLeft as they were: {faulty:,}; see the column `problem`. One says: {example}"
        if faulty
        else summary
    )


def _models(aligner: str, resolver: str) -> Models:
    if aligner == "hmm":
        raise EntaugError(
            "On Spark each document is aligned alone, and one is too little for hmm to learn from. Use bert."
        )
    return Models.find(aligner, resolver)


def _repaired(
    documents: "DataFrame", columns: tuple[str, str], models: Models, method: Method
) -> "DataFrame":
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructType

    from entaug.udfs import coref

    added = coref.added_columns(dict(documents.dtypes)[columns[1]] == "string")
    schema = StructType([*documents.schema, *from_arrow_schema(added)])
    return documents.mapInArrow(partial(coref.repair_batches, models, method, columns, added), schema)


def _columns(documents: "DataFrame", method: Method) -> tuple[str, str]:
    types = dict(documents.dtypes)
    source = next((name for name in ("source", "es") if name in types), None)
    target = next((name for name in ("nbest", "target", "en") if name in types), None)
    if not source or not target:
        raise EntaugError(
            f"The documents need the columns `source` and `target`, or `es` and `en`. "
            f"They have: {', '.join(types) or 'none'}."
        )
    for name in (source, target):
        if name == "nbest":
            is_lists = types[name].startswith("array<array<struct<") and "text:string" in types[name]
            if not is_lists or not any(
                f"score:{kind}" in types[name] for kind in ("double", "float", "bigint", "int")
            ):
                raise EntaugError(
                    f"`nbest` is {types[name]}. Give each sentence a list of objects with `text` and `score`."
                )
        elif types[name] not in _TEXTS:
            raise EntaugError(
                f"`{name}` is {types[name]}. Give a list of sentences, or a text with a sentence a line."
            )
    if method.name != "edit" and target != "nbest":
        raise EntaugError(f"The method {method.name} needs n-best lists, in a column `nbest`.")
    if taken := [name for name in types if name.lower() in ("repaired", "edits", "problem")]:
        raise EntaugError(f"The documents already have a column `{taken[0]}`. Rename it.")
    return source, target


def _read(spark: "SparkSession", files: Sequence[Location], given: str) -> "DataFrame":
    kinds, paths = {extension(file) for file in files}, [file.for_spark(given) for file in files]
    if kinds != {"parquet"} and not kinds <= {"json", "jsonl", "ndjson"}:
        raise EntaugError(
            f"--input must be all .parquet or all .jsonl, and it has .{', .'.join(sorted(kinds))}."
        )
    try:
        documents = (
            spark.read.parquet(*paths)
            if kinds == {"parquet"}
            else spark.read.json(paths, columnNameOfCorruptRecord=_BROKEN)
        )
    except Exception as error:  # Py4J's, PySpark's and Spark Connect's errors share no class.
        raise EntaugError(f"Spark cannot read {files[0]}: {first_line(error)[:200]}") from error
    if _BROKEN in documents.columns:
        raise EntaugError(
            f"{files[0] if len(files) == 1 else '--input'} has a line that is not a JSON object in UTF-8."
        )
    if documents.isEmpty():
        raise EntaugError(f"{files[0]} has no document.")
    return documents
