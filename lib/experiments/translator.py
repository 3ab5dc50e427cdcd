"""Translating with a model that entaug trained: its method's steps, around fairseq's beam search."""

import json
import logging
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from entaug.lib.errors import EntaugError
from entaug.lib.experiments.environment import Environment
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.experiments.methods import METHODS, Constraint, Tokens
from entaug.lib.experiments.subwords import Subwords
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.readers import read_glossary
from entaug.lib.hashing import fingerprint
from entaug.lib.languages import language
from entaug.lib.matching.exact import NameFinder
from entaug.lib.models.fairseq.checkpoint import read_checkpoint
from entaug.lib.storage.location import Location

log = logging.getLogger(__name__)


class Decoding:
    """Of some sentences. What is decoded is kept in `scratch`, from where a rerun goes on."""

    def __init__(self, model: ModelFolder, sentences: Sequence[str], beam: int, scratch: Path) -> None:
        check_finished(model)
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
        self._stem = scratch / f".decoded-{key}"

    def run(self, fairseq: Environment, label: str = "translate") -> list[str]:
        done, total = len(self._outputs()), len(self._requests)
        if done < total:
            log.info("%-11s Translating %d sentences", label, total - done)
            for chunk, seconds in self._decode(fairseq, self._requests[done:]):
                Location.of(self.file_from(done).with_suffix(".seconds")).write(seconds.encode())
                Location.of(self.file_from(done)).write(chunk)
                if (done := done + len(json.loads(chunk))) < total:
                    log.info("%-11s   %d of %d", label, done, total)
        texts = [""] * self._size
        for (number, names), output in zip(self._names.items(), self._outputs(), strict=True):
            texts[number] = self._method.restore(output, names)
        return texts

    def file_from(self, done: int) -> Path:
        """For what follows that many outputs. Each chunk has its own, since Databricks' volumes allow no appending."""
        return self._stem.with_suffix(f".{done}.jsonl" if done else ".jsonl")

    @property
    def seconds(self) -> float | None:
        """That the search took, less loading the model. None if a part of it was not timed."""
        files = [file.with_suffix(".seconds") for file in self._stem.parent.glob(f"{self._stem.name}.*jsonl")]
        return sum(float(file.read_text()) for file in files) if all(map(Path.exists, files)) else None

    def _decode(self, fairseq: Environment, requests: Sequence[object]) -> Iterator[tuple[bytes, str]]:
        with tempfile.TemporaryDirectory() as folder:
            asked, answered = Path(folder, "requests"), Path(folder, "results")
            asked.write_text("".join(f"{json.dumps(request)}\n" for request in requests))
            answered.touch()
            with answered.open("rb") as results:
                for line in fairseq.run("translate", self._model.path, asked, answered, self._beam):
                    if line.startswith("translated "):
                        yield results.readline(), line.split()[-1]

    def _outputs(self) -> list[Tokens]:
        """Up to the first gap. A line that was cut short does not count."""
        outputs: list[Tokens] = []
        while (file := self.file_from(len(outputs))).exists():
            chunks = file.read_bytes().split(b"\n")[:-1]
            if not chunks:
                break
            outputs += [output for chunk in chunks for output in json.loads(chunk)]
        return outputs


def check_finished(model: ModelFolder) -> None:
    if not ((model.path / model.RECIPE).exists() and model.checkpoint.exists()):
        raise EntaugError(f"{model.path} holds no finished model. Name the --output of `entaug train`.")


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
