from entaug.lib.mining.memory import ANSWERS, Remembering
from entaug.lib.models.taggers import Snippet


def test_only_new_snippets_reach_the_tagger_and_unused_answers_are_forgotten():
    lima, oslo, riga = (Snippet(f"in {name}", 3, 7, "") for name in ("Lima", "Oslo", "Riga"))
    asked = []

    def tagger(snippets):
        asked.extend(snippets)
        return [{"LOC": ord(one.text[3]) / 100} for one in snippets]

    first = Remembering(lambda: tagger, ANSWERS.empty_table())
    before = first([lima, oslo, lima])
    second = Remembering(lambda: tagger, first.answers())
    assert second([riga, lima])[1] == before[0] == {"PER": 0, "LOC": 0.76, "ORG": 0}
    assert asked == [lima, oslo, riga]
    assert sorted(second.answers()["LOC"].to_pylist()) == [0.76, 0.82]
