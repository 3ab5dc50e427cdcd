"""`entaug coref repair`, for text files or for a corpus on Spark."""

from entaug.conf.coref import RepairSettings
from entaug.conf.declaring import flag
from entaug.jobs.coref.corpus import repair_corpus
from entaug.jobs.coref.files import repair_files
from entaug.lib.coref.repair.document import Method
from entaug.lib.coref.repair.edits import Weights
from entaug.lib.errors import EntaugError

_FOR_FILES = ("source", "hypothesis", "nbest", "model", "model_prefix", "beam", "documents", "chains")


def command(settings: RepairSettings) -> str:
    settings.require("output")
    method = Method.checked(
        settings.method,
        settings.weights or Weights(),
        settings.model_weight,
        settings.min_probability,
        settings.nouns,
    )
    if method.name == "rerank" and (unused := settings.changed("min_probability", "nouns")):
        raise EntaugError(f"{flag(unused[0])} is for post-editing. Leave it out, or give --method both.")
    if settings.input:
        if stray := settings.changed(*_FOR_FILES):
            raise EntaugError(f"--input has whole documents in its rows. Leave out {flag(stray[0])}.")
        return repair_corpus(settings, method)
    if not settings.source or len(settings.changed("hypothesis", "nbest", "model")) != 1:
        raise EntaugError("Give --source with one of --hypothesis, --nbest and --model; or give --input.")
    for name, needed in (("master", "input"), ("beam", "model"), ("model_prefix", "model")):
        if settings.changed(name) and not settings.changed(needed):
            raise EntaugError(f"{flag(name)} goes with {flag(needed)}. Leave it out.")
    if method.name != "edit" and settings.hypothesis:
        raise EntaugError(
            f"--method {method.name} needs n-best lists. Give --nbest or --model, not --hypothesis."
        )
    return repair_files(settings, method)
