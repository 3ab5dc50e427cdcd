"""Everything that can be found, read or refused before Spark starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import pyarrow as pa

from entaug.conf.declaring import SettingsError, flag
from entaug.conf.settings import Settings
from entaug.jobs.runtime.needs import (
    Drawing,
    HostMining,
    Langs,
    Matching,
    Mining,
    Mixing,
    Reading,
    Tagging,
    Untagged,
)
from entaug.jobs.runtime.progress import log
from entaug.lib.corpus.blocks import in_name_order
from entaug.lib.corpus.exclusions import Exclusions, read_exclusions
from entaug.lib.entries import Rejections
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.glossary import Glossary, glossary_of
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.glossaries.frames import terms_in_table
from entaug.lib.formats.outputs.writers import WRITERS
from entaug.lib.formats.readers import read_glossary
from entaug.lib.formats.teaching import REJECTED, combined, read_rejections
from entaug.lib.hashing import fingerprint
from entaug.lib.languages import language
from entaug.lib.languages.prompts import prompt_around
from entaug.lib.method.sizes import Budget, Sizing
from entaug.lib.mining.candidates import anchor_side
from entaug.lib.models.aligners import find_aligner
from entaug.lib.models.answers import as_served_now
from entaug.lib.models.decoders import DECODERS, ChosenDecoder
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.scorers import ChosenScorer
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.served.endpoint import is_served
from entaug.lib.models.taggers import find_tagger
from entaug.lib.review import decisions
from entaug.lib.review.decisions import Review
from entaug.lib.review.files import REVIEW, read_review
from entaug.lib.storage.cache import Cache
from entaug.lib.storage.copies import refuse_earlier_output
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import Output

_FILES = ("source", "target", "input", "dictionary", "teach", "reject", "review", "alignments")


@dataclass
class Inputs:
    settings: Settings
    files: dict[str, list[Location]] = field(default_factory=dict)  # By setting.
    digests: dict[str, dict[str, str]] = field(default_factory=dict)  # Of all files but the corpus's.
    tables: Mapping[str, pa.Table] = field(default_factory=dict)  # From Python, in place of files.
    glossary: Glossary = field(default_factory=Glossary)
    exclusions: Exclusions = field(default_factory=Exclusions)
    rejected: Rejections = field(default_factory=Rejections)
    users_glossary: Glossary = field(default_factory=Glossary)  # Without a review's corrections.
    review: Review = field(default_factory=Review)
    makes_pairs: bool = True
    scorer: ChosenScorer = field(default_factory=lambda: ChosenScorer.find(Scoring("", ("", ""))))
    # The model that is tried in sentences. A fairseq model translates only in an environment of its own.
    translator: ChosenDecoder | None = None
    mining: Mining | None = None
    untagged: Untagged | None = None

    @property
    def langs(self) -> Langs:
        return self.settings.source_lang, self.settings.target_lang

    @property
    def corpus_files(self) -> list[Location]:
        return [file for name in ("source", "target", "input") for file in self.files.get(name, ())]

    @property
    def mines(self) -> bool:
        return self.settings.mine or not (self.settings.dictionary or self.settings.teach)

    @property
    def columns(self) -> Columns:
        s = self.settings
        if s.source_column or s.target_column:
            return Columns(
                (s.source_column or "source",), (s.target_column or "target",), named=True, langs=self.langs
            )
        return Columns.usual(*self.langs)

    @property
    def reading(self) -> Reading:
        s, sides = self.settings, [self.files[side] for side in ("source", "target") if side in self.files]
        return Reading(
            sides,
            self.files.get("input", []),
            s.table,
            s.order_by,
            Encoding(s.encoding),
            self.columns,
            s.check_languages,
            self.tables.get("pairs"),
        )

    @property
    def matching(self) -> Matching:
        return Matching(self.langs, self.settings.window)

    @property
    def min_count(self) -> int:
        return 1 if self.settings.min_count == "auto" else self.settings.min_count

    @property
    def sizing(self) -> Sizing:
        s = self.settings
        return Sizing(s.n, s.floor, s.factors, s.dose, s.teach_pairs, s.caution)

    def budget(self, pairs: int, words: int) -> Budget:
        return Budget.of(self.settings.budget, self.settings.word_budget, pairs, words)

    @property
    def drawing(self) -> Drawing:
        s = self.settings
        return Drawing(self.langs, s.seed, s.short_hosts, self.exclusions, s.names_per_pair)

    @property
    def host_mining(self) -> HostMining:
        return HostMining(self.matching, partial(_host_names, self))

    @property
    def mixing(self) -> Mixing:
        s = self.settings
        return Mixing(s.originals, s.synthetic_tag, s.shuffle, s.seed)

    @property
    def tagging(self) -> Tagging | None:
        user = self.mining or self.untagged
        return user.tagging if user else None

    @property
    def models(self) -> list[ModelFiles]:
        others = (self.tagging and self.tagging.tagger, self.mining and self.mining.aligner)
        first = self.translator.files if self.translator else self.scorer.files
        return [first, *(model for model in others if model)]


def check_inputs(
    settings: Settings,
    task: str = "augment",
    has_frame: bool = False,
    tables: Mapping[str, pa.Table] | None = None,
) -> Inputs:
    """`task` is augment, find or a part: prepare needs no translation model, score no corpus, train no dictionary."""
    settings.require(
        "source_lang", "target_lang", "output", *(["model"] if task in ("score", "find") else [])
    )
    inputs = Inputs(settings, tables=tables or {}, makes_pairs=task != "find")
    if settings.format not in WRITERS:
        raise SettingsError(f"--format must be one of {', '.join(WRITERS)}, not {settings.format!r}.")
    for code in inputs.langs:
        language(code)
    if settings.prompt:
        prompt_around(settings.prompt, inputs.langs)
    if settings.source_lang.lower() == settings.target_lang.lower():
        raise SettingsError("--source-lang and --target-lang must differ: they name the output files.")
    if task != "score":
        _check_one_corpus(settings, has_frame or "pairs" in inputs.tables)
    output = Output(Location.of(settings.output))
    if (output.current() or {}).get("train") and task == "find":
        raise EntaugError(
            f"{output.folder} holds training files, and its next version would have none. Run `entaug augment` "
            "there, which lists the missed names too, or choose another --output."
        )

    for name in ["dictionary", "teach", "reject", "review"] if task == "score" else _FILES:
        if (address := getattr(settings, name)) and name not in inputs.tables:
            inputs.files[name] = _expand(settings, name, address)
    if shared := set(inputs.files.get("source", ())) & set(inputs.files.get("target", ())):
        raise EntaugError(f"{min(shared)} is in both --source and --target. Narrow each with a glob.")
    if task in ("augment", "find"):
        refuse_earlier_output(inputs.corpus_files)
    if settings.exclude and task in ("augment", "find", "prepare"):
        inputs.files["exclude"] = [
            file for address in settings.exclude for file in _expand(settings, "exclude", address)
        ]
    # Before they are read: a file that is edited meanwhile then counts as new in the next run.
    for name in {"dictionary", "teach", "exclude", "alignments"} & inputs.files.keys():
        inputs.digests[name] = {str(file): file.digest() for file in inputs.files[name]}
    encoding = Encoding(settings.dictionary_encoding, flag("dictionary_encoding"))
    inputs.rejected = read_rejections(
        inputs.files.get("reject", []), encoding, inputs.langs, Location.of(settings.output)
    )
    if inputs.rejected.rows:
        inputs.digests["reject"] = {REJECTED: fingerprint(sorted(inputs.rejected.rows))}
    inputs.review = read_review(output, inputs.files.get("review", []))
    if inputs.review.decisions:
        inputs.digests["review"] = {REVIEW: fingerprint(sorted(inputs.review.decisions.values()))}
    inputs.rejected = replace(
        inputs.rejected, rows=inputs.rejected.rows | inputs.review.pairs(decisions.REJECTED)
    )
    given, taught = (_glossary(inputs, name, encoding) for name in ("dictionary", "teach"))
    taught.entries = inputs.review.applied_to(taught.entries)
    inputs.glossary = inputs.users_glossary = combined(given, taught, inputs.rejected)
    if corrections := inputs.review.corrections:
        pairs = {entry[:2] for entry in corrections}
        own = [entry for entry in given.entries if entry[:2] not in pairs] + corrections
        inputs.glossary = combined(replace(given, entries=own), taught, inputs.rejected)
    inputs.rejected = inputs.rejected.tried_on(given.entries)
    for warning in [] if inputs.mines else inputs.rejected.doubts():  # Else it may yet match a mined one.
        log.warning(warning)
    if not (inputs.glossary.entries or inputs.mines):
        raise EntaugError(
            f"Every entry of the dictionary is rejected. See --reject, and {REJECTED} and {REVIEW} in --output."
        )
    if "exclude" in inputs.files:
        inputs.exclusions = read_exclusions(inputs.files["exclude"], Encoding(setting=""), inputs.columns)

    if task in ("augment", "find", "score"):
        _find_model(inputs, output)
    if task in ("augment", "find", "prepare"):
        inputs.mining = _mining(inputs) if inputs.mines else None
        inputs.untagged = _untagged(inputs)
    return inputs


def _find_model(inputs: Inputs, output: Output) -> None:
    s = inputs.settings
    inputs.scorer = scorer = ChosenScorer.find(
        how := replace(Scoring.of(s), check_languages=False, only_ranks=not inputs.makes_pairs)
    )
    if s.try_entries and (is_served(s.model) or s.served_model):
        inputs.translator = as_served_now(ChosenDecoder.find(how), Cache(output.folder / "cache"))
    elif s.try_entries and scorer.files.kind in DECODERS:
        inputs.translator = ChosenDecoder(scorer.files, scorer.scoring)
    elif not s.try_entries and (is_served(s.model) or not inputs.makes_pairs):
        raise EntaugError("With --try-entries 0 the model is tried on no name. Raise it.")
    elif not inputs.makes_pairs:
        raise EntaugError(
            "A fairseq model can only score names. Convert it for CTranslate2, or give it to `entaug augment`."
        )


def _glossary(inputs: Inputs, setting: str, encoding: Encoding) -> Glossary:
    if setting in inputs.files:
        # `evaluate --missed` leaves a header alone when nothing was missed, and a nightly job must go on.
        may_be_empty = setting == "teach" and bool(inputs.settings.dictionary or inputs.settings.mine)
        return read_glossary(inputs.files[setting], encoding, *inputs.langs, may_be_empty)
    if setting not in inputs.tables:
        return Glossary()
    name = f"`{setting}`"
    glossary = glossary_of({name: terms_in_table(name, inputs.tables[setting], Columns.usual(*inputs.langs))})
    inputs.digests[setting] = {name: fingerprint(sorted(glossary.entries))}
    return glossary


def _mining(inputs: Inputs) -> Mining:
    s = inputs.settings
    anchor = language(inputs.langs[anchor_side(*map(language, inputs.langs))])
    if not _has_tagger(inputs):
        raise EntaugError(
            f"There is no default tagger for {s.source_lang} or {s.target_lang}. Pass --tagger with a "
            f"Hugging Face NER model for {anchor.code}, --tagger builtin, or a --dictionary with tags."
        )
    aligner = None if s.alignments else find_aligner(s.aligner)
    return Mining(
        _tagging(inputs),
        inputs.min_count,
        aligner,
        inputs.files.get("alignments", []),
        inputs.rejected,
        accepted=inputs.review.pairs(decisions.ACCEPTED),
    )


def _host_names(inputs: Inputs) -> Mining | None:
    """None where the dictionary has the mined names already, or no name can be mined."""
    s, sides = inputs.settings, [language(code) for code in inputs.langs]
    if inputs.mines or not any(side.shows_names for side in sides):
        return None
    return Mining(
        _tagging(inputs), inputs.min_count, find_aligner(s.aligner), [], Rejections(inputs.rejected.rows)
    )


def _untagged(inputs: Inputs) -> Untagged | None:
    entries = [entry for entry in inputs.glossary.entries if not entry.tag]
    if not entries or not _has_tagger(inputs):
        return None
    side = anchor_side(*map(language, inputs.langs))
    if language(inputs.langs[side]).cased:  # What is in lower case is a term.
        entries = [entry for entry in entries if not (entry.source, entry.target)[side].islower()]
    return Untagged(entries, _tagging(inputs)) if entries else None


def _has_tagger(inputs: Inputs) -> bool:
    sides = [language(code) for code in inputs.langs]
    if inputs.settings.tagger == "auto":
        return any(side.ner_model or side.has_lexicon for side in sides)
    return any(side.shows_names for side in sides)


def _tagging(inputs: Inputs) -> Tagging:
    side = anchor_side(*map(language, inputs.langs))
    return inputs.tagging or Tagging(
        inputs.langs,
        side,
        find_tagger(inputs.settings.tagger, language(inputs.langs[side])),
        inputs.settings.tagger_limit,
    )


def _expand(settings: Settings, setting: str, address: str) -> list[Location]:
    given, output = Location.of(address), Location.of(settings.output)
    try:
        files = given.expand()
    except EntaugError as error:
        raise EntaugError(f"{flag(setting)}: {error}") from None
    if not given.is_inside(output) and given != output:
        files = [file for file in files if not file.is_inside(output)] or files
    return in_name_order(files, (settings.source_lang, settings.target_lang))


def _check_one_corpus(settings: Settings, has_frame: bool) -> None:
    ways = [bool(settings.source or settings.target), bool(settings.input), bool(settings.table), has_frame]
    if sum(ways) != 1:
        raise SettingsError("Give the corpus in one way: --source with --target, or --input, or --table.")
    if ways[0]:
        settings.require("source", "target")
