"""A cheap classifier of a name's words and neighbours, which the tagger's own answers train."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import log_softmax, softmax

from entaug.lib.entries import LOC, ORG, PER
from entaug.lib.hashing import hash64
from entaug.lib.languages.language import Language
from entaug.lib.mining.certainty import with_tag
from entaug.lib.mining.sounds import alike
from entaug.lib.mining.tagging import EVIDENCE, TYPED
from entaug.lib.rows import rows_of, table_of

Weights = NDArray[np.float32]
TAGS = (PER, LOC, ORG, "")
_FEATURES = 1 << 16
_PENALTY = 0.3
_TOKEN = re.compile(r"\w+|\S")
_Key = tuple[str, str, float, str]  # Source, target, certainty and forms.


class Entries:
    """Some entries' evidence as features."""

    def __init__(self, evidence: pa.Table, languages: tuple[Language, Language], side: int) -> None:
        sentences: dict[_Key, list[str]] = defaultdict(list)
        for source, target, certainty, *both, forms, _ in sorted(rows_of(evidence, *EVIDENCE.names)):
            sentences[source, target, certainty, forms].append(both[side])
        self.keys = list(sentences)
        rows, columns, values = [], [], []
        for row, (key, own) in enumerate(sentences.items()):
            names = key[:2][:: -1 if side else 1]
            for feature, value in _features(
                names[0], names[1], key[2], own, languages[side], languages[1 - side]
            ):
                rows.append(row)
                columns.append(hash64(feature) % _FEATURES)
                values.append(value)
        self.features = csr_matrix((values, (rows, columns)), (len(self.keys), _FEATURES))

    def learn(self, typed: pa.Table) -> Weights:
        """Logistic regression, on the features that these entries have."""
        tags = {(source, target): tag for source, target, tag in rows_of(typed, "source", "target", "tag")}
        wanted = np.eye(len(TAGS))[[TAGS.index(tags[key[:2]]) for key in self.keys]]
        used = np.unique(self.features.indices)
        features = self.features[:, used]

        def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            weights = flat.reshape(len(used), len(TAGS))
            logs = log_softmax(features @ weights, axis=1)
            gradient = features.T @ (np.exp(logs) - wanted) + _PENALTY * weights
            return _PENALTY / 2 * (weights**2).sum() - (logs * wanted).sum(), gradient.ravel()

        found = minimize(loss, np.zeros(len(used) * len(TAGS)), jac=True, method="L-BFGS-B")
        weights = np.zeros((_FEATURES, len(TAGS)), np.float32)
        weights[used] = found.x.reshape(len(used), len(TAGS)).round(2)  # Machines differ in the last digits.
        return weights

    def typed(self, weights: Weights) -> tuple[pa.Table, NDArray[np.float64]]:
        """With the chance of each one's tag."""
        chances = softmax(self.features @ weights, axis=1)
        rows = []
        for (source, target, certainty, forms), own in zip(self.keys, chances.tolist(), strict=True):
            best = max(range(len(TAGS) - 1), key=own.__getitem__)
            tag = TAGS[best] if own[-1] < 0.5 else ""
            rows.append((source, target, tag, with_tag(certainty, own[best], 1 - own[-1]), forms))
        return table_of(rows, TYPED), chances.max(axis=1)


def _features(
    name: str,
    translation: str,
    certainty: float,
    sentences: Sequence[str],
    language: Language,
    other: Language,
) -> Iterator[tuple[str, float]]:
    words = name.lower().split()
    shape = re.sub("[a-z]+", "a", re.sub("[A-Z]{2,}", "AA", re.sub(r"(?<![A-Z])[A-Z](?![A-Z])", "A", name)))
    own = [
        "bias",
        f"shape {shape}",
        f"first {words[0] * (len(words) > 1)}",
        f"last {words[-1] * (len(words) > 1)}",
        *(f"ending {words[-1][-length:]}" for length in (1, 2, 3)),
        *(f"other ending {translation[-length:]}" for length in (1, 2)),
        f"other tag {other.tag_of_name(translation)}",
        f"other noun {other.is_common_noun(translation)}",
        f"sound {round(4 * alike(name, translation, other))}",
        f"certainty {round(5 * certainty)}",
    ]
    yield from ((feature, 0.6) for feature in own)
    for sentence in sentences:
        if (start := sentence.find(name)) >= 0:
            end = start + len(name)
            before = ["", "", *_TOKEN.findall(sentence[max(start - 40, 0) : start].lower())]
            after = [*_TOKEN.findall(sentence[end : end + 40].lower()), "", ""]
            near = [
                f"before {before[-1]}",
                f"two before {before[-2]} {before[-1]}",
                f"after {after[0]}",
                f"after ending {after[0][-2:]}",
                f"two after {after[0]} {after[1]}",
                f"role {language.role(sentence, start, end)}",
                f"title {before[-1 - (before[-1] == '.')] in language.titles}",
                *language.cues(sentence, start, end).split(),
            ]
            yield from ((feature, 2 / len(sentences)) for feature in near)
