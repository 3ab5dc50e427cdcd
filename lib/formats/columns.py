"""Which columns of a table hold the two sides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.languages import language

NESTED = "translation"  # Hugging Face's layout: one column that maps each language to its sentence.


_QUALIFIER = re.compile(r" ?\(.*\)$|[ _-](?:text|name|term|sentence|segment)s?$|-[a-z]{2,4}$")


def _without_qualifier(heading: str) -> str:
    """As in "Source (zh)", zh_text, "English name" and zh-CN."""
    return _QUALIFIER.sub("", heading) if len(heading) < 40 else heading


@dataclass(frozen=True)
class Columns:
    """The names that each side's column may have, best first."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    named: bool = False  # By the user, who then expects a header.

    @staticmethod
    def usual(source_lang: str, target_lang: str) -> "Columns":
        source, target = (language(code) for code in (source_lang, target_lang))
        return Columns(
            ("source", source_lang, source.code, "src", source.english_name or source_lang, "原文"),
            ("target", target_lang, target.code, "tgt", target.english_name or target_lang, "译文"),
        )

    def find(self, names: Sequence[str]) -> tuple[int, int] | None:
        exact = [name.strip().lower() for name in names]
        for folded in [exact] if self.named else (exact, map(_without_qualifier, exact)):
            headings = list(folded)
            for source, target in zip(self.source, self.target, strict=True):
                if source != target and headings.count(source.lower()) == headings.count(target.lower()) == 1:
                    return headings.index(source.lower()), headings.index(target.lower())
        return None

    def missing(self, name: str, names: Sequence[str]) -> EntaugError:
        return EntaugError(
            f"{name} has no columns {self.source[0]} and {self.target[0]}, but {', '.join(names)[:200]}. "
            "Name the two with --source-column and --target-column."
        )


def split_sides(table: pa.Table, columns: Columns, name: str) -> tuple[list[str], list[str], pa.Table]:
    """The two sides, with an empty line for a null, and the other columns."""
    found = columns.find(table.column_names)
    if NESTED in table.column_names and pa.types.is_nested(table[NESTED].type):
        # Its languages come first: beside it, "source" is as likely to say where a pair is from.
        outer = table.num_columns - 1
        unnested = _unnest(table)
        if inner := columns.find(unnested.column_names[outer:]):
            table, found = unnested, (outer + inner[0], outer + inner[1])
    if not found:
        raise columns.missing(name, table.column_names)
    try:
        source, target = (table.column(at).cast(pa.large_string()).fill_null("").to_pylist() for at in found)
    except pa.ArrowException as error:
        raise EntaugError(
            f"{name}: the source and target columns must hold text: {first_line(error)}"
        ) from None
    return source, target, table.select([at for at in range(table.num_columns) if at not in found])


def _unnest(table: pa.Table) -> pa.Table:
    nested, table = table[NESTED].combine_chunks(), table.drop_columns(NESTED)
    if pa.types.is_map(nested.type):
        sides = {key: pc.map_lookup(nested, key, "first") for key in nested.keys.unique().to_pylist()}
    elif pa.types.is_struct(nested.type):
        sides = {field.name: side for field, side in zip(nested.type, nested.flatten(), strict=True)}
    else:
        sides = {NESTED: nested}
    for code, side in sides.items():
        table = table.append_column(code, side)
    return table
