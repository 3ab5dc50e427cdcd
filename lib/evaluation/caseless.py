"""A test set in lower case."""

from dataclasses import replace
from functools import partial

from entaug.lib.evaluation.testset import TestSet
from entaug.lib.languages.morphology import morphology
from entaug.lib.languages.tokenizing import TokenRules


def lowered(language: TokenRules, text: str) -> str:
    """By the language's rules, and with each character in its place. An İ and a Σ get one small letter each."""
    return morphology(language).lower(text).replace("İ", "i").replace("ς", "σ")


def in_lower_case(test: TestSet) -> TestSet:
    """Its entities are still those of the cased text, or every "china" and "us" would be one."""
    small = partial(lowered, test.language)
    entities = [
        [one._replace(text=small(one.text), forms=tuple(map(small, one.forms))) for one in own]
        for own in test.entities
    ]
    further = [list(map(small, own)) for own in test.further]
    return replace(test, references=list(map(small, test.references)), entities=entities, further=further)
