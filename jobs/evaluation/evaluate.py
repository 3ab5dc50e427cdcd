"""Scoring systems' outputs on a test set. No Spark, and no torch unless a model is needed."""

import json
import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from entaug.conf.evaluation import EvaluateSettings
from entaug.jobs.evaluation.questions import evaluate_questions
from entaug.jobs.runtime.progress import log
from entaug.lib.entries import Entry
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation import groups, heldout, testset
from entaug.lib.evaluation.lexical_names import SECOND_OPINION
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.metrics.learned import load_bleurt, load_comet
from entaug.lib.evaluation.metrics.lemmas import lemmatizer
from entaug.lib.evaluation.metrics.matching import Pretokenized, Sentence
from entaug.lib.evaluation.mismatch import storage_warning
from entaug.lib.evaluation.page import render_evaluation
from entaug.lib.evaluation.results import Evaluation, as_text
from entaug.lib.evaluation.scoring import Grader
from entaug.lib.evaluation.testset import TestSet
from entaug.lib.evaluation.training import Training, read_training
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.language_names import UNKNOWN
from entaug.lib.formats.lines import Encoding
from entaug.lib.formats.readers import read_glossary, read_line_terms, read_segments
from entaug.lib.formats.segments import OUTPUT, REFERENCE, SOURCE, Segments, Wanted
from entaug.lib.formats.teaching import glossary_bytes
from entaug.lib.formats.xc_translate import holds_questions
from entaug.lib.languages import language
from entaug.lib.storage.location import Location


def command(settings: EvaluateSettings) -> str:
    settings.require("hypothesis", "target_lang")
    if settings.report and not settings.report.lower().endswith((".html", ".htm")):
        raise EntaugError(f"--report {settings.report} must end in .html.")
    if settings.reference and holds_questions(Location.of(settings.reference[0])):
        return evaluate_questions(settings)
    if settings.missed:
        _check_missed(settings)
    evaluation = evaluate(settings)
    result = evaluation.as_json()
    for warning in evaluation.warnings:
        log.warning(warning)
    if settings.report:
        Location.of(settings.report).write(render_evaluation(evaluation, result).encode())
    if settings.missed:
        _write_missed(evaluation, Location.of(settings.missed))
    return json.dumps(result) if settings.json else as_text(result)


def _check_missed(s: EvaluateSettings) -> None:
    read = (*s.hypothesis, *s.reference, s.source, s.dictionary)
    if Location.of(s.missed) in map(Location.of, filter(None, read)):
        raise EntaugError(f"--missed {s.missed} is an input, and would be overwritten.")


def _write_missed(evaluation: Evaluation, file: Location) -> None:
    """The most often missed first. A name that the references do not agree on is no miss to teach."""
    outcomes = list(groups.outcomes(evaluation.test, evaluation.systems[-1]))
    if not any(entity.source for _, entity, _ in outcomes):
        raise EntaugError(
            "--missed needs each name's source. Give a --dictionary and --source, or tagged SGM."
        )
    missed = Counter(
        Entry(one.source, one.base or one.text, one.tag)
        for line, one, hit in outcomes
        if one.source and not hit and all(one.text in other[line] for other in evaluation.test.further)
    )
    file.write(glossary_bytes(entry for entry, _ in missed.most_common()))
    log.info(f"{len(missed):,} missed names are in {file}.")


