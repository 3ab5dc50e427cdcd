"""The scorer for users who have no trained model: an estimate from the corpus's counts."""

import itertools
from collections import Counter
from collections.abc import Iterable

import pyarrow as pa

from entaug.lib.languages import language
from entaug.lib.languages.language import Language
from entaug.lib.method.difficulty import difficulty, lexical_log_probabilities
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.scoring import Scorer, Scoring
from entaug.lib.rows import rows_of


def lexical_difficulties(entities: pa.Table, target: Language) -> Iterable[float]:
    rows = rows_of(entities, "name", "target", "count", "occurrences")
    for _, group in itertools.groupby(rows, key=lambda row: row[0]):
        entries = [(tuple(target.words(text)), count, occurrences) for _, text, count, occurrences in group]
        translations: Counter[tuple[str, ...]] = Counter()
        for tokens, count, _ in entries:
            translations[tokens] += count
        for tokens, _, occurrences in entries:
            yield difficulty(lexical_log_probabilities(tokens, translations, occurrences))


def load(files: ModelFiles, scoring: Scoring, gpu: int | None) -> Scorer:
    return lambda entities: list(lexical_difficulties(entities, language(scoring.langs[1])))
