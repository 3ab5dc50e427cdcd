"""A test set in lower case."""

from dataclasses import replace

from entaug.lib.evaluation.testset import TestSet


def lowered(text: str) -> str:
    """Character for character, so that spans hold: İ would become two, and Σ would depend on its place."""
    return "".join(character.lower()[0] for character in text).replace("ς", "σ")


def in_lower_case(test: TestSet) -> TestSet:
    """Its entities are still those of the cased text, or every "china" and "us" would be one."""
    entities = [
        [one._replace(text=lowered(one.text), forms=tuple(map(lowered, one.forms))) for one in own]
        for own in test.entities
    ]
    further = [list(map(lowered, own)) for own in test.further]
    return replace(test, references=list(map(lowered, test.references)), entities=entities, further=further)
