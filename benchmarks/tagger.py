"""How the 8-bit NER model's tags agree with its full-precision ones, and how fast each is.

    python -m benchmarks.tagger ENTRIES OUT [OUT ...]

Each OUT is the output of `entaug augment` with a mined dictionary and English on one side. The ENTRIES are drawn
from all of them, but for the 3,000 commonest in all. A tag may also be "no name".
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch

from entaug.lib.languages import language
from entaug.lib.mining.tagging import type_entries
from entaug.lib.models.ner import Ner
from entaug.lib.models.taggers import find_tagger

COMMONEST = 3000


def main(count, outs):
    tables = [
        pa.concat_tables(map(pq.read_table, (out / "cache/evidence").rglob("*.parquet"))) for out in outs
    ]
    seen = pa.concat_tables(tables).group_by("entity").aggregate([("seen", "max")]).sort_by("entity")
    rarer = seen.sort_by([("seen_max", "descending")])["entity"].to_numpy()[min(COMMONEST, len(seen) // 2) :]
    drawn = np.random.default_rng(0).choice(rarer, count, replace=False)
    folder, tags = find_tagger("auto", language("en")).on_this_machine(), {}
    for name, is_quick in (("fp32", False), ("int8", True)):
        tagger, start, own = Ner(folder, torch.device("cpu"), is_quick).chances, time.process_time(), []
        for out, table in zip(outs, tables, strict=True):
            settings = json.loads((out / "manifest.json").read_bytes())["settings"]
            langs = settings["source_lang"], settings["target_lang"]
            some = table.filter(np.isin(table["entity"].to_numpy(), drawn))
            own += type_entries(some, tuple(map(language, langs)), langs.index("en"), tagger)[
                "tag"
            ].to_pylist()
        tags[name] = np.array(own)
        print(f"{name}: {len(own) / (time.process_time() - start):.0f} entries a core-second")
    kept = tags["int8"] != ""
    print(f"The same tag: {np.mean(tags['fp32'] == tags['int8']):.1%} of {len(kept)}")
    print(f"Kept, but no names in fp32: {np.mean(tags['fp32'][kept] == ''):.1%} of {kept.sum()}")


if __name__ == "__main__":
    main(int(sys.argv[1]), list(map(Path, sys.argv[2:])))
