"""Translate with a model. No Spark."""

from pathlib import Path

from entaug.conf.settings import TrainingSettings
from entaug.lib.errors import EntaugError
from entaug.lib.formats.readers import read_segments
from entaug.lib.models.fairseq.files import CHECKPOINT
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
    folder = ModelFolder(local_folder(str(given.parent if given.name == CHECKPOINT else given), "--model"))
    translation = Decoding(folder, read_segments(source).texts, settings.beam, Path(output.parent.path))
    lines = translation.run(Environment.find(settings.fairseq))
    write_lines(output, lines)
    translation.decoded.unlink()
    return f"{len(lines):,} lines are in {output}."


def write_lines(file: Location, lines: list[str]) -> None:
    file.write("".join(f"{line}\n" for line in lines).encode())
