"""JSON lines, flat or in Hugging Face's layout."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from entaug.lib.errors import EntaugError
from entaug.lib.formats.columns import NESTED, Columns
from entaug.lib.formats.lines import Encoding, read_lines
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location


def read_pairs(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    for batch in batches((n, line) for n, line in enumerate(read_lines(file, encoding), 1) if line.strip()):
        records = []
        for number, line in batch:
            try:
                record = dict(json.loads(line, strict=False).items())
            except (ValueError, AttributeError):
                raise EntaugError(f"{file}, line {number}: not a JSON object. Write one a line.") from None
            nested = record.get(NESTED)
            holder = record.pop(NESTED) if isinstance(nested, dict) and columns.find(list(nested)) else record
            if not (found := columns.find(keys := list(holder))):
                raise columns.missing(
                    f"{file}, line {number},", [*keys, *(nested if isinstance(nested, dict) else ())]
                )
            sides = {
                name[0]: holder.pop(keys[at])
                for name, at in zip((columns.source, columns.target), found, strict=True)
            }
            records.append(
                {f"input_{key}" if key in sides else key: value for key, value in (holder | record).items()}
                | sides
            )
        names = dict.fromkeys(key for record in records for key in record)
        try:
            yield pa.table({name: _json_column([record.get(name) for record in records]) for name in names})
        except UnicodeError:
            raise EntaugError(
                f"{file}, from line {batch[0][0]}: a string holds half a surrogate pair."
            ) from None


def _json_column(values: list[Any]) -> pa.Array:
    """Objects, lists and values of mixed types stay JSON text, which every row can share."""
    kinds = {type(value) for value in values} - {type(None)}
    if (
        kinds <= {str}
        or kinds <= {bool}
        or (kinds <= {int, float} and all(abs(v or 0) < 2**63 for v in values))
    ):
        return pa.array(values)
    return pa.array(
        [v if v is None or isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values]
    )
