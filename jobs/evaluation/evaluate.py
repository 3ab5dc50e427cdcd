"""Scoring systems' outputs on a test set. No Spark, and no torch unless a model is needed."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace

from entaug.lib.errors import EntaugError
from entaug.lib.evaluation import heldout, testset
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.metrics.learned import load_bleurt, load_comet
from entaug.lib.evaluation.metrics.lemmas import lemmatizer
from entaug.lib.evaluation.metrics.matching import Pretokenized, Sentence
from entaug.lib.evaluation.results import Evaluation
from entaug.lib.evaluation.scoring import Grader
from entaug.lib.evaluation.testset import TestSet
from entaug.lib.evaluation.training import Training, read_training
from entaug.lib.formats.glossary import read_glossary
from entaug.lib.formats.lines import Encoding
from entaug.lib.formats.segments import Segments, read_segments
from entaug.lib.formats.tables import Columns
from entaug.lib.languages import language
from entaug.lib.storage.location import Location


def evaluate(
    hypothesis: Sequence[str] | Mapping[str, list[str]],
    target_lang: str,
    reference: str = "",
    source: str = "",
    source_lang: str = "",
    dictionary: str = "",
    dictionary_encoding: str = "utf-8",
    holdout: str = "",
    tagger: str = "",
    lemmas: bool = False,
    comet: str = "",
    bleurt: str = "",
    seed: int = 1,
) -> Evaluation:
    """The arguments are the command's flags. `hypothesis` may also be each system's lines, by its name."""
    target = language(target_lang)
    if holdout:
        if not (source and reference):
            sides = heldout.held_out_sides(Location.of(holdout), target_lang)
            source, reference = source or str(sides[0]), reference or str(sides[1])
            source_lang = source_lang or sides[0].name.removeprefix("test.")
        dictionary = dictionary or str(Location.of(holdout) / heldout.DICTIONARY)
    if not reference:
        raise EntaugError("Missing: --reference.")
    if comet and not source:
        raise EntaugError("COMET reads the source too. Give --source.")

    references = read_segments(Location.of(reference))
    outputs = hypothesis if isinstance(hypothesis, Mapping) else read_systems(hypothesis, references)
    sources = read_segments(Location.of(source)).in_order_of(references) if source else None
    held_out = heldout.read_names(Location.of(holdout), len(references.texts)) if holdout else []
    if any(references.terms) and not (dictionary or tagger):
        target = testset.tagged_language(references, target)
    test, training = TestSet(target, references.texts, [], "", sources), Training()
    if dictionary:
        test, training = _with_dictionary(test, dictionary, dictionary_encoding, source_lang, target_lang)
    lemma = lemmatizer(target.code) if lemmas else None
    test = _with_entities(test, references, dictionary, tagger)
    if held_out:
        test = replace(test, entities=testset.with_held_out(test, held_out))

    models = {"comet": (load_comet, comet), "bleurt": (load_bleurt, bleurt)}
    grader = Grader(test, lemma, {metric: load(name) for metric, (load, name) in models.items() if name})
    signatures = grader.signatures() | {
        metric: f"model:{name}" for metric, (_, name) in models.items() if name
    }
    evaluation = Evaluation(test, grader.score(outputs, seed), signatures, training, held_out)
    evaluation.warnings = _warnings(evaluation)
    return evaluation


def read_systems(paths: Sequence[str], reference: Segments) -> dict[str, list[str]]:
    """Each output under the shortest end of its path that tells it from the others."""
    files = [Location.of(path) for path in paths]
    shared = posixpath.commonpath([file.parent.path or "/" for file in files])
    by_name = len({file.name for file in files}) == len(set(files))
    outputs: dict[str, list[str]] = {}
    for number, file in enumerate(files, 1):
        name = file.name if by_name else posixpath.relpath(file.path, shared)
        outputs[f"{name} ({number})" if name in outputs else name] = read_segments(file).in_order_of(
            reference
        )
    return outputs


def _with_dictionary(
    test: TestSet, address: str, encoding_name: str, source_lang: str, target_lang: str
) -> tuple[TestSet, Training]:
    files, encoding = Location.of(address).expand(), Encoding(encoding_name, "--dictionary-encoding")
    code = source_lang or testset.script_language(test.sources or [])
    entries = read_glossary(files, encoding, code, target_lang).entries
    columns = Columns(("source", code, "src"), ("target", target_lang, "tgt"))
    lexicon = Lexicon(entries, language(code), test.language)
    origin = f"dictionary-{lexicon.fingerprint[:8]}"
    origin += "|source:yes" if test.sources else "|source:no"
    return replace(test, lexicon=lexicon, origin=origin), read_training(files, encoding, columns)


def _with_entities(test: TestSet, references: Segments, dictionary: str, tagger: str) -> TestSet:
    if test.lexicon and not tagger:
        sentences = enumerate(Sentence(text, test.language) for text in test.references)
        entities = [test.lexicon.entities(test.source(line), sentence) for line, sentence in sentences]
        where = "a source sentence with its translation in the reference" if test.sources else "the reference"
        cause = (
            f"no entry of {dictionary} stands in {where}. Check the order of its columns, the letter case, "
            "and the languages."
        )
    elif any(references.terms) and not tagger:
        return replace(test, entities=testset.tagged_entities(references, test.language), origin="tags")
    else:
        tagger = tagger or testset.default_tagger(test.language.code)
        test = replace(test, origin=tagger)
        entities = testset.recognized_entities(test.references, test.language, tagger)
        cause = f"{tagger} found no person, place or organization in {references.file}. Give a --dictionary."
    if not any(entities):
        raise EntaugError(f"The test set has no entity: {cause}")
    return replace(test, entities=entities)


def _warnings(evaluation: Evaluation) -> list[str]:
    test, found = evaluation.test, []
    for system in evaluation.systems:
        if isinstance(test.language, Pretokenized) and testset.looks_tokenized(system.outputs) is False:
            found.append(
                f"The reference is tokenized and {system.name} is not, so a term beside punctuation is "
                "missed. Tokenize it in the same way."
            )
        pairs = zip(system.outputs, test.references, strict=True)
        if empty := sum(bool(wanted.strip()) and not output.strip() for output, wanted in pairs):
            found.append(f"{system.name} is empty for {empty:,} of {len(system.outputs):,} segments.")
    if test.lexicon and not test.sources:
        found.append("With no --source, a name counts as inserted whenever the reference lacks it.")
    scores = [evaluation.training.of(name.source, name.target) for name in set(evaluation.held_out)]
    if unscored := sum(None in (seen.difficulty, seen.diversity) for seen in scores):
        found.append(
            f"{unscored:,} held-out names have no difficulty and diversity, and are in no centroid. Run "
            "`entaug augment` on the training files, and pass its entities.tsv as --dictionary."
        )
    return found
