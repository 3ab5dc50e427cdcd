"""The converted copy of a Hugging Face model, which is used with its original's tokenizer and settings."""

from pathlib import Path

from entaug.lib.models.converted.files import TOKENIZER
from entaug.lib.models.converted.model import Converted, ConvertedDecoder
from entaug.lib.models.converted.pieces import pieces_for
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import Taught, as_remembered, read_json
from entaug.lib.storage.location import Location

FACTS = "original.json"
# Where the folder has this file, it is all that cuts the text, and transformers need not be imported.
PLAIN_TOKENIZER = "tokenizer.json"
_WEIGHTS = (".safetensors", ".bin")


def open_copy(files: ModelFiles, folder: Path, how: Scoring) -> Converted:
    original, facts, own = files.on_this_machine(), read_json(str(folder), FACTS), Location.of(folder)
    how = as_remembered(original, how)
    if facts["is_causal"]:
        from entaug.lib.models.converted.generator import ConvertedGenerator  # It imports transformers.

        decoder: Converted = ConvertedGenerator(str(folder), original, how)
    else:
        tokenizer = files.local().locations
        if (own / PLAIN_TOKENIZER).exists():
            tokenizer = {PLAIN_TOKENIZER: own / PLAIN_TOKENIZER}
        named = {TOKENIZER + name: file for name, file in tokenizer.items() if not name.endswith(_WEIGHTS)}
        decoder = ConvertedDecoder(
            str(folder), pieces_for(named | {"config.json": own / "config.json"}, how), how
        )
    decoder.positions, decoder.taught = facts["positions"], Taught.of(original)
    decoder.penalties = facts["search"]
    return decoder
