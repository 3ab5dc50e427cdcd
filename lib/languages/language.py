"""The rules for any language that is written with spaces, and what a subclass may refine."""

from entaug.lib.languages.inflecting import FormRules
from entaug.lib.languages.repairing import SwapRules


class Language(SwapRules, FormRules):
    """Its rules are in four classes, by their job: TokenRules, NameRules, FormRules and SwapRules."""
