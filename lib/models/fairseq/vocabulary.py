"""From text to a fairseq model's token ids: subwords, then its dictionary."""

import io
from collections.abc import Callable

import sentencepiece

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.storage.location import Location

EOS, UNKNOWN = 2, 3
_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>"]
_SPACE = "▁"
_LEAST_KNOWN = 0.5


class Vocabulary:
    def __init__(self, dictionary: Location, subwords: Location) -> None:
        symbols = [*_SPECIALS, *_symbols(dictionary)]
        self.size = len(symbols)
        self._ids = {symbol: number for number, symbol in enumerate(symbols)}
        self._cut, knows = _sentencepiece(subwords) if subwords.name.endswith("model") else _bpe(subwords)
        # With another model's subwords, every score would be plausible and wrong.
        words = [symbol for symbol in symbols if symbol.strip(f"{_SPACE}@").isalpha()][:2000]
        if sum(map(knows, words)) < _LEAST_KNOWN * len(words):
            raise EntaugError(
                f"{dictionary} was not made with {subwords}. Name the right file with --subwords."
            )

    def encode(self, text: str, prefix: str = "") -> list[int]:
        """A word of the prefix that is a symbol, such as a language tag, stays whole."""
        pieces = [p for word in prefix.split() for p in ([word] if word in self._ids else self._cut(word))]
        pieces += self._cut(" ".join(text.split()))
        return [*(self._ids.get(piece, UNKNOWN) for piece in pieces), EOS]


Cutter = tuple[Callable[[str], list[str]], Callable[[str], bool]]  # And whether it can give a symbol.


def _symbols(dictionary: Location) -> list[str]:
    symbols = []
    for number, line in enumerate(read_lines(dictionary, Encoding(setting="")), 1):
        symbol, _, count = line.rstrip().removesuffix(" #fairseq:overwrite").rpartition(" ")
        if line.strip() and not count.isdecimal():
            raise EntaugError(
                f"{dictionary}, line {number}: a fairseq dictionary has a symbol and its count."
            )
        symbols += [symbol] if line.strip() else []
    return symbols


def load_sentencepiece(file: Location) -> sentencepiece.SentencePieceProcessor:
    try:
        return sentencepiece.SentencePieceProcessor(model_proto=file.read() or b" ")
    except (OSError, RuntimeError, ValueError):
        raise EntaugError(f"{file} is no SentencePiece model.") from None


def _sentencepiece(file: Location) -> Cutter:
    model = load_sentencepiece(file)
    return lambda text: model.encode(text, out_type=str), lambda piece: model[piece] != model.unk_id()


def _bpe(file: Location) -> Cutter:
    """The codes of subword-nmt, or those of fastBPE, which add a count and leave out the version."""
    from subword_nmt.apply_bpe import BPE

    rows = [line.split(" ") for line in read_lines(file, Encoding(setting="")) if line.strip()]
    if not rows or any(len(row) not in (2, 3) for row in rows):
        raise EntaugError(f"{file} holds no BPE codes. The name of a SentencePiece model must end in .model.")
    header = [["#version:", "0.2"]] if len(rows[0]) == 3 else []
    codes = BPE(io.StringIO("".join(f"{row[0]} {row[1]}\n" for row in header + rows)))
    merged = {merge.removesuffix("</w>") for merge in codes.bpe_codes_reverse}

    def knows(symbol: str) -> bool:
        return len(text := symbol.removesuffix("@@")) == 1 or text in merged

    return lambda text: codes.segment_tokens(text.split()), knows
