"""Translate with a model. No Spark."""

import json
from pathlib import Path

from entaug.conf.settings import Settings, TrainingSettings
from entaug.lib.errors import EntaugError
from entaug.lib.formats.readers import read_segments
from entaug.lib.meter import Meter
from entaug.lib.models import huggingface
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.fairseq.files import CHECKPOINT
from entaug.lib.models.files import find_model
from entaug.lib.models.huggingface import Translator, open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.storage.location import Location
from entaug.lib.training.environment import Environment
from entaug.lib.training.folder import ModelFolder, local_folder
from entaug.lib.training.translator import Decoding

USAGE = "entaug.json"  # In a tuned model's folder.


def translate(settings: TrainingSettings) -> str:
    settings.require("model", "source", "output")
    source, output = Location.of(settings.source), Location.of(settings.output)
    if output == source or not output.is_local or Path(output.path).is_dir():
        raise EntaugError(f"--output {settings.output} must be a file of its own, on this machine.")
    given, sentences = Location.of(settings.model), read_segments(source).texts
    if given.name != CHECKPOINT and not (given / ModelFolder.RECIPE).exists():
        write_lines(output, lines := _with_hugging_face(settings, sentences))
        return f"{len(lines):,} lines are in {output}."
    folder = ModelFolder(local_folder(str(given.parent if given.name == CHECKPOINT else given), "--model"))
    translation = Decoding(folder, sentences, settings.beam, Path(output.parent.path))
    lines = translation.run(Environment.find(settings.fairseq))
    write_lines(output, lines)
    translation.clear()
    return f"{len(lines):,} lines are in {output}."


def _with_hugging_face(settings: TrainingSettings, sentences: list[str]) -> list[str]:
    tuned = Location.of(settings.model) / "model"  # As in the output of `entaug finetune`.
    name = str(tuned) if (tuned / USAGE).exists() else settings.model
    folder = find_model(
        name, "--model", "Name a Hugging Face model, or the --output of `entaug train`."
    ).on_this_machine()
    model = open_model(folder, usage_of(settings, folder))
    return translate_with(model, sentences, settings.beam, settings.precision, "translate")


def usage_of(settings: Settings, folder: str) -> Scoring:
    """A model that entaug has tuned remembers its languages, prefix and prompt, for those that are not given."""
    file = Path(folder, USAGE)
    remembered = json.loads(file.read_bytes()) if file.exists() else {}
    source, target, prefix, prompt = (
        getattr(settings, name) or remembered.get(name, "")
        for name in ("source_lang", "target_lang", "model_prefix", "prompt")
    )
    return Scoring(settings.model, (source, target), prefix, prompt=prompt)


def translate_with(
    model: Translator, sentences: list[str], beam: int, precision: str, label: str
) -> list[str]:
    """`auto` is full precision: half of it changes some translations."""
    device = choose_device()
    model.network.to(device, choose_precision("fp32" if precision == "auto" else precision, device))
    meter = Meter(label, f"Translating {len(sentences):,} sentences", len(sentences))
    return huggingface.translate(model, sentences, beam, meter.add)


def write_lines(file: Location, lines: list[str]) -> None:
    file.write("".join(f"{line}\n" for line in lines).encode())
