"""Scoring systems' outputs on a test set. No Spark, and no torch unless a model is needed."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from entaug.conf.declaring import flag
from entaug.conf.evaluation import EvaluateSettings
from entaug.jobs.evaluation.checks import check_outputs
from entaug.jobs.evaluation.consistency import add_consistency, check_settings
from entaug.jobs.evaluation.questions import evaluate_questions
from entaug.jobs.evaluation.systems import read_systems, write_missed
from entaug.jobs.runtime.progress import log
from entaug.lib.entries import Entry
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation import groups, heldout, m_eta, testset, unreferenced
from entaug.lib.evaluation.lexical_names import SECOND_OPINION
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.metrics.learned import load_bleurt, load_comet
from entaug.lib.evaluation.metrics.lemmas import lemmatizer
from entaug.lib.evaluation.metrics.matching import Pretokenized, Sentence, respaced
from entaug.lib.evaluation.mismatch import storage_warning
from entaug.lib.evaluation.page import render_evaluation
from entaug.lib.evaluation.results import Evaluation, as_text
from entaug.lib.evaluation.scoring import Grader
from entaug.lib.evaluation.testset import TestSet
from entaug.lib.evaluation.training import Training, read_training
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.language_names import UNKNOWN
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.common.segments import REFERENCE, SOURCE, Segments, Wanted
from entaug.lib.formats.readers import read_glossary, read_line_terms, read_segments
from entaug.lib.formats.sources import read_source
from entaug.lib.formats.testsets.xc_translate import holds_questions
from entaug.lib.glossary.forbidden import ForbiddenWords
from entaug.lib.glossary.lengths import lost_sentences
from entaug.lib.languages import language
from entaug.lib.method.missed import Attempt
from entaug.lib.storage.location import Location
from entaug.lib.text.words import counted


def command(settings: EvaluateSettings) -> str:
    result, text = score(settings)
    said = json.dumps(result) if settings.json else text
    if failure := below_the_limit(result, settings.fail_under):
        print(said)
        raise EntaugError(failure)
    return said


def score(s: EvaluateSettings) -> tuple[dict[str, Any], str]:
    """The result, and the same as tables. It also writes the files that were asked for."""
    s.require("hypothesis", "target_lang")
    if not s.documents:
        if stray := s.changed("aligner", "wavering"):
            raise EntaugError(f"{flag(stray[0])} needs --documents.")
        return _score(s)
    check_settings(s)
    result, text = _score(s)
    return result, f"{text}\n\n{add_consistency(s, result)}"


def _score(s: EvaluateSettings) -> tuple[dict[str, Any], str]:
    if s.report and not s.report.lower().endswith((".html", ".htm")):
        raise EntaugError(f"--report {s.report} must end in .html.")
    if s.reference and holds_questions(Location.of(s.reference[0])):
        return (result := evaluate_questions(s)), m_eta.as_text(result)
    read = list(
        map(Location.of, filter(None, (*s.hypothesis, *s.reference, s.source, s.dictionary, s.documents)))
    )
    for name in s.changed("missed", "wavering"):
        if any(map(Location.of(getattr(s, name)).is_same_file, read)):
            raise EntaugError(f"{flag(name)} {getattr(s, name)} is an input, and would be overwritten.")
    if not (s.reference or s.holdout):
        return (result := check_outputs(s)), unreferenced.as_text(result)
    evaluation = evaluate(s)
    result = evaluation.as_json()
    for warning in evaluation.warnings:
        log.warning(warning)
    if s.report:
        Location.of(s.report).write(render_evaluation(evaluation, result).encode())
    if s.missed:
        write_missed(_to_teach(evaluation), Location.of(s.missed))
    return result, as_text(result)


def below_the_limit(result: dict[str, Any], limit: float) -> str:
    """Why the last system fails, if it does."""
    last = result["systems"][-1]
    if lines := {one["segment"] for one in last.get("forbidden_words", ())}:
        last = last | {"allowed": 100 * (1 - len(lines) / result["segments"])}
    for key, label in (
        ("accuracy", "entity accuracy"),
        ("m_eta", "M-ETA"),
        ("intact", "share of lines with no fault"),
        ("allowed", "share of lines with no forbidden word"),
    ):
        if last.get(key) is not None and last[key] < limit:
            return f"{last['name']}: its {label} is {last[key]:.2f}, below --fail-under {limit:g}."
    return ""


def _to_teach(evaluation: Evaluation) -> list[Attempt]:
    """No name that the references do not agree on, nor one that was lost with its whole sentence."""
    test, system = evaluation.test, evaluation.systems[-1]
    if not any(entity.source for own in test.entities for entity in own):
        raise EntaugError(
            "--missed needs each name's source. Give a --dictionary and --source, or tagged SGM."
        )
    attempts = []
    for line, one, hit in groups.outcomes(test, system):
        if one.source and all(one.text in other[line] for other in test.further):
            reference, output = (
                respaced(own[line], test.language) for own in (test.references, system.outputs)
            )
            lost = [] if hit else lost_sentences(reference, output, (test.language.code,) * 2)
            if not any(start <= one.start < end for start, end in lost):
                entry = Entry(one.source, one.base or one.text, one.tag)
                attempts.append(Attempt(entry, hit, test.source(line) or reference, output))
    return attempts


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
    if not (s.dictionary or s.tagger) and s.source and _lists_terms(Location.of(s.source), langs):
        s = replace(s, dictionary=s.source)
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

    further = (replace(own, texts=texts) for own in others for texts in (own.texts, *own.further))
    test = replace(test, further=[*references.further, *(own.in_order_of(references) for own in further)])

    models = {"comet": (load_comet, s.comet), "bleurt": (load_bleurt, s.bleurt)}
    learned = {metric: load(name) for metric, (load, name) in models.items() if name}
    grader = Grader(test, lemma, learned, s.ignore_case)
    signatures = grader.signatures() | {
        metric: f"model:{name}" for metric, (_, name) in models.items() if name
    }
    evaluation = Evaluation(test, grader.score(outputs, s.seed), signatures, training, held_out)
    evaluation.warnings = _warnings(evaluation)
    return evaluation


def _lists_terms(source: Location, langs: tuple[str, str]) -> bool:
    return any(line.terms for batch in read_source(source, langs) for line in batch)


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


def _with_dictionary(
    test: TestSet, address: str, encoding_name: str, source_lang: str, target_lang: str
) -> tuple[TestSet, Training]:
    files, encoding = Location.of(address).expand(), Encoding(encoding_name, "--dictionary-encoding")
    code = source_lang or testset.script_language(test.sources or [])
    glossary = read_glossary(files, encoding, code, target_lang)
    entries = glossary.entries
    test = replace(test, forbidden=ForbiddenWords(glossary.forbidden, entries, (code, target_lang)))
    columns = Columns.usual(code, target_lang)
    lexicon = Lexicon(entries, language(code), test.language)
    if terms := [line for file in files for line in read_line_terms(file, encoding, columns) or ()]:
        if len(terms) != len(test.references):
            raise EntaugError(
                f"{address} lists the terms of {len(terms)} lines, and the reference has {len(test.references)}. "
                "Give a line for each sentence, with [] for one that has no term."
            )
        entities = testset.of_each_line(test, terms, language(code))
        return replace(test, entities=entities, origin=f"terms-{lexicon.fingerprint[:8]}|match:3"), Training()
    origin = f"dictionary-{lexicon.fingerprint[:8]}"
    origin += "|source:yes|match:3" if test.sources else "|source:no|match:3"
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
        if system.forbidden:
            line, word = system.forbidden[0]
            count = counted(len(system.forbidden), "forbidden word")
            found.append(f"{system.name} has {count}, such as {word} in segment {line + 1}.")
    if test.lexicon and not test.sources:
        found.append("With no --source, a name counts as inserted whenever the reference lacks it.")
    scores = [evaluation.training.of(name.source, name.target) for name in set(evaluation.held_out)]
    if unscored := sum(None in (seen.difficulty, seen.diversity) for seen in scores):
        found.append(
            f"{unscored:,} held-out names have no difficulty and diversity, and are in no centroid. Run "
            "`entaug augment` on the training files, and pass its entities.tsv as --dictionary."
        )
    return found
