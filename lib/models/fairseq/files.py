"""Finding what belongs to a checkpoint: each side's dictionary and subwords."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress

from entaug.lib.errors import EntaugError
from entaug.lib.hashing import fingerprint
from entaug.lib.models.files import ModelFiles
from entaug.lib.storage.location import Location

CHECKPOINT = "checkpoint.pt"
RECIPE = "model.json"  # Beside one that entaug trained.
_SUBWORDS = (
    *("spm.{}.model", "bpecodes.{}", "codes.{}", "{}.code"),
    *("spm.model", "sentencepiece.bpe.model", "bpecodes", "bpe.codes", "codes", "code"),
)


def find_checkpoint(
    name: str, langs: tuple[str, str], data: str = "", subwords: Sequence[str] = ()
) -> ModelFiles | None:
    """None if `name` is neither a checkpoint nor the folder of one. `data` holds the dictionaries."""
    given = Location.of(name)
    checkpoint = given if given.info().is_file or name.endswith(".pt") else given / CHECKPOINT
    if not checkpoint.exists():
        if checkpoint == given:
            raise EntaugError(f"--model {name}: no such file.")
        return None
    if (checkpoint.parent / "config.json").exists() and not checkpoint.name.endswith(".pt"):
        raise EntaugError(f"--model {name} is a file of a Hugging Face model. Name its folder.")
    if (method := _method(checkpoint.parent / RECIPE)) != "plain":
        raise EntaugError(f"--model {name} was trained with --method {method}, and cannot score a bare name.")
    if len(subwords) > 2:
        raise EntaugError("--subwords takes one file, or the source's and then the target's.")

    folders = [Location.of(data), checkpoint.parent] if data else [checkpoint.parent]
    files = {CHECKPOINT: checkpoint}
    for side, lang, at in (("source", langs[0], 0), ("target", langs[1], -1)):
        files[f"{side}.txt"] = _first(
            [folders[0] / f"dict.{lang}.txt", folders[0] / "dict.txt"],
            f"--model {name} needs dict.{lang}.txt, which is not in {folders[0]}. Name its folder with --model-data.",
        )
        if subwords:
            found = _first([Location.of(subwords[at])], f"--subwords {subwords[at]}: no such file.")
        else:
            found = _first(
                [folder / pattern.format(lang) for folder in folders for pattern in _SUBWORDS],
                f"--model {name} has no spm.model or BPE codes beside it. Name them with --subwords.",
            )
        files[f"{side}.model" if found.name.endswith("model") else f"{side}.codes"] = found
    key = fingerprint([(role, file.digest()) for role, file in files.items()])
    return ModelFiles(name, checkpoint.parent, tuple(files), key, tuple(files.values()))


def side_files(files: Mapping[str, Location], side: str) -> tuple[Location, Location]:
    """The dictionary and the subwords of the source or of the target."""
    return files[f"{side}.txt"], files.get(f"{side}.model") or files[f"{side}.codes"]


def _method(recipe: Location) -> str:
    with suppress(ValueError, KeyError, TypeError):  # The file may be someone else's.
        if recipe.exists():
            return str(json.loads(recipe.read())["method"])
    return "plain"


def _first(candidates: list[Location], otherwise: str) -> Location:
    for file in candidates:
        if file.info().is_file:
            return file
    raise EntaugError(otherwise)
