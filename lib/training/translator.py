"""Translating with a model that entaug trained: its method's steps, around fairseq's beam search."""

import json
import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

from entaug.lib.errors import EntaugError
from entaug.lib.formats.lines import Encoding
from entaug.lib.formats.readers import read_glossary
from entaug.lib.hashing import fingerprint
from entaug.lib.languages import language
from entaug.lib.method.mentions import NameFinder
from entaug.lib.models.fairseq.checkpoint import read_checkpoint
from entaug.lib.storage.location import Location
from entaug.lib.training.environment import Environment
from entaug.lib.training.folder import ModelFolder
from entaug.lib.training.methods import METHODS, Constraint, Tokens
from entaug.lib.training.subwords import Subwords

log = logging.getLogger(__name__)


class Decoding:
    """Of some sentences. What is decoded is kept in `scratch`, from where a rerun goes on."""

    def __init__(self, model: ModelFolder, sentences: Sequence[str], beam: int, scratch: Path) -> None:
        if not ((model.path / model.RECIPE).exists() and model.checkpoint.exists()):
            raise EntaugError(f"{model.path} holds no finished model. Name the --output of `entaug train`.")
        # Before fairseq sees it, since fairseq's loader would run whatever a checkpoint holds.
        options = read_checkpoint(str(model.checkpoint), str(model.checkpoint)).options
        self._model, self._beam = model, beam
        self._method = method = METHODS[model.recipe["method"]](Subwords(model.subwords))
        self._size = len(sentences)
        texts = {line: text for line, text in enumerate(sentences) if text.strip()}
        found = _look_up(model, list(texts.values())) if method.uses_names else [[] for _ in texts]
        self._names = dict(zip(texts, found, strict=True))
        self._requests = [
            (method.source(texts[line], own), method.prefix(own)) for line, own in self._names.items()
        ]
        limit = options.get("max_source_positions", 1024) - 1
        if cut := [n for n, (source, _) in zip(texts, self._requests, strict=True) if len(source) > limit]:
            log.warning(
                "Only the first %d subwords are translated in %d lines, from line %d.",
                limit,
                len(cut),
                cut[0] + 1,
            )
        key = fingerprint(Location.of(model.checkpoint).digest(), self._requests, beam)
        self.decoded = scratch / f".decoded-{key}.jsonl"

    def run(self, fairseq: Environment, label: str = "translate") -> list[str]:
        done, total = len(self._outputs()), len(self._requests)
        if done < total:
            log.info("%-11s Translating %d sentences", label, total - done)
            with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as asked:
                asked.writelines(f"{json.dumps(request)}\n" for request in self._requests[done:])
                asked.flush()
                for line in fairseq.run("translate", self._model.path, asked.name, self.decoded, self._beam):
                    if line.startswith("translated ") and (done := done + int(line.split()[1])) < total:
                        log.info("%-11s   %d of %d", label, done, total)
        texts = [""] * self._size
        for (number, names), output in zip(self._names.items(), self._outputs(), strict=True):
            texts[number] = self._method.restore(output, names)
        return texts

    def _outputs(self) -> list[Tokens]:
        """A line that a kill cut short is taken off the file."""
        self.decoded.parent.mkdir(parents=True, exist_ok=True)
        with self.decoded.open("a+b") as file:
            file.seek(0)
            chunks = [line for line in file if line.endswith(b"\n")]
            file.truncate(sum(map(len, chunks)))
        return [output for chunk in chunks for output in json.loads(chunk)]


def _look_up(model: ModelFolder, sentences: list[str]) -> list[list[Constraint]]:
    """Each sentence's names, with the first translation that names.tsv gives them."""
    entries = read_glossary([model.names], Encoding(setting=""), *model.langs).entries
    usual = {entry.source: entry for entry in reversed(entries)}
    finder = NameFinder(usual, language(model.langs[0]))
    return [
        sorted(
            Constraint(start, end, usual[name].target, usual[name].tag)
            for name, start, end in finder.find(text)
        )
        for text in sentences
    ]
