"""What a reviewer has decided about the missed names, and the list that later versions show."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from entaug.lib.entries import Entry, entity_id
from entaug.lib.method.missed import MOST_RIGHT, SHOWN, Row
from entaug.lib.text.view import plain

ACCEPTED, REJECTED, CORRECTED = "accepted", "rejected", "corrected"
UNDECIDED = "undecided"  # It takes an earlier decision back.
NEW = "new"  # No decision: it marks a row that the last version lacked.
Pair = tuple[str, str]


class Decision(NamedTuple):
    """A correction is two of these: the old row is rejected, and the new one is corrected."""

    source: str
    target: str
    tag: str = ""
    decision: str = ""

    @property
    def pair(self) -> Pair:
        return plain(self.source), plain(self.target)


def applied(decisions: Iterable[Decision]) -> dict[Pair, Decision]:
    """The last word on each row. Accepting a correction leaves it one."""
    last: dict[Pair, Decision] = {}
    for one in decisions:
        if one.decision == UNDECIDED:
            last.pop(one.pair, None)
        elif one.decision in (REJECTED, CORRECTED) or (
            one.decision == ACCEPTED and last.get(one.pair, one).decision != CORRECTED
        ):
            last[one.pair] = one
    return last


def edits(written: list[Decision], edited: list[Decision]) -> list[Decision]:
    """The decisions in a list that someone has edited: a deleted row is rejected, and any other target corrected."""
    before, after = ({one.pair: one for one in own} for own in (written, edited))
    tags = {one.source: one.tag for one in written}
    # An editor may save the last version's list over this one, which does not delete the rows that it never had.
    is_older = any(
        one.decision == NEW and before.get(one.pair, one).decision != NEW for one in edited
    ) and all(one.pair not in after for one in written if one.decision == NEW)
    found = [
        one._replace(decision=REJECTED)
        for pair, one in before.items()
        if pair not in after and not (is_older and one.decision == NEW)
    ]
    added = {one.source for pair, one in after.items() if pair not in before}
    for pair, one in after.items():
        old, one = before.get(pair), one._replace(tag=one.tag or tags.get(one.source, ""))
        if one.decision != REJECTED and (not old or one.source in added or one.tag != old.tag):
            found.append(one._replace(decision=CORRECTED))
        elif not old or one.decision != old.decision:
            found.append(one)
    return found


@dataclass(frozen=True)
class Review:
    decisions: dict[Pair, Decision] = field(default_factory=dict)
    added: tuple[Decision, ...] = ()  # By this run.
    read: tuple[str, ...] = ()  # The fingerprints of the files that they came from. Each counts once.

    def pairs(self, decision: str) -> frozenset[Pair]:
        return frozenset(pair for pair, one in self.decisions.items() if one.decision == decision)

    @property
    def corrections(self) -> list[Entry]:
        return [Entry(*one[:3]) for one in self.decisions.values() if one.decision == CORRECTED]

    def applied_to(self, taught: list[Entry]) -> list[Entry]:
        """Without the rejected ones, and with the corrections of their names."""
        if not self.decisions:
            return taught
        names, rejected = {entry.source for entry in taught}, self.pairs(REJECTED)
        kept = {entry[:2]: entry for entry in taught if Decision(*entry[:2]).pair not in rejected}
        return list(({one[:2]: one for one in self.corrections if one.source in names} | kept).values())

    def listed(self, missed: list[Row], entities: pa.Table, earlier: Collection[Pair] | None) -> list[Row]:
        """The new rows, the undecided ones, and then those that were kept, until the model is seen to know them."""
        rows = {Decision(row["source"], row["target"]).pair: row for row in missed}
        kept = [one for one in self.decisions.values() if one.decision != REJECTED and one.pair not in rows]
        is_kept = np.isin(entities["entity"].to_numpy(), [entity_id(*one[:2]) for one in kept])
        known = {row["entity"]: row for row in entities.filter(is_kept).to_pylist()}
        for one in kept:
            row = known.get(entity_id(*one[:2]), {"count": 0, "tried": False} | one._asdict())
            if not row["tried"] or (
                row["model_accuracy"] is not None and row["model_accuracy"] <= MOST_RIGHT
            ):
                rows[one.pair] = {name: "" if row.get(name) is None else row[name] for name in SHOWN}
        for pair, row in rows.items():
            is_new = earlier is not None and pair not in earlier
            row["decision"] = self.decisions[pair].decision if pair in self.decisions else NEW * is_new
        return sorted(rows.values(), key=lambda row: {NEW: 0, "": 1}.get(row["decision"], 2))
