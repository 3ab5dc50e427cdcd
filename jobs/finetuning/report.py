"""What `finetune` says of its result, in files and on the terminal."""

import json
from pathlib import Path
from typing import Any

from entaug.jobs.runtime.progress import log
from entaug.lib.evaluation.results import text_table
from entaug.lib.finetuning.comparison import TOLERANCE
from entaug.lib.report.page import templates
from entaug.lib.secrets import without_secrets
from entaug.lib.storage.location import Location


def _rows(result: dict[str, Any]) -> list[list[str]]:
    labels = {
        "accuracy": f"Taught names right, % of {result['test_mentions']:,}",
        "chrf_with_names": "chrF of the sentences with them",
        "bleu": f"BLEU on {result['test_pairs']:,} real pairs",
        "chrf": "chrF",
        "runaway": "Translations over twice too long",
        "inserted": "Taught names wrongly inserted",
    }
    if count := result["test_look_alikes"]:
        labels["look_alikes"] = f"Look-alikes that took a taught word, % of {count:,}"
    if count := result["test_earlier"]:
        labels["earlier"] = f"Names taught earlier right, % of {count:,}"
    rows = []
    for metric, label in labels.items():
        own, digits = result["scores"][metric], 0 if metric in ("inserted", "runaway") else 2
        before, after = own["before"], own["after"]
        p = f"{own['p']:.3f}" if "p" in own else ""
        rows.append(
            [label, f"{before:.{digits}f}", f"{after:.{digits}f}", f"{after - before:+.{digits}f}", p]
        )
    return rows


def write_report(folder: Path, result: dict[str, Any]) -> None:
    result = without_secrets(result)
    page = (
        templates().get_template("finetune.html").render(run=result, rows=_rows(result), tolerance=TOLERANCE)
    )
    Location.of(folder / "report.html").write(page.encode())
    Location.of(folder / "report.json").write(json.dumps(result, ensure_ascii=False, indent=1).encode())


def summary(result: dict[str, Any], folder: Path) -> str:
    for warning in result["warnings"]:
        log.warning(warning)
    accuracy = result["scores"]["accuracy"]
    lines = [
        f"The taught names are now right in {accuracy['after']:.0f}% of their test sentences, "
        f"from {accuracy['before']:.0f}%.",
        f"Next, try it on your own text: entaug translate --model {folder / 'model'} --source YOUR_FILE",
        "",
        text_table(_rows(result), ["", "Before", "After", "Change", "p"]),
        "",
    ]
    if any(own["before"] - own["after"] > TOLERANCE for own in map(result["scores"].get, ("bleu", "chrf"))):
        lines += [
            f"BLEU or chrF fell by more than {TOLERANCE} here. Test the model on more of your text.",
            "",
        ]
    lines += [f"Model:  {folder / 'model'}", f"Report: {folder / 'report.html'}"]
    if left := result["left"]:
        lines += ["", f"{len(left):,} names did not fit in the time. The report lists them. See --minutes."]
    if (strength := result["strength"]) < 1:
        lines += [
            "",
            f"The adapter was merged at {strength:.0%} of its strength. The whole made the model worse.",
        ]
    return "\n".join(lines)
