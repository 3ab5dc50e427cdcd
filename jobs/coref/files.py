"""Repairing and scoring translated documents that lie in text files."""

import json
import logging
from collections import Counter
from collections.abc import Sequence

from entaug.conf.coref import DocumentScoreSettings, RepairSettings
from entaug.lib.coref.analysis.analyser import Text
from entaug.lib.coref.analysis.loading import Models
from entaug.lib.coref.files.annotations import Annotation, in_order, read_annotations
from entaug.lib.coref.files.documents import Document, read_translation, refuse_overwriting, split_documents
from entaug.lib.coref.files.nbest import Hypothesis, as_moses, read_nbest
from entaug.lib.coref.repair.document import Draft, Method, repair
from entaug.lib.coref.repair.page import render_edits
from entaug.lib.coref.scoring.evaluation import as_text, evaluate
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.segments import SOURCE, Segments, Wanted
from entaug.lib.formats.readers import read_segments
from entaug.lib.formats.sources import LINES_AT_ONCE
from entaug.lib.meter import Meter
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.scoring import Scoring
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location

log = logging.getLogger("entaug")


def repair_files(s: RepairSettings, method: Method) -> str:
    folder, segments = Location.of(s.output), read_segments(Location.of(s.source), Wanted(SOURCE))
    text, edits, report, made = (
        folder / name for name in ("repaired.en", "edits.jsonl", "report.html", "nbest.txt")
    )
    refuse_overwriting(
        [text, edits, report, *([made] if s.model else [])],
        [s.source, s.hypothesis, s.nbest, s.documents, s.chains],
    )
    split = split_documents(segments, s.documents)
    annotations = _chains(s.chains, s.resolver, split, segments)
    if s.hypothesis:
        lists = [[Hypothesis(line)] for line in read_translation(s.hypothesis, segments)]
    elif s.nbest:
        lists = read_nbest(Location.of(s.nbest), segments)
    analyser = Models.find(s.aligner, s.resolver).load()
    if s.model:
        lists = _translate(s.model, s.model_prefix, s.beam, segments)
        made.write(as_moses(lists).encode())  # At once: it is the costly part, and serves as --nbest.

    drafts = [
        Draft(id, [segments.texts[line] for line in lines], [lists[line] for line in lines], lines, own)
        for (id, lines), own in zip(split, annotations, strict=True)
    ]
    repaired = list(
        Meter("repair", "Repairing the documents", len(drafts)).over(repair(drafts, analyser, method))
    )
    translation = [own[0].text for own in lists]
    for draft, result in zip(drafts, repaired, strict=True):
        for line, sentence in zip(draft.lines, result.translation, strict=True):
            translation[line] = sentence
    records = [record for result in repaired for record in result.edits]
    page = render_edits(drafts, repaired)
    edits.write("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode())
    report.write(page.encode())
    text.write("".join(line + "\n" for line in translation).encode())
    kinds = ", ".join(
        f"{kind} {count:,}" for kind, count in Counter(r["kind"] for r in records).most_common()
    )
    return (
        f"Documents: {len(drafts):,}. Edits: {len(records):,}{f' ({kinds})' if kinds else ''}.\n"
        f"The translation is {text}. See the edits in {report}."
    )


def _translate(model: str, prefix: str, beam: int, source: Segments) -> list[list[Hypothesis]]:
    from entaug.lib.translating.lines import LineTranslator  # It imports torch.

    chosen = ChosenDecoder.find(Scoring(model, ("es", "en"), prefix))
    translator = LineTranslator(chosen.load(), chosen.langs, beam)
    log.info("Translating %s sentences", f"{len(source.texts):,}")
    lists = (own for batch in batches(source.texts, LINES_AT_ONCE) for own in translator.n_best(batch))
    return [[Hypothesis(text.strip(), score) for text, score in own] for own in lists]


def evaluate_files(s: DocumentScoreSettings) -> str:
    s.require("hypothesis", "source")
    names, texts = read_texts(s.source, s.hypothesis, s.reference, s.documents, s.chains, s.resolver)
    analyser = Models.find(s.aligner, s.resolver).load()
    analyses = Meter("score", "Reading the documents", len(texts)).over(analyser(texts))
    result = evaluate([text.id for text in texts], analyses, names, bool(s.reference), s.seed)
    return json.dumps(result) if s.json else as_text(result)


def read_texts(
    source: str,
    hypothesis: Sequence[str],
    reference: str,
    documents: str,
    chains: str = "",
    resolver: str = "builtin",
) -> tuple[list[str], list[Text]]:
    """The systems' names, and the documents with each system's translation and then the reference."""
    segments = read_segments(Location.of(source), Wanted(SOURCE))
    split = split_documents(segments, documents)
    columns = [read_translation(path, segments) for path in (*hypothesis, reference) if path]
    names = [Location.of(path).name for path in hypothesis]
    if len(set(names)) < len(names):
        names = [f"{path} ({number})" for number, path in enumerate(hypothesis, 1)]
    return names, [
        Text(
            id,
            [segments.texts[line] for line in lines],
            [[own[line] for line in lines] for own in columns],
            annotation,
        )
        for (id, lines), annotation in zip(split, _chains(chains, resolver, split, segments), strict=True)
    ]


def _chains(
    path: str, resolver: str, documents: Sequence[Document], source: Segments
) -> Sequence[Annotation | None]:
    if not path:
        return [None] * len(documents)
    if resolver != "builtin":
        raise EntaugError("--chains takes the place of a resolver. Leave out --resolver.")
    file = Location.of(path)
    return in_order([document.id for document in documents], read_annotations(file), file, str(source.file))
