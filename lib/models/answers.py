"""A served model's answers in an output folder, where a refresh on any machine finds them."""

from dataclasses import replace

import pyarrow as pa

from entaug.lib.hashing import fingerprint
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.served.decoder import ServedDecoder
from entaug.lib.models.served.endpoint import Reply
from entaug.lib.rows import rows_of, table_of
from entaug.lib.storage.cache import Cache, Stage
from entaug.lib.storage.location import Location

STAGE = "verdicts"  # They lie with what was made of them.
_ANSWERS = pa.schema([("prompt", pa.string()), ("text", pa.string()), ("is_whole", pa.bool_())])


def _place(model: ChosenDecoder) -> str:
    return fingerprint(model.how.model, model.how.served_model)


def as_served_now(model: ChosenDecoder, cache: Cache) -> ChosenDecoder:
    """With a key that changes when the server's answers do, as after a new model is deployed under the old name."""
    if not (stored := cache.find(STAGE, _place(model))):
        return model
    changed = ServedDecoder(model.how, {}).changed_answers(answers_in(stored))
    key = fingerprint(stored.facts, changed) if changed else stored.facts
    return replace(model, files=replace(model.files, key=key))


def remembered(model: ChosenDecoder, cache: Cache) -> Stage:
    stored = cache.find(STAGE, _place(model))
    return stored if stored and stored.facts == model.files.key else Stage("", [])


def remember(model: ChosenDecoder, cache: Cache, files: list[Location]) -> None:
    cache.finish(STAGE, _place(model), files, model.files.key)


def answers_in(stage: Stage) -> dict[str, Reply]:
    return {prompt: Reply(*own) for prompt, *own in rows_of(stage.read(_ANSWERS), *_ANSWERS.names)}


def table_of_answers(answers: dict[str, Reply]) -> pa.Table:
    return table_of([(prompt, *own) for prompt, own in sorted(answers.items())], _ANSWERS)
