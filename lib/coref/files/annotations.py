"""Documents with their chains, in CoNLL-2012, CorefUD or JSON lines."""

import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from entaug.lib.coref.files.documents import text_lines
from entaug.lib.errors import EntaugError
from entaug.lib.storage.location import Location

_CONLL_MARK = re.compile(r"(\(?)([^()|]+)(\)?)")
_COREFUD_MARK = re.compile(r"(\(?)([^()]+)(\)?)")
_PART = re.compile(r"\[(\d+)/\d+\]$")
_HEAD = re.compile(r"([1-9]\d*):")
_NO_CHAIN = "NOCOREF"  # In some releases of AnCora, all singletons of a type share one such id.
_NOT_IDENTITY = ("pred", "dx")  # AnCora's predicates, and its references to whole clauses.


class Span(NamedTuple):
    """Tokens of the document, counted from 0, without `end`. A dropped subject has none."""

    start: int
    end: int


@dataclass
class Annotation:
    id: str
    sentences: list[list[str]] = field(default_factory=list)
    chains: dict[str, list[Span]] = field(default_factory=dict)

    @property
    def starts(self) -> list[int]:
        """Each sentence's first token, then the number of tokens."""
        return [0, *itertools.accumulate(map(len, self.sentences))]


def read_annotations(file: Location, is_gold: bool = False) -> list[Annotation]:
    """The format is told by the content."""
    lines = text_lines(file)
    rows = (line for line in lines if line.strip() and not line.lstrip().startswith("#"))
    first = next(rows, "")
    if first.lstrip().startswith("{"):
        documents = [
            _from_json(line, f"{file}, line {n}", is_gold) for n, line in enumerate(lines, 1) if line.strip()
        ]
    else:
        cells = first.rstrip().split("\t")
        is_corefud = len(cells) == 10 and bool(re.fullmatch(r"\d+([-.]\d+)?", cells[0]))
        documents = list(_from_columns(file, lines, is_corefud))
    if not documents:
        raise EntaugError(f"{file} has no document.")
    for document in documents:
        if not any(document.sentences):
            raise EntaugError(f"{file}: document {document.id} is empty. Remove it, or give its sentences.")
    return documents


def in_order(
    ids: Sequence[str], documents: Sequence[Annotation], file: Location, other: str
) -> list[Annotation]:
    """The documents for those of `other`: by id, or by their order where the two share no id."""
    by_id = {document.id: document for document in documents}
    if len(ids) == len(documents) and (
        list(ids) == [d.id for d in documents] or by_id.keys().isdisjoint(ids)
    ):
        return list(documents)
    if len(by_id) < len(documents):
        raise EntaugError(f"{file} gives two documents one id. Make the ids distinct.")
    if missing := [id for id in ids if id not in by_id]:
        raise EntaugError(f"{file} lacks document {missing[0]}, which {other} has.")
    return [by_id[id] for id in ids]


def as_json_line(document: Annotation) -> str:
    starts = document.starts
    sentence_of = [number for number, tokens in enumerate(document.sentences) for _ in tokens]
    mentions = [
        {
            "entity": entity,
            "sent": (at := sentence_of[start]),
            "start": start - starts[at],
            "end": end - starts[at],
        }
        for entity, spans in document.chains.items()
        for start, end in spans
    ]
    record = {"doc_id": document.id, "sentences": document.sentences, "mentions": mentions}
    return json.dumps(record, ensure_ascii=False) + "\n"


def _from_json(line: str, where: str, is_gold: bool) -> Annotation:
    try:
        record = json.loads(line)
        id = str(record.get("doc_id", record.get("doc_key", where.rpartition(", ")[2])))
        document = Annotation(id, [_tokens(sentence) for sentence in record["sentences"]])
        starts = document.starts
        # A resolver adds its chains to its input, beside the gold ones.
        is_predicted = "predicted_clusters" in record and not is_gold
        if "mentions" in record and not is_predicted:
            for mention in record["mentions"]:
                sentence, start, end = (_whole(mention[name]) for name in ("sent", "start", "end"))
                if not (sentence < len(starts) - 1 and start <= end <= len(document.sentences[sentence])):
                    raise EntaugError(
                        f"{where}: the mention {json.dumps(mention)[:80]} is outside its sentence."
                    )
                if mention.get("coreftype") not in _NOT_IDENTITY:
                    span = Span(starts[sentence] + start, starts[sentence] + end)
                    document.chains.setdefault(str(mention["entity"]), []).append(span)
        else:
            for number, cluster in enumerate(record["predicted_clusters" if is_predicted else "clusters"]):
                spans = [Span(_whole(first), _whole(last) + 1) for first, last in cluster]
                if not all(start < end <= starts[-1] for start, end in spans):
                    raise EntaugError(f"{where}: a mention of cluster {number} is outside the document.")
                document.chains[str(number)] = spans
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError):
        raise EntaugError(
            f"{where} is no document with chains. Give a JSON object with `sentences`, which are lists of tokens, "
            "and either `mentions` (entity, sent, start, end) or `clusters`."
        ) from None
    return document