def evaluate(settings: EvaluateSettings, outputs: Mapping[str, list[str]] | None = None) -> Evaluation:
    """`outputs` has each system's lines by its name, in place of the files in `hypothesis`."""
    target = language(settings.target_lang)
    s = _with_holdout(settings) if settings.holdout else settings
    s.require("reference")
    if s.comet and not s.source:
        raise EntaugError("COMET reads the source too. Give --source.")

    langs = s.source_lang or UNKNOWN, s.target_lang
    references, *others = (read_segments(Location.of(file), Wanted(REFERENCE, langs)) for file in s.reference)
    outputs = outputs or read_systems(s.hypothesis, references, langs)
    sources = (
        read_segments(Location.of(s.source), Wanted(SOURCE, langs)).in_order_of(references)
        if s.source
        else None
    )
    held_out = heldout.read_names(Location.of(s.holdout), len(references.texts)) if s.holdout else []
    if any(references.terms) and not (s.dictionary or s.tagger):
        target = testset.tagged_language(references, target)
    test, training = TestSet(target, references.texts, [], "", sources), Training()
    if s.dictionary:
        test, training = _with_dictionary(
            test, s.dictionary, s.dictionary_encoding, s.source_lang, s.target_lang
        )
    lemma = lemmatizer(target.code) if s.lemmas else None
    test = _with_entities(test, references, s.dictionary, s.tagger)
    if held_out:
        test = replace(test, entities=testset.with_held_out(test, held_out))

    test = replace(test, further=[other.in_order_of(references) for other in others])

    models = {"comet": (load_comet, s.comet), "bleurt": (load_bleurt, s.bleurt)}
    learned = {metric: load(name) for metric, (load, name) in models.items() if name}
    grader = Grader(test, lemma, learned, s.ignore_case)
    signatures = grader.signatures() | {
        metric: f"model:{name}" for metric, (_, name) in models.items() if name
    }
    evaluation = Evaluation(test, grader.score(outputs, s.seed), signatures, training, held_out)
    evaluation.warnings = references.warnings + _warnings(evaluation)
    return evaluation


def _with_holdout(s: EvaluateSettings) -> EvaluateSettings:
    """The split's own files, for those that are not named."""
    folder = Location.of(s.holdout)
    if not (s.source and s.reference):
        source, reference = heldout.held_out_sides(folder, s.target_lang)
        lang = s.source_lang or source.name.removeprefix("test.")
        s = replace(
            s, source=s.source or str(source), reference=s.reference or (str(reference),), source_lang=lang
        )
    return replace(s, dictionary=s.dictionary or str(folder / heldout.DICTIONARY))


def read_systems(
    paths: Sequence[str], reference: Segments, langs: tuple[str, str] = (UNKNOWN, UNKNOWN)
) -> dict[str, list[str]]:
    """Each output under the shortest end of its path that tells it from the others."""
    files = [Location.of(path) for path in paths]
    shared = posixpath.commonpath([file.parent.path or "/" for file in files])
    by_name = len({file.name for file in files}) == len(set(files))
    outputs: dict[str, list[str]] = {}
    for number, file in enumerate(files, 1):
        name = file.name if by_name else posixpath.relpath(file.path, shared)
        name, first = (
            f"{name} ({number})" if name in outputs else name,
            read_segments(file, Wanted(OUTPUT, langs)),
        )
        if len(first.systems) < 2:
            outputs[name] = first.in_order_of(reference)
            continue
        for system in first.systems:
            outputs[f"{name}: {system}"] = read_segments(file, Wanted(OUTPUT, langs, system)).in_order_of(
                reference
            )
    return outputs


def _with_dictionary(
    test: TestSet, address: str, encoding_name: str, source_lang: str, target_lang: str
) -> tuple[TestSet, Training]:
    files, encoding = Location.of(address).expand(), Encoding(encoding_name, "--dictionary-encoding")
    code = source_lang or testset.script_language(test.sources or [])
    entries = read_glossary(files, encoding, code, target_lang).entries
    columns = Columns.usual(code, target_lang)
    lexicon = Lexicon(entries, language(code), test.language)
    if terms := [line for file in files for line in read_line_terms(file, encoding, columns) or ()]:
        if len(terms) != len(test.references):
            raise EntaugError(
                f"{address} lists the terms of {len(terms)} lines, and the reference has {len(test.references)}. "
                "Give a line for each sentence, with [] for one that has no term."
            )
        entities = testset.of_each_line(test, terms, language(code))
        return replace(test, entities=entities, origin=f"terms-{lexicon.fingerprint[:8]}"), Training()
    origin = f"dictionary-{lexicon.fingerprint[:8]}"
    origin += "|source:yes" if test.sources else "|source:no"
    return replace(test, lexicon=lexicon, origin=origin), read_training(files, encoding, columns)


def _with_entities(test: TestSet, references: Segments, dictionary: str, tagger: str) -> TestSet:
    if test.entities and not tagger:
        entities, cause = test.entities, f"no term of {dictionary} stands in its line of the reference."
    elif test.lexicon and not tagger:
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
        test = replace(
            test, origin=f"{tagger}+{SECOND_OPINION}" if tagger == test.language.segmenter else tagger
        )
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
        elif unlike := storage_warning(system.name, system.outputs, test.references, test.language):
            found.append(unlike)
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
