"""The built-in resolver on AnCora: its scores on the odd documents, and with --fit its weights from the even ones.

    python -m benchmarks.coref_resolver DATA WORK [--fit | --tune]

--fit writes lib/coref/chains/weights.json. --tune scores the even documents.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from benchmarks.coref_cache import Cached, write_table
from entaug.jobs.coref.chains import scores_as_text
from entaug.lib.coref.chains import scores
from entaug.lib.coref.chains.external import place_chains
from entaug.lib.coref.chains.preferences import agreement
from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.chains.resolver import Link, Reader, chains_of, resolve
from entaug.lib.coref.files.annotations import read_annotations
from entaug.lib.coref.mentions import spanish
from entaug.lib.coref.parsing.spacy_parser import SpacyParser
from entaug.lib.storage.location import Location

# On the square of a weight's distance from its prior: a plain one, one for a kind of mention, one in PRIOR.
PLAIN, OF_A_KIND, SET = 0.3, 1.5, 5.0
# What the grammar says, for cases that gold chains have too few of.
PRIOR = {
    "subject of the host": 4.5,
    "new and personal": -4.0,
    "new and feminine": -1.5,
    "speaker": -3.0,
    "other speaker": -1.5,
    "dropped before": 0.0,
    "pronoun after dropped": -5.0,
    "dropped: never a subject": -1.0,
    "impersonal": -2.0,
    "dropped: dropped before": 2.0,
    "possessed": -1.0,
    "dropped: own subject": 2.0,
}


def documents(data: Path, work: Path, part: int) -> list:
    parse = Cached(work / "es.pickle", lambda: SpacyParser("es"))
    found = []
    for gold in read_annotations(Location.of(data / "coreference/ancora/dev.jsonl.gz"))[part::2]:
        texts = [" ".join(tokens).replace("_", " ") for tokens in gold.sentences if tokens]
        sentences = parse(texts)
        mentions = [mention for at, own in enumerate(sentences) for mention in spanish.find_mentions(own, at)]
        found.append((gold, sentences, mentions))
    parse.save()
    return found


def choices(gold, sentences, mentions):
    """For each ranked mention, its options and which are right, given gold links for all that comes before it."""
    given, reader = place_chains(gold, sentences, mentions), Reader(mentions, None, {})
    chains = {link.entity: given[m] for m in reversed(given) if m.name and (link := reader.settled(m))}
    entities = {}
    for mention in mentions:
        chain, link = given.get(mention), reader.settled(mention)
        if not link:
            new, *others = reader.options(mention)
            hits = [chain is not None and chains.get(one.entity) == chain for one in others]
            # Nothing is learned where the gold entity is out of reach, or the annotators passed over an anaphor.
            is_anaphor = (
                mention.kind == "possessive"
                or "joined" in mention.traits
                or new.features.keys() & PRIOR.keys()
            )
            if (any(hits) or chain not in entities) and (chain or not is_anaphor):
                yield mention, [new, *others], [not any(hits), *hits]
            right = [one.entity for one, hit in zip(others, hits, strict=True) if hit]
            link = Link(right[0] if right else entities.get(chain) or Referent())
        reader.read(mention, link)
        if chain is not None:
            entities[chain], chains[link.entity] = link.entity, chain


def fit(found: list) -> dict[str, float]:
    """Maximum likelihood, with a Gaussian prior."""
    rows, offsets, groups, right = [], [], [], []
    for group, (mention, options, hits) in enumerate(one for document in found for one in choices(*document)):
        rows += [one.features for one in options]
        offsets += [np.log(agreement(mention, one.entity, 0)) if one.entity else 0 for one in options]
        groups += [group] * len(options)
        right += hits
    counts = Counter(name for row in rows for name, value in row.items() if value)
    names = sorted({name for name, count in counts.items() if count >= 20} | PRIOR.keys())
    matrix = csr_matrix([[row.get(name, 0.0) for name in names] for row in rows])
    prior, penalty = (
        np.array([PRIOR.get(name, 0.0) for name in names]),
        np.array([SET if name in PRIOR else OF_A_KIND if ":" in name else PLAIN for name in names]),
    )
    groups, right = np.array(groups), np.array(right)

    def loss(weights):
        odds = np.exp(matrix @ weights + offsets)
        every, gold = np.bincount(groups, odds), np.bincount(groups, odds * right)
        gradient = matrix.T @ (odds / every[groups] - odds * right / gold[groups])
        return np.log(every / gold).sum() + (
            penalty * (weights - prior) ** 2
        ).sum(), gradient + 2 * penalty * (weights - prior)

    weights = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return {
        name: round(float(weight), 2)
        for name, weight in zip(names, weights, strict=True)
        if abs(weight) >= 0.05
    }


def score(found: list) -> None:
    """Mentions match by their heads. A gold mention that the resolver has no mention for counts as missed."""
    total, pronouns = np.zeros((4, 4)), Counter()
    for gold, sentences, mentions in found:
        links = resolve(mentions)
        given = place_chains(gold, sentences, mentions)
        key = {chain: [m for m in given if given[m] == chain] for chain in gold.chains}
        for chain, spans in gold.chains.items():
            key[chain] += [(chain, missed) for missed in range(len(key[chain]), len(set(spans)))]
        total += scores.count(
            [own for own in key.values() if own[1:]], [entity.mentions for entity in chains_of(links)]
        )
        for mention in mentions:
            if mention in given and mention.kind in ("dropped", "possessive", "pronoun"):
                others = [m for m in links[mention].entity.mentions if m.is_nominal]
                pronouns[mention.kind, any(given.get(m) == given[mention] for m in others)] += 1
    print(f"{len(found)} documents\n{scores_as_text(scores.scores(total))}")
    for kind in ("dropped", "possessive", "pronoun"):
        size = pronouns[kind, True] + pronouns[kind, False]
        print(
            f"{kind}: {pronouns[kind, True] / size:.1%} of {size} are in a chain with a name or noun of their entity"
        )


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:3])
    if "--fit" in sys.argv:
        write_table("chains/weights", fit(documents(data, work, 0)))
    else:
        score(documents(data, work, 0 if "--tune" in sys.argv else 1))
