"""What `find` and `augment` print at their end."""

import json

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.refresh import Outcome
from entaug.jobs.stages.difficulty import ESTIMATE
from entaug.lib.secrets import without_secrets
from entaug.lib.storage.versions import LEFT_OUT, MISSED, REPORT, Manifest, Output
from entaug.lib.text.words import counted


def said(outcome: Outcome, job: Job) -> str:
    return (_as_json if job.settings.json else summary)(outcome.manifest, job.output, outcome.is_new)


def summary(manifest: Manifest, output: Output, is_new: bool) -> str:
    counts, folder = manifest["counts"], output.readable_path(manifest)
    left_out, missed = counts["pairs_left_out"], counts.get("entities_missed")
    lines = (
        []
        if is_new
        else [f"Nothing new: version {manifest['version']} is up to date, and nothing was written."]
    )
    tried = f"{counts.get('entities_tried', 0):,} of {counted(counts['entities'], 'entry', 'entries')}"
    if missed:
        new = f", {count:,} of them new" if (count := counts.get("entities_newly_missed")) else ""
        lines += [
            f"The model gets {counted(missed, 'name')} wrong{new}: see {folder / MISSED}.",
            f"It was tried in sentences on {tried}, those that it finds the hardest.",
            "Next, review it in the report. Then give it to `translate --dictionary` or `finetune --teach`.",
        ]
    elif missed == 0:
        lines += [f"The model gets none of the names wrong that it was tried on: the hardest {tried}."]
    pairs = [
        f"{counts['total'] - counts['synthetic']:,} original and {counts['synthetic']:,} synthetic pairs, "
        f"for {counted(counts['entities'], 'entity', 'entities')} with {counted(counts['mentions'], 'mention')}.",
        f"The new pairs have {counted(counts['synthetic'] + counts['carried'], 'new mention')} "
        f"of {counted(counts['entities_augmented'], 'entity', 'entities')}.",
    ]
    lines += [
        *(pairs if manifest["train"] else []),
        *([f"{left_out:,} real pairs were left out: see {folder / LEFT_OUT}."] if left_out else []),
        *([ESTIMATE] if manifest["difficulty"]["estimate"] else []),
        f"Output: {folder}",
        f"Report: {folder / REPORT}",
    ]
    return "\n".join(lines)


def _as_json(manifest: Manifest, output: Output, is_new: bool) -> str:
    folder, warnings = (
        output.readable_path(manifest),
        zip(manifest["warning_codes"], manifest["warnings"], strict=True),
    )
    facts = {
        "version": manifest["version"],
        "is_new": is_new,
        "output": str(folder),
        "report": str(folder / REPORT),
        "counts": manifest["counts"],
        "dropped": manifest["dropped"],
        "warnings": [{"code": code, "message": text} for code, text in warnings],
    }
    return json.dumps(without_secrets(facts), ensure_ascii=False)
