"""Scorers, which give each entry its difficulty T."""

from dataclasses import dataclass

from entaug.lib.models.converted.files import find_converted
from entaug.lib.models.fairseq.files import find_checkpoint
from entaug.lib.models.files import ModelFiles, find_model
from entaug.lib.models.kinds import Kind, find_in
from entaug.lib.models.scoring import Scorer, Scoring
from entaug.lib.models.served.endpoint import is_served
from entaug.lib.models.usage import with_prefix


@dataclass(frozen=True)
class ScorerKind(Kind):
    # Such a scorer gets all the entries at once, with their counts. Any other scores each name once, for good.
    reads_counts: bool = False


def _find_lexical(scoring: Scoring) -> ModelFiles | None:
    """A served model gives no scores."""
    return ModelFiles("lexical") if not scoring.model or is_served(scoring.model) else None


def _find_fairseq(scoring: Scoring) -> ModelFiles | None:
    return find_checkpoint(scoring.model, scoring.langs, scoring.model_data, scoring.subwords)


def _find_transformers(scoring: Scoring) -> ModelFiles:
    return find_model(scoring.model, "--model", "Without --model, difficulty is estimated.")


SCORERS = {
    "lexical": ScorerKind(_find_lexical, "entaug.lib.models.lexical:load", reads_counts=True),
    "fairseq": ScorerKind(_find_fairseq, "entaug.lib.models.fairseq.model:load"),
    "ctranslate2": ScorerKind(find_converted, "entaug.lib.models.converted.model:load"),
    "transformers": ScorerKind(_find_transformers, "entaug.lib.models.engines:load_scorer"),
}


@dataclass(frozen=True)
class ChosenScorer:
    files: ModelFiles
    scoring: Scoring

    @staticmethod
    def find(scoring: Scoring) -> "ChosenScorer":
        files = find_in(SCORERS, scoring)
        has_prefix = files.kind in ("ctranslate2", "transformers")
        return ChosenScorer(files, with_prefix(files.on_this_machine(), scoring) if has_prefix else scoring)

    @property
    def reads_counts(self) -> bool:
        return SCORERS[self.files.kind].reads_counts

    @property
    def key(self) -> list[object]:
        """All that its scores depend on, but the entries."""
        scoring = self.scoring
        return [
            self.files.kind,
            self.files.key,
            scoring.langs,
            scoring.prefix,
            scoring.prompt,
            scoring.precision,
            scoring.only_ranks,
        ]

    def load(self, gpu: int | None) -> Scorer:
        return SCORERS[self.files.kind].load(self.files, self.scoring, gpu)
