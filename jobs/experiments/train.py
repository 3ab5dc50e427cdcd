"""Train a fairseq model on a corpus."""

from entaug.conf.declaring import SettingsError
from entaug.conf.experiments import TrainingSettings
from entaug.conf.presets import Preset
from entaug.conf.settings import Settings
from entaug.jobs.experiments.encoding import encode_corpus
from entaug.jobs.runtime.inputs import Inputs, check_inputs
from entaug.jobs.runtime.session import session
from entaug.lib.experiments import trainer
from entaug.lib.experiments.environment import Environment
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.experiments.methods import METHODS
from entaug.lib.models.fairseq.vocabulary import load_sentencepiece
from entaug.lib.storage.folders import alone_in, claim, local_folder
from entaug.lib.storage.location import Location


def check_training(settings: TrainingSettings, folder: ModelFolder) -> Inputs:
    """What can be refused before the long work."""
    Preset.of(settings)
    if len(settings.subwords) > 1:
        raise SettingsError("Training takes one SentencePiece model for both languages as --subwords.")
    for file in settings.subwords:
        load_sentencepiece(Location.of(file))
    changes = {"output": str(folder.work)}
    if METHODS[settings.method].uses_names:
        return check_inputs(Settings.like(settings, **changes), "prepare")
    return check_inputs(Settings.like(settings, **changes, dictionary="", alignments=""), "train")


def train(settings: TrainingSettings) -> str:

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
