"""Everything that can be found, read or refused before Spark starts."""

from dataclasses import dataclass, field
from functools import cached_property

from entaug.conf.settings import Settings, SettingsError, flag
from entaug.lib.corpus.blocks import in_name_order
from entaug.lib.corpus.exclusions import Exclusions, read_exclusions
from entaug.lib.errors import EntaugError
from entaug.lib.formats.glossary import Glossary, read_glossary
from entaug.lib.formats.lines import Encoding
from entaug.lib.formats.tables import Columns
from entaug.lib.languages import language
from entaug.lib.languages.chinese import Chinese
from entaug.lib.mining.candidates import anchor_side
from entaug.lib.models.fairseq.files import find_checkpoint
from entaug.lib.models.files import ModelFiles, find_model
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import Output

ENGLISH_TAGGER = "dslim/bert-base-NER"
BERT_ALIGNER = "google-bert/bert-base-multilingual-cased"
_FILES = ("source", "target", "input", "dictionary", "alignments")


@dataclass
class Inputs:
    settings: Settings
    files: dict[str, list[Location]] = field(default_factory=dict)  # By setting.
    digests: dict[str, dict[str, str]] = field(default_factory=dict)  # Of all files but the corpus's.
    glossary: Glossary = field(default_factory=Glossary)
    exclusions: Exclusions = field(default_factory=Exclusions)
    translator: ModelFiles | None = None
    tagger: ModelFiles | None = None  # None is the built-in one.
    encoder: ModelFiles | None = None  # For the neural aligner.

    @property
    def mines(self) -> bool:
        return self.settings.mine or not self.settings.dictionary

    @cached_property
    def untagged(self) -> list[int]:
        """The glossary's rows that have no tag, and may be names."""
        rows = [row for row, entry in enumerate(self.glossary.entries) if not entry.tag]
        if not rows or not self._has_tagger():
            return []
        side = self.anchor
        cased = language(self.langs[side]).cased
        return [row for row in rows if not (cased and self.glossary.entries[row][side].islower())]  # type: ignore[union-attr]

    @property
    def langs(self) -> tuple[str, str]:
        return self.settings.source_lang, self.settings.target_lang

    @property
    def anchor(self) -> int:
        return anchor_side(*map(language, self.langs))

    @property
    def columns(self) -> Columns:
        s = self.settings
        if s.source_column or s.target_column:
            return Columns((s.source_column or "source",), (s.target_column or "target",), named=True)
        return Columns.usual(*self.langs)

    def _has_tagger(self) -> bool:
        sides = [language(code) for code in self.langs]
        if not any(side.cased or isinstance(side, Chinese) for side in sides):
            return False
        return self.settings.tagger != "auto" or any(s.code == "en" or isinstance(s, Chinese) for s in sides)

    def find_dictionary_models(self) -> None:
        s = self.settings
        if self.mines:
            anchor = language(self.langs[self.anchor])
            if not self._has_tagger():
                raise EntaugError(
                    f"There is no default tagger for {s.source_lang} or {s.target_lang}. Pass --tagger with a "
                    f"Hugging Face NER model for {anchor.code}, --tagger builtin, or a --dictionary with tags."
                )
            if s.aligner != "hmm" and not s.alignments:
                name = BERT_ALIGNER if s.aligner == "bert" else s.aligner
                self.encoder = find_model(name, "--aligner", "--aligner hmm needs no download.")
        if self.mines or self.untagged:
            english = language(self.langs[self.anchor]).code == "en"
            name = {"auto": ENGLISH_TAGGER if english else "", "builtin": ""}.get(s.tagger, s.tagger)
            if name:
                self.tagger = find_model(name, "--tagger", "--tagger builtin needs no download.")


def check_inputs(settings: Settings, task: str = "augment", has_frame: bool = False) -> Inputs:
    """`task` is augment or a part: prepare needs no translation model, score no corpus, train no dictionary."""
    settings.require("source_lang", "target_lang", "output", *(["model"] if task == "score" else []))
    inputs = Inputs(settings)
    for code in inputs.langs:
        language(code)
    if settings.source_lang.lower() == settings.target_lang.lower():
        raise SettingsError("--source-lang and --target-lang must differ: they name the output files.")
    if task != "score":
        _check_one_corpus(settings, has_frame)
    Output(Location.of(settings.output)).current()

    for name in ["dictionary"] if task == "score" else _FILES:
        if address := getattr(settings, name):
            inputs.files[name] = _expand(settings, name, address)
    if shared := set(inputs.files.get("source", ())) & set(inputs.files.get("target", ())):
        raise EntaugError(f"{min(shared)} is in both --source and --target. Narrow each with a glob.")
    if settings.exclude and task == "augment":
        inputs.files["exclude"] = [
            file for address in settings.exclude for file in _expand(settings, "exclude", address)
        ]
    # Before they are read: a file that is edited meanwhile then counts as new in the next run.
    for name in {"dictionary", "exclude", "alignments"} & inputs.files.keys():
        inputs.digests[name] = {str(file): file.digest() for file in inputs.files[name]}
    if settings.dictionary:
        encoding = Encoding(settings.dictionary_encoding, flag("dictionary_encoding"))
        inputs.glossary = read_glossary(inputs.files["dictionary"], encoding, *inputs.langs)
    if "exclude" in inputs.files:
        inputs.exclusions = read_exclusions(inputs.files["exclude"], Encoding(setting=""), inputs.columns)

    if settings.model and task in ("augment", "score"):
        inputs.translator = find_checkpoint(
            settings.model, inputs.langs, settings.model_data, settings.subwords
        ) or find_model(settings.model, "--model", "Without --model, difficulty is estimated.")
    if task in ("augment", "prepare"):
        inputs.find_dictionary_models()
    return inputs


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
