"""Train a fairseq model on a corpus, and translate with it."""

from pathlib import Path

from entaug.conf.presets import Preset
from entaug.conf.settings import SettingsError, TrainingSettings
from entaug.jobs.runtime.inputs import Inputs, check_inputs
from entaug.lib.errors import EntaugError
from entaug.lib.formats.segments import read_segments
from entaug.lib.models.fairseq.files import CHECKPOINT
from entaug.lib.models.fairseq.vocabulary import load_sentencepiece
from entaug.lib.storage.location import Location
from entaug.lib.training import trainer
from entaug.lib.training.environment import Environment
from entaug.lib.training.folder import ModelFolder, alone_in, claim, local_folder
from entaug.lib.training.methods import METHODS
from entaug.lib.training.translator import Decoding


def check_training(settings: TrainingSettings, folder: ModelFolder) -> Inputs:
    """What can be refused before the long work."""
    Preset.of(settings)
    if len(settings.subwords) > 1:
        raise SettingsError("Training takes one SentencePiece model for both languages as --subwords.")
    for file in settings.subwords:
        load_sentencepiece(Location.of(file))
    changes = {"output": str(folder.work)}
    if METHODS[settings.method].uses_names:
        return check_inputs(settings.for_job(**changes), "prepare")
    return check_inputs(settings.for_job(**changes, dictionary="", alignments=""), "train")


def train(settings: TrainingSettings) -> str:
    from entaug.jobs.runtime.session import session
    from entaug.jobs.training.encoding import encode_corpus  # Translating needs no Spark.

    settings.require("output")
    folder = ModelFolder(local_folder(settings.output, "--output"))
    inputs = check_training(settings, folder)
    fairseq = Environment.find(settings.fairseq)
    claim(folder.path, folder.RECIPE)
    with alone_in(folder.path):
        with session(settings.master) as spark:
            encode_corpus(spark, inputs, settings, folder)
        trainer.train(folder, fairseq)
    return f"The model is in {folder.path}. Pass that as --model to `entaug translate` or `entaug augment`."


def translate(settings: TrainingSettings) -> str:
    settings.require("model", "source", "output")
    source, output = Location.of(settings.source), Location.of(settings.output)
    if output == source or not output.is_local or Path(output.path).is_dir():
        raise EntaugError(f"--output {settings.output} must be a file of its own, on this machine.")
    given = Location.of(settings.model)
    folder = ModelFolder(local_folder(str(given.parent if given.name == CHECKPOINT else given), "--model"))
    translation = Decoding(folder, read_segments(source).texts, settings.beam, Path(output.parent.path))
    lines = translation.run(Environment.find(settings.fairseq))
    write_lines(output, lines)
    translation.decoded.unlink()
    return f"{len(lines):,} lines are in {output}."


def write_lines(file: Location, lines: list[str]) -> None:
    file.write("".join(f"{line}\n" for line in lines).encode())