def _tokens(sentence: Any) -> list[str]:
    if not isinstance(sentence, list):
        raise TypeError
    return [token if isinstance(token, str) else str(token["form"]) for token in sentence]


def _whole(value: Any) -> int:
    if int(value) != float(value) or int(value) < 0:
        raise ValueError
    return int(value)


def _from_columns(file: Location, lines: Sequence[str], is_corefud: bool) -> Iterator[Annotation]:
    opening = re.compile(r"#\s*newdoc\b(?:\s+id\s*=)?(.*)" if is_corefud else r"#\s*begin document(.*)")
    headers = [
        (at, found[1].strip()) for at, line in enumerate(lines) if (found := opening.match(line.strip()))
    ]
    if not headers and not is_corefud:
        raise EntaugError(f"{file} is not CoNLL-2012 (`#begin document`), CorefUD or JSON lines.")
    ends = [at for at, _ in headers[1:]] + [len(lines)]
    for number, ((at, id), end) in enumerate(zip(headers or [(0, "")], ends, strict=True), 1):
        document, first = Annotation(id or str(number), [[]]), at if number > 1 else 0
        _fill(document, file, enumerate(lines[first:end], first + 1), is_corefud)
        yield document


def _fill(document: Annotation, file: Location, lines: Iterator[tuple[int, str]], is_corefud: bool) -> None:
    opened: dict[str, list[tuple[int, int]]] = defaultdict(list)  # The tokens and lines of open brackets.
    size = 0
    for number, line in lines:
        if not line.strip():
            document.sentences.append([])
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        where, before = f"{file}, line {number}", size
        token, marks = _corefud_row(line, where) if is_corefud else _conll_row(line, where)
        if token is not None:
            document.sentences[-1].append(token)
            size += 1
        for index, (opens, label, closes) in enumerate(marks):
            part, entity = _PART.search(label), _PART.sub("", label)
            if entity.startswith(_NO_CHAIN):
                entity += f" {number}.{index}"
            chain = document.chains.setdefault(entity, [])
            if opens:
                opened[label].append((before, number))
            if closes:
                if not opened[label]:
                    raise EntaugError(f"{where}: a mention of {entity} ends that never began.")
                start = opened[label].pop()[0]
                span = Span(start, size)
                if start == size and (head := _HEAD.match(line.split("\t")[8])):
                    # An empty node may stand anywhere, as after its verb. Its head tells whose subject it is.
                    span = Span(*[size - len(document.sentences[-1]) + int(head[1]) - 1] * 2)
                if not part or part[1] == "1":  # A mention in several parts is known by its first.
                    chain.append(span)
    if left := [(line, label) for label, own in opened.items() for _, line in own]:
        raise EntaugError(f"{file}, line {min(left)[0]}: the mention of {min(left)[1]} never ends.")
    document.chains = {entity: spans for entity, spans in document.chains.items() if spans}
    document.sentences = [tokens for tokens in document.sentences if tokens]


def _conll_row(line: str, where: str) -> tuple[str | None, list[tuple[str, str, str]]]:
    cells = line.split()
    marks = [] if cells[-1] in ("-", "_") else _CONLL_MARK.findall(cells[-1])
    if not all(opens or closes for opens, _, closes in marks):
        raise EntaugError(f"{where}: the last column is {cells[-1][:40]!r}, not a mark such as (3) or -.")
    return cells[3] if len(cells) > 4 else "", marks


def _corefud_row(line: str, where: str) -> tuple[str | None, list[tuple[str, str, str]]]:
    """An empty node, such as a dropped subject, is no token."""
    cells = line.rstrip().split("\t")
    if len(cells) != 10:
        raise EntaugError(f"{where} has {len(cells)} columns, and CorefUD has 10 between tabs.")
    entity = next((item[7:] for item in cells[9].split("|") if item.startswith("Entity=")), "")
    marks = [(opens, label.split("-")[0], closes) for opens, label, closes in _COREFUD_MARK.findall(entity)]
    return cells[1] if cells[0].isdigit() else None, marks
