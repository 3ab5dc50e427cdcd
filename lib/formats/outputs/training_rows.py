"""Training files with a pair in each row: TSV, Hugging Face's JSON lines, chat messages and Parquet."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import BinaryIO

import pyarrow.compute as pc
import pyarrow.parquet as pq

from entaug.lib.formats.outputs.output import SCHEMA, Layout, Pairs, Write, as_lines
from entaug.lib.languages.prompts import prompt_around
from entaug.lib.rows import rows_of


def tsv(layout: Layout) -> dict[str, Write]:
    return {"tsv": _write_tsv}


def jsonl(layout: Layout) -> dict[str, Write]:
    return {"jsonl": partial(_write_json, partial(_translation, layout.langs))}


def chat(layout: Layout) -> dict[str, Write]:
    return {"jsonl": partial(_write_json, partial(_messages, prompt_around(layout.prompt, layout.langs)))}


def parquet(layout: Layout) -> dict[str, Write]:
    return {"parquet": _write_parquet}


def _write_tsv(stream: BinaryIO, parts: Iterable[Pairs]) -> Counter[str]:
    """No header and no quoting, as OpusTrainer and Marian read it. So a tab in a sentence becomes a space."""
    tabs = 0
    for table in (table for part in parts for table in part.tables()):
        sides = table["source"], table["target"]
        tabs += sum(pc.sum(pc.count_substring(side, "\t")).as_py() or 0 for side in sides)
        cells = (pc.replace_substring(side, "\t", " ") for side in sides)
        stream.write(as_lines(pc.binary_join_element_wise(*cells, "\t")))
    return Counter(tabs_replaced=tabs)


def _translation(langs: tuple[str, str], source: str, target: str) -> object:
    return {"translation": {langs[0]: source, langs[1]: target}}


def _messages(prompt: tuple[str, str], source: str, target: str) -> object:
    turns = {"user": source.join(prompt), "assistant": target}
    return {"messages": [{"role": role, "content": content} for role, content in turns.items()]}


def _write_json(record: Callable[[str, str], object], stream: BinaryIO, parts: Iterable[Pairs]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for table in (table for part in parts for table in part.tables()):
        text = "".join(f"{encode(record(*pair))}\n" for pair in rows_of(table, "source", "target"))
        for separator in "\x85\u2028\u2029":  # Python's splitlines() would end a line there.
            text = text.replace(separator, f"\\u{ord(separator):04x}")
        stream.write(text.encode())


def _write_parquet(stream: BinaryIO, parts: Iterable[Pairs]) -> None:
    with pq.ParquetWriter(stream, SCHEMA) as writer:
        for table in (table for part in parts for table in part.tables()):
            writer.write_table(table)
