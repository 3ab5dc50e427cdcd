"""Finding a CTranslate2 model, and what cuts its text into tokens."""

from entaug.lib.errors import EntaugError
from entaug.lib.hashing import fingerprint
from entaug.lib.models.files import USAGE, ModelFiles, download
from entaug.lib.models.scoring import Scoring
from entaug.lib.storage.location import Location

WEIGHTS = "model.bin"
# Prefixes in `ModelFiles.files`, which keep the tokenizer's config.json apart from CTranslate2's.
TOKENIZER, SUBWORDS = "tokenizer-", "subwords-"
_ITS_ORIGINAL = "Give --model-data the name or the folder of the Hugging Face model that was converted."
_SENTENCEPIECE = (
    ("source.spm", "target.spm"),
    ("spm.model",),
    ("spiece.model",),
    ("sentencepiece.model",),
    ("sentencepiece.bpe.model",),
)


def find_converted(scoring: Scoring) -> ModelFiles | None:
    folder = Location.of(scoring.model)
    if not (folder / WEIGHTS).exists():
        return None
    own = {
        file.name: file
        for file in folder.listing()
        if file.name in (WEIGHTS, "config.json", USAGE) or "vocabulary" in file.name
    }
    data = Location.of(scoring.model_data or scoring.model)
    if not data.exists():
        data = download(scoring.model_data, "--model-data", _ITS_ORIGINAL, with_weights=False)
    files = own | _tokenizer(scoring, data)
    key = fingerprint([(name, file.digest()) for name, file in files.items()])
    return ModelFiles(scoring.model, folder, tuple(files), key, tuple(files.values()))


def _tokenizer(scoring: Scoring, folder: Location) -> dict[str, Location]:
    present = {file.name: file for file in folder.listing()}
    is_converted = WEIGHTS in present
    # OPUS-MT's Hugging Face tokenizer needs the config.json that conversion replaces, and only wraps these.
    is_marian = is_converted and "source.spm" in present
    if not (scoring.subwords or is_marian) and present.keys() & {"tokenizer.json", "tokenizer_config.json"}:
        small = (name for name in present if name.endswith((".json", ".model", ".spm", ".txt")))
        return {
            TOKENIZER + name: present[name] for name in small if not (is_converted and name == "config.json")
        }
    beside = ([present[name] for name in names] for names in _SENTENCEPIECE if present.keys() >= set(names))
    if not (subwords := [Location.of(name) for name in scoring.subwords] or next(beside, [])):
        where = f"in --model-data {scoring.model_data}" if scoring.model_data else "beside it"
        raise EntaugError(
            f"--model {scoring.model} has no tokenizer {where}. {_ITS_ORIGINAL} "
            "Or name its SentencePiece model with --subwords."
        )
    return {f"{SUBWORDS}source": subwords[0], f"{SUBWORDS}target": subwords[-1]}
