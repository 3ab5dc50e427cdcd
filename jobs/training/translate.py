"""Translate with a model. No Spark."""

from pathlib import Path

from entaug.conf.settings import Settings, TrainingSettings
from entaug.lib.errors import EntaugError
from entaug.lib.formats.language_names import UNKNOWN
from entaug.lib.formats.readers import read_segments
from entaug.lib.formats.segments import SOURCE, Wanted
from entaug.lib.formats.xc_translate import holds_questions, read_questions
from entaug.lib.meter import Meter
from entaug.lib.models import huggingface
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.fairseq.files import CHECKPOINT
from entaug.lib.models.files import find_model
from entaug.lib.models.huggingface import Translator, open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import with_prefix
from entaug.lib.storage.location import Location
from entaug.lib.training.environment import Environment
from entaug.lib.training.folder import ModelFolder, local_folder
from entaug.lib.training.translator import Decoding


def translate(settings: TrainingSettings) -> str:
    settings.require("model", "source", "output")
    source, output = Location.of(settings.source), Location.of(settings.output)
    if output == source or not output.is_local or Path(output.path).is_dir():
        raise EntaugError(f"--output {settings.output} must be a file of its own, on this machine.")
    given = Location.of(settings.model)
    wanted = Wanted(SOURCE, (settings.source_lang or UNKNOWN, settings.target_lang or UNKNOWN))
    is_marked = holds_questions(source)
    sentences = (
        [one.source for one in read_questions(source)] if is_marked else read_segments(source, wanted).texts
    )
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
    files = find_model(
        settings.model, "--model", "Name a Hugging Face model, or the --output of `entaug train`."
    )
    folder = files.on_this_machine()
    model = open_model(folder, usage_of(settings, folder))
    return translate_with(model, sentences, settings.beam, settings.precision, "translate")


def usage_of(s: Settings, folder: str) -> Scoring:
    return with_prefix(
        folder, Scoring(s.model, (s.source_lang, s.target_lang), s.model_prefix, prompt=s.prompt)
    )


def translate_with(
    model: Translator, sentences: list[str], beam: int, precision: str, label: str
) -> list[str]:
    """`auto` is full precision: half of it changes some translations."""
    device = choose_device()
    model.network.to(device, choose_precision("fp32" if precision == "auto" else precision, device))
    meter = Meter(label, f"Translating {len(sentences):,} sentences", len(sentences))
    return huggingface.translate(model, sentences, beam, meter)


def write_lines(file: Location, lines: list[str]) -> None:
    file.write("".join(f"{line}\n" for line in lines).encode())
