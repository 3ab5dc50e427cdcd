"""report.html: one self-contained page on which to review the missed names, and to judge a run's pairs."""

import shlex
from typing import Any

import jinja2
import numpy as np
import pyarrow as pa

from entaug.lib.method.missed import Row
from entaug.lib.method.sizes import IN_WORDS
from entaug.lib.models.served.endpoint import is_served
from entaug.lib.review.decisions import Decision, Review
from entaug.lib.rows import rows_of

MAX_ROWS = 20_000  # A browser searches this many at once. entities.tsv has them all.
_COLUMNS = (
    "source",
    "target",
    "tag",
    "certainty",
    "count",
    "difficulty",
    "diversity",
    "planned",
    "written",
    "carried",
)


def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("entaug.lib.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["number"] = "{:,}".format
    environment.filters["words"] = lambda name: name.replace("_", " ").capitalize()
    return environment


def render_report(
    manifest: dict[str, Any],
    entities: pa.Table,
    swaps: list[dict[str, Any]],
    missed: list[Row],
    review: Review,
) -> str:
    page, rule = templates().get_template("report.html"), IN_WORDS[manifest["factors"]]
    shown: dict[str, Any] = {"entities": _listed(entities), "swaps": swaps, "missed": missed}
    shown["to_review"] = [[row[name] for name in Decision._fields] for row in missed]
    shown["decided"] = sorted(review.decisions.values())
    return page.render(run=manifest, rule=rule, commands=_commands(manifest), **shown)


def _commands(manifest: dict[str, Any]) -> dict[str, str]:
    """What to run next, with this run's settings."""
    settings = manifest["settings"]

    def flags(*names: str) -> list[str]:
        return [f"--{name.replace('_', '-')}={settings[name]}" for name in names if settings[name]]

    model = flags("model", "model_prefix", "prompt", "source_lang", "target_lang")
    corpus = flags("source", "target", "input", "table")
    if settings["tagger"] != "auto":
        corpus += flags("tagger")
    commands = {
        "translate": [
            "translate",
            *model,
            *flags("served_model"),
            "--dictionary=review.tsv",
            "--source=new.txt",
        ],
        "finetune": ["finetune", *model, *corpus, "--teach=review.tsv", "--output=tuned"],
    }
    if is_served(settings["model"]):
        del commands["finetune"]
    return {name: shlex.join(["entaug", *line]) for name, line in commands.items()}


def _listed(entities: pa.Table) -> list[list[Any]]:
    """Least certain first. A long dictionary is cut to those, and to the entries with the most pairs."""
    certainty, written = (
        entities["certainty"].to_numpy(),
        entities["written"].to_numpy() + entities["carried"].to_numpy(),
    )
    doubtful = np.argsort(certainty, kind="stable")
    if len(doubtful) > MAX_ROWS:
        listed = np.zeros(len(doubtful), bool)
        listed[doubtful[: MAX_ROWS // 2]] = listed[np.argsort(-written, kind="stable")[: MAX_ROWS // 2]] = (
            True
        )
        doubtful = doubtful[listed[doubtful]]
    table = entities.take(doubtful)
    return [[round(v, 3) if isinstance(v, float) else v for v in row] for row in rows_of(table, *_COLUMNS)]
