"""What the current version did for one name, and why."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from rapidfuzz import fuzz, process

from entaug.conf.names import PreviewSettings
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.outputs.sheet import read_sheet
from entaug.lib.formats.teaching import REJECTED, read_rejections
from entaug.lib.method.sizes import IN_WORDS
from entaug.lib.storage.location import Location
from entaug.lib.storage.upgrades import entities_used
from entaug.lib.storage.versions import MANIFEST, Manifest, Output, synthetic_files


def command(settings: PreviewSettings) -> str:
    settings.require("output", "name")
    folder, name = Location.of(settings.output), settings.name.strip()
    output = Output(
        folder / "pairs" if (folder / "pairs" / MANIFEST).exists() else folder
    )  # As `finetune` has it.
    if not (manifest := output.current()):
        raise EntaugError(f"{output.folder} has no finished run. Name the --output of `entaug augment`.")
    sheet = read_sheet(entities_used(output.folder / manifest["path"]))
    entries = sheet.filter(
        pc.or_(*(pc.equal(pc.utf8_lower(sheet[side]), name.lower()) for side in ("source", "target")))
    )
    if not len(entries):
        return _why_no_entry(name, sheet, manifest, output.folder)
    files = synthetic_files(output.folder, manifest)
    return "\n\n".join(_described(entry, manifest, files, settings.pairs) for entry in entries.to_pylist())


def _described(entry: dict[str, Any], manifest: Manifest, files: list[Location], shown: int) -> str:
    factors = manifest["factors"]
    lines = [
        "{source} → {target} ({tag})".format(**entry),
        "{count:,} mentions; difficulty {difficulty:.3f}, diversity {diversity:.3f}, factor {factor:.3f}".format(
            **entry
        )
        + (
            ""
            if factors == "both"
            else f" (by {IN_WORDS[factors]}, scaled to the total of difficulty over diversity)"
        ),
        "{planned:,} new mentions planned, {written:,} written in pairs of its own".format(**entry)
        + (f" and {entry['carried']:,} in other names' pairs" if entry["carried"] else ""),
    ]
    if (entry["certainty"] or 1) < 1:
        lines.insert(2, f"Mined with certainty {entry['certainty']:.2f}; doubt lowers its size")
    if not entry["planned"]:
        known = ", or the model knows it" * ("entities_missed" in manifest["counts"])
        lines.append(
            f"Other names need the budget more, or it is too easy{known}. "
            "--teach gives a name pairs whatever its scores."
        )
    elif entry["written"] + entry["carried"] < entry["planned"]:
        lines.append(_why_short(entry, manifest))
    for pair in _pairs(entry, files, min(shown, entry["written"])):
        also = "".join(
            "; {entity_source} for {replaced_source}".format(**one) for one in pair.get("further_swaps", ())
        )
        place = f"line {pair['host_line']:,}, in place of {pair['replaced_source']}{also}"
        place = place if pair["host_line"] else "alone, since it fits no host"
        lines += ["", f"  {pair['source']}\n  {pair['target']}\n  ({place})"]
    return "\n".join(lines)


def _why_short(entry: dict[str, Any], manifest: Manifest) -> str:
    for one in manifest["shortfalls"]:
        if (one["source"], one["target"]) == (entry["source"], entry["target"]):
            if one["obstacle"]:
                return (
                    f"Too few hosts fit it. Most were passed over for: {one['obstacle'].replace('_', ' ')}."
                )
            return "Too few sentences have another name of its kind. --teach borrows those of other kinds."
    return "Too few hosts fit it. The report counts the reasons."


def _pairs(entry: dict[str, Any], files: list[Location], count: int) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    own = [(f"entity_{side}", "=", entry[side]) for side in ("source", "target")]
    for file in files:
        if len(found) < count:
            with file.open() as stream:
                found += pq.read_table(stream, filters=own).slice(0, count - len(found)).to_pylist()
    return found


def _why_no_entry(name: str, sheet: pa.Table, manifest: Manifest, folder: Location) -> str:
    settings = manifest["settings"]
    langs = settings["source_lang"], settings["target_lang"]
    rejected = read_rejections([], Encoding(), langs, folder)
    if any(name.lower() in map(str.lower, row) for row in rejected.rows):
        return f"{name} is rejected. Delete its row in {folder / REJECTED} to let it in."
    if manifest["counts"]["entities_mined"]:
        least = "two" if settings["min_count"] in ("auto", 1) else settings["min_count"]
        why = f"Mining takes only a name that has a steady translation in {least} pairs or more."
    else:
        why = "The dictionary lacks it."
    names = [*sheet["source"].to_pylist(), *sheet["target"].to_pylist()]
    near = dict.fromkeys(one for one, *_ in process.extract(name, names, scorer=fuzz.WRatio, score_cutoff=80))
    return f"{name} has no entry. {why} --teach adds it." + (
        f"\nSimilar entries: {', '.join(near)}" if near else ""
    )
