"""How a run's tags, most of which the classifier gave, agree with the NER model's own in full precision.

    python -m benchmarks.tagger ENTRIES OUT [OUT ...]

Each OUT is the output of `entaug augment` with a mined dictionary and English on one side. The ENTRIES are drawn
at random from each, terms aside. The tag WORK stands for no person, place or organization.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch

from entaug.lib.entries import TERM, WORK, entity_id
from entaug.lib.formats.outputs.sheet import read_sheet
from entaug.lib.languages import language
from entaug.lib.mining.tagging import snippets_of, voted_tags
from entaug.lib.models.ner_network import NetworkNer
from entaug.lib.models.taggers import find_tagger
from entaug.lib.rows import rows_of
from entaug.lib.storage.location import Location


def main(count, outs):
    english = language("en")
    tagger = NetworkNer(find_tagger("auto", english).on_this_machine(), torch.device("cpu")).chances
    for out in outs:
        side = int(json.loads((out / "manifest.json").read_bytes())["settings"]["target_lang"] == "en")
        rows = rows_of(read_sheet(Location.of(out / "latest/entities.tsv")), "source", "target", "tag")
        tags = {(source, target): tag for source, target, tag in rows if tag != TERM}
        drawn = np.random.default_rng(0).choice([entity_id(*entry) for entry in tags], count, replace=False)
        evidence = pa.concat_tables(map(pq.read_table, (out / "cache/evidence").rglob("*.parquet")))
        snippets = snippets_of(evidence.filter(np.isin(evidence["entity"].to_numpy(), drawn)), english, side)
        own = zip(snippets, voted_tags(snippets, english, tagger), strict=True)
        print(
            f"{out.name}: {np.mean([tags[entry] == (tag or WORK) for entry, tag in own]):.1%} of {len(snippets)}"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]), list(map(Path, sys.argv[2:])))
