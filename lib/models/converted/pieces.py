"""What cuts text into the tokens of a CTranslate2 model, and joins them again."""

import json
import tempfile
from collections.abc import Collection, Sequence
from typing import Any

import tokenizers

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.models.converted.files import SUBWORDS, TOKENIZER
from entaug.lib.models.fairseq.vocabulary import load_sentencepiece
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.tokens import Tokenizing, text_of
from entaug.lib.models.usage import listed_tokens
from entaug.lib.storage.location import Location
from entaug.lib.text.marks import LOST_LETTER

Pieces = list[list[str]]
_PLAIN = f"{TOKENIZER}tokenizer.json"
_LANGUAGE_TAGS = {"eng_Latn", "__en__", "en_XX"}  # Of NLLB, M2M100 and mBART.


class HuggingFacePieces:
    def __init__(self, files: dict[str, Location], scoring: Scoring) -> None:
        try:
            self._tokenizer = _load_tokenizer(files)
        except Exception as error:  # transformers has no class of its own for a bad folder.
            raise EntaugError(f"Cannot load the tokenizer of {scoring.model}: {first_line(error)}") from error
        self._tokens = Tokenizing(self._tokenizer, scoring.langs, scoring.prefix)
        if not self._tokens.is_multilingual:
            _refuse_language_tags(self._tokenizer.get_added_vocab(), scoring)
        self.forced = set(self._tokenizer.convert_ids_to_tokens(list(self._tokens.forced)))
        self.unknown = self._tokenizer.unk_token

    def sources(self, texts: Sequence[str]) -> Pieces:
        return list(map(self._tokenizer.convert_ids_to_tokens, self._tokens.encode(texts, [""])[0]))

    def targets(self, texts: Sequence[str]) -> Pieces:
        """The language's tag goes first, and CTranslate2 adds the end of the sentence itself."""
        given = {*self._tokens.forced, self._tokenizer.eos_token_id}
        bare = ([token for token in ids if token not in given] for ids in self._tokens.encode([""], texts)[1])
        return [[*self.forced, *self._tokenizer.convert_ids_to_tokens(ids)] for ids in bare]

    def text_of(self, pieces: Sequence[str]) -> str:
        bare = [piece for piece in pieces if piece not in self.forced]
        return text_of(self._tokenizer, self._tokenizer.convert_tokens_to_ids(bare))


class PlainPieces:
    """By a tokenizer.json alone, for a model with no tags for languages."""

    def __init__(self, files: dict[str, Location], scoring: Scoring) -> None:
        try:
            self._tokenizer = tokenizers.Tokenizer.from_buffer(files[_PLAIN].read())
        except Exception as error:  # tokenizers has no class of its own for a bad file.
            raise EntaugError(f"Cannot load the tokenizer of {scoring.model}: {first_line(error)}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        config, added = _config(files), self._tokenizer.get_added_tokens_decoder().values()
        _refuse_language_tags([token.content for token in added], scoring)
        self._prefix, self.unknown, end = scoring.prefix, config.get("unk_token"), config.get("eos_token")
        self._special = {token.content for token in added if token.special} - {self.unknown}
        self.forced = set(self._cut([""])[0]) - {end}  # BART starts with <s>.

    def _cut(self, texts: Sequence[str], with_marks: bool = True) -> Pieces:
        """By their ids, since an unknown token's text is that of the source."""
        cut = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=with_marks)
        return [[self._tokenizer.id_to_token(token) or "" for token in one.ids] for one in cut]

    def sources(self, texts: Sequence[str]) -> Pieces:
        return self._cut([self._prefix + text for text in texts])

    def targets(self, texts: Sequence[str]) -> Pieces:
        return [[*self.forced, *own] for own in self._cut(texts, with_marks=False)]

    def text_of(self, pieces: Sequence[str]) -> str:
        ids = (self._tokenizer.token_to_id(piece) for piece in pieces if piece not in self._special)
        text = self._tokenizer.decode([one for one in ids if one is not None], skip_special_tokens=False)
        return str(text.replace(self.unknown, LOST_LETTER) if self.unknown else text)


class SentencePieces:
    def __init__(self, files: dict[str, Location], scoring: Scoring) -> None:
        self._source, self._target = (
            load_sentencepiece(files[SUBWORDS + side]) for side in ("source", "target")
        )
        config = _config(files)
        self.unknown = config.get("unk_token", "<unk>")
        self._known = [_vocabulary(files, side) for side in ("source", "target")]
        if not scoring.prefix:
            _refuse_language_tags(self._known[0], scoring)
        self._prefix = scoring.prefix.split() if self._are_tokens(scoring.prefix) else []  # Such as >>fra<<.
        self._lead = "" if self._prefix else scoring.prefix
        # A model from transformers expects its tokenizer to end the source. One from OpenNMT starts from <s>.
        ends = not config.get("add_source_eos") and config.get("decoder_start_token", "<s>") != "<s>"
        self._end = [config["eos_token"]] if ends else []
        self.forced: set[str] = set()

    def _are_tokens(self, prefix: str) -> bool:
        """MADLAD's <2de> is cut with the sentence, which puts a word's start before it."""
        return self._known[0].issuperset(prefix.split()) and not prefix.startswith("<2")

    def sources(self, texts: Sequence[str]) -> Pieces:
        cut = self._source.encode([self._lead + text for text in texts], out_type=str)
        return [[*self._prefix, *self._as_known(own, 0), *self._end] for own in cut]

    def targets(self, texts: Sequence[str]) -> Pieces:
        return [self._as_known(own, 1) for own in self._target.encode(list(texts), out_type=str)]

    def _as_known(self, pieces: list[str], side: int) -> list[str]:
        return [piece if piece in self._known[side] else self.unknown for piece in pieces]

    def text_of(self, pieces: Sequence[str]) -> str:
        # A shared vocabulary also has pieces that the target's SentencePiece model leaves as they are.
        text = self._target.decode([LOST_LETTER if piece == self.unknown else piece for piece in pieces])
        return str(text).replace("▁", " ")


def _vocabulary(files: dict[str, Location], side: str) -> set[str]:
    name = next(name for name in files if name.startswith((f"{side}_vocabulary", "shared_vocabulary")))
    return set(listed_tokens(files[name]))


def _config(files: dict[str, Location]) -> dict[str, Any]:
    return json.loads(files["config.json"].read()) if "config.json" in files else {}


def _load_tokenizer(files: dict[str, Location]) -> Any:
    import transformers

    own = {name.removeprefix(TOKENIZER): file for name, file in files.items() if name.startswith(TOKENIZER)}
    with tempfile.TemporaryDirectory() as folder:
        for name, file in own.items():
            file.copy_to(Location.of(folder) / name)
        return transformers.AutoTokenizer.from_pretrained(folder)


def _refuse_language_tags(tokens: Collection[str], scoring: Scoring) -> None:
    if not _LANGUAGE_TAGS.isdisjoint(tokens):
        raise EntaugError(
            f"--model {scoring.model} has tags for its languages, which only its whole Hugging Face tokenizer "
            "can place. Give --model-data the name or the folder of the model that was converted."
        )


AnyPieces = HuggingFacePieces | PlainPieces | SentencePieces


def pieces_for(files: dict[str, Location], scoring: Scoring) -> AnyPieces:
    if f"{SUBWORDS}source" in files:
        return SentencePieces(files, scoring)
    has_class = files.keys() & {f"{TOKENIZER}tokenizer_config.json", f"{TOKENIZER}config.json"}
    return (HuggingFacePieces if has_class else PlainPieces)(files, scoring)
