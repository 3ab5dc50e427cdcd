"""Chains by themselves: finding them in a file, and scoring them against gold ones."""

import json

from tabulate import tabulate

from entaug.conf.coref import ChainScoreSettings, ResolveSettings
from entaug.lib.coref.chains import scores
from entaug.lib.coref.files.annotations import as_json_line, in_order, read_annotations
from entaug.lib.coref.files.documents import refuse_overwriting, split_documents
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.segments import SOURCE, Wanted
from entaug.lib.formats.readers import read_segments
from entaug.lib.storage.location import Location


def score(settings: ChainScoreSettings) -> str:
    settings.require("key", "response")
    result = score_files(settings.key, settings.response)
    return json.dumps(result) if settings.json else scores_as_text(result)


def score_files(key: str, response: str) -> dict[str, list[float]]:
    """Counts add up over the documents, as in the reference scorer."""
    wanted, given = read_annotations(Location.of(key), is_gold=True), read_annotations(Location.of(response))
    paired = in_order([document.id for document in wanted], given, Location.of(response), key)
    counts = []
    for gold, own in zip(wanted, paired, strict=True):
        if gold.starts[-1] != own.starts[-1]:
            raise EntaugError(
                f"Document {gold.id} has {gold.starts[-1]} tokens in {key} and {own.starts[-1]} in {response}. "
                "Mentions are compared by position, so both need the same tokens."
            )
        counts.append(scores.count(gold.chains.values(), own.chains.values()))
    return scores.scores(sum(counts[1:], counts[0]))


def scores_as_text(result: dict[str, list[float]]) -> str:
    rows: list[list[object]] = [
        [label, *(100 * value for value in result[name])] for name, label in scores.METRICS.items()
    ]
    mean = sum(result[name][2] for name in ("muc", "bcub", "ceafe")) / 3
    rows.append(["CoNLL", None, None, 100 * mean])
    return tabulate(rows, ["", "Recall", "Precision", "F1"], floatfmt=".2f")


def resolve_file(s: ResolveSettings) -> str:
    from entaug.lib.coref.chains.external import annotation_of
    from entaug.lib.coref.chains.neural import StanzaResolver
    from entaug.lib.coref.chains.resolver import resolve
    from entaug.lib.coref.mentions import english, spanish
    from entaug.lib.coref.parsing.spacy_parser import SpacyParser

    s.require("source", "output")
    file, segments = Location.of(s.output), read_segments(Location.of(s.source), Wanted(SOURCE))
    refuse_overwriting([file], [s.source, s.documents])
    split = split_documents(segments, s.documents)
    parse, neural = (
        SpacyParser(s.source_lang),
        StanzaResolver(s.source_lang) if s.resolver == "stanza" else None,
    )
    find = {"es": spanish, "en": english}[s.source_lang].find_mentions
    found = []
    for id, lines in split:
        sentences = parse([segments.texts[line] for line in lines])
        if neural:
            found.append(neural(id, [sentence.tokens for sentence in sentences]))
        else:
            mentions = [mention for number, own in enumerate(sentences) for mention in find(own, number)]
            found.append(annotation_of(id, sentences, resolve(mentions)))
    file.write("".join(map(as_json_line, found)).encode())
    return (
        f"Documents: {len(found):,}. Chains: {sum(len(one.chains) for one in found):,}. They are in {file}."
    )
