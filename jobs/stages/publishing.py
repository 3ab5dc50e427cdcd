"""The end of a run: its manifest and report, and the switch to the new version."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pyarrow as pa

from entaug.conf.declaring import Affects
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.refresh import Fingerprints, changes
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.difficulty import ESTIMATE
from entaug.jobs.stages.mixing import mix
from entaug.jobs.stages.screening import EXCLUDED
from entaug.jobs.stages.swaps import Synthetic
from entaug.jobs.stages.writing import write_version
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.formats.teaching import remember
from entaug.lib.method.missed import Row, costliest_first, missed_entries
from entaug.lib.report.page import render_report
from entaug.lib.report.samples import sample_swaps
from entaug.lib.review.decisions import NEW, applied
from entaug.lib.review.files import REVIEW, read_decisions, remember_review
from entaug.lib.secrets import without_secrets
from entaug.lib.storage.pruning import discard_if_unfinished, prune
from entaug.lib.storage.upgrades import MANIFEST_FORMAT
from entaug.lib.storage.versions import MISSED_FOUND, REPORT, Manifest
from entaug.lib.version import VERSION

SHORTFALL = "shortfall"
_SHORTFALLS_LISTED, _SHORTFALLS_NAMED = 1000, 10  # In the manifest, and in the warning.


def publish(job: Job, corpus: Corpus, synthetic: Synthetic, prints: Fingerprints) -> Manifest:
    try:
        manifest = _write(job, corpus, synthetic, prints)
        remember(job.inputs.rejected, job.inputs.langs, job.output.folder)
        remember_review(job.inputs.review, job.output.folder)
        job.output.publish(manifest)
    finally:
        discard_if_unfinished(job.output, job.name)  # Above all when the disk is full.
    prune(job.output, job.settings.keep, job.name)
    return manifest


def _write(job: Job, corpus: Corpus, synthetic: Synthetic, prints: Fingerprints) -> Manifest:
    pieces = mix(job.work, corpus, synthetic, job.inputs.mixing) if job.inputs.makes_pairs else []
    missed = _missed(job, synthetic.entities) if job.inputs.translator else None
    counts = _counts(corpus, synthetic, sum(piece.size for piece in pieces))
    with job.work.progress.stage("write", f"Writing the {'corpus' if pieces else 'lists'} and the report"):
        train, digests = write_version(job, corpus, synthetic, pieces, missed)
    if missed is not None:
        counts |= {
            "entities_missed": len(missed),
            "entities_newly_missed": sum(row["decision"] == NEW for row in missed),
            "entities_tried": int(synthetic.entities["tried"].to_numpy().sum()),
        }
    shortfalls = _shortfalls(synthetic.entities)
    _warn(job.work, counts, shortfalls)
    if counts["wanted"] and not counts["planned"] and job.settings.budget != 0:
        job.work.progress.warn(
            "budget_too_small",
            f"The budget is too small to give any name {job.settings.dose} new mentions, so no pair was written. "
            f"Raise --{'word-' * (job.settings.budget == 'auto')}budget, or lower --dose.",
        )
    if decided := Counter(one.decision for one in applied(job.inputs.review.added).values()):
        listed = ", ".join(f"{count:,} {decision}" for decision, count in sorted(decided.items()))
        job.work.progress.note(
            f"Rows of your review: {listed}. They are kept in {job.output.folder / REVIEW}."
        )
    out, scorer = job.output.folder, job.inputs.scorer
    is_estimate = scorer.reads_counts and not job.inputs.translator
    sizes = {file: file.info().size for file in digests}
    paths = [file.relative_to(out) for file in sizes]
    manifest: Manifest = {
        "format_version": MANIFEST_FORMAT,
        "entaug": VERSION,
        "version": job.name,
        "path": job.output.version(job.name).relative_to(out),
        "created": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "fingerprint": prints.run,
        "reviews": sorted({*job.inputs.review.read, *(job.previous["reviews"] if job.previous else ())}),
        "searches": job.work.searches.own,
        "settings": job.settings.affecting(*Affects),
        "inputs": prints.inputs,
        "difficulty": {"model": job.inputs.models[0].name, "estimate": is_estimate}
        | ({"note": ESTIMATE} if is_estimate else {}),
        "factors": job.settings.factors,
        "counts": counts,
        "dropped": {
            what: dict(sorted((+reasons).items())) for what, reasons in job.work.dropped.items() if +reasons
        },
        "lenders": job.work.host_models,
        "shortfalls": shortfalls,
        "warnings": [text for _, text in job.work.progress.warnings],
        "warning_codes": [code for code, _ in job.work.progress.warnings],
        "changes": job.previous
        and changes(job.output, job.previous, job.settings, counts, prints, synthetic.entities),
        "work": dict(+job.work.computed),
        "stage_seconds": job.work.progress.seconds,
        "train": {lang: [file.relative_to(out) for file in own] for lang, own in train.items()},
        "files": dict(zip(paths, sizes.values(), strict=True)),
        "digests": dict(zip(paths, digests.values(), strict=True)),
    }
    manifest = without_secrets(manifest)
    samples = sample_swaps(synthetic.parts, job.settings.seed)
    page = render_report(manifest, synthetic.entities, samples, missed or [], job.inputs.review)
    (job.output.version(job.name) / REPORT).write(page.encode(errors="backslashreplace"))
    return manifest


def _missed(job: Job, entities: pa.Table) -> list[Row]:
    last = job.previous and job.output.folder / job.previous["path"] / MISSED_FOUND
    earlier = {one.pair for one in read_decisions(last)} if last and last.exists() else None
    return job.inputs.review.listed(costliest_first(missed_entries(entities)), entities, earlier)


def _counts(corpus: Corpus, synthetic: Synthetic, total: int) -> dict[str, int]:
    count, wanted, planned, written, carried, mined = (
        synthetic.entities[column].to_numpy()
        for column in ("count", "wanted", "planned", "written", "carried", "mined")
    )
    counts: dict[str, Any] = {
        "pairs": corpus.size,
        "synthetic": synthetic.size,
        "total": total,  # In the training files.
        "entities": len(count),
        "entities_mined": mined.sum(),
        "entities_taught": synthetic.entities["taught"].to_numpy().sum(),
        "entities_never_seen": np.sum(count == 0),
        "mentions": count.sum(),
        "wanted": wanted.sum(),
        "planned": planned.sum(),
        "carried": carried.sum(),  # Further names in those pairs.
        "shortfall": (planned - written - carried).sum(),
        "entities_short": np.sum(written + carried < planned),
        "entities_augmented": np.sum(written + carried > 0),
        "line_breaks_replaced": corpus.line_breaks,
        "pairs_matching_excluded": len(corpus.left_out[EXCLUDED]),
        "pairs_left_out": corpus.size - corpus.kept,
    }
    return {name: int(value) for name, value in counts.items()}


def _shortfalls(entities: pa.Table) -> list[dict[str, Any]]:
    """The entries that got fewer mentions than planned: the taught ones first, then those with the fewest."""
    got = entities["written"].to_numpy() + entities["carried"].to_numpy()
    short = entities.append_column("got", [got]).filter(got < entities["planned"].to_numpy())
    first = short.sort_by([("taught", "descending"), ("got", "ascending")]).slice(0, _SHORTFALLS_LISTED)
    return first.select(["source", "target", "planned", "written", "carried", "obstacle"]).to_pylist()


def _warn(work: Workspace, counts: dict[str, int], shortfalls: list[dict[str, Any]]) -> None:
    if counts["entities_taught"] and counts["planned"] < counts["wanted"]:
        work.progress.note(
            "The taught names got their pairs first, and all shared what was left of the budget."
        )
    elif 0 < counts["planned"] < counts["wanted"]:
        work.progress.note(
            f"The budget bought {counts['planned']:,} new mentions, for the names that need them most."
        )
    warnings = {
        SHORTFALL: "Shortfall: {shortfall:,} planned mentions found no fitting "
        "host: {short_names}. `entaug preview --output OUT --name NAME` says why.",
        "line_breaks_replaced": "{line_breaks_replaced:,} line breaks (CR or LF) inside sentences became spaces.",
        "rows_with_an_empty_side": "{rows_with_an_empty_side:,} dictionary rows lack a side, and were left out.",
        "tabs_replaced": "{tabs_replaced:,} tabs inside sentences became spaces. The other formats keep them.",
        "overlong_pairs": "{overlong_pairs:,} overlong pairs were copied through, but not searched or used as hosts.",
    }
    known = {
        **counts,
        **work.dropped["never_searched"],
        **work.dropped["dictionary_rows"],
        **work.dropped["characters"],
    }
    named = [
        "{source} → {target} ({} of {planned})".format(one["written"] + one["carried"], **one)
        for one in shortfalls[:_SHORTFALLS_NAMED]
    ]
    short_names = ", ".join(named) + (", and more in the manifest" if shortfalls[_SHORTFALLS_NAMED:] else "")
    for name, text in warnings.items():
        if known.get(name):
            work.progress.warn(name, text.format(**known, short_names=short_names))
