"""The formats of the training files. To add one, write its file and give it a line in WRITERS."""

from collections.abc import Callable

from entaug.lib.formats.outputs import text, training_rows
from entaug.lib.formats.outputs.output import Layout, Write

# Each gives the endings of its files, with the function that writes each.
WRITERS: dict[str, Callable[[Layout], dict[str, Write]]] = {
    "text": text.files,
    "tsv": training_rows.tsv,
    "jsonl": training_rows.jsonl,
    "chat": training_rows.chat,
    "parquet": training_rows.parquet,
}
