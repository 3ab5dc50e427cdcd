"""Czech: six cases, by a table of endings. The vocative is left alone."""

import re

from entaug.lib.forms import ACC, DAT, GEN, INS, LOCATIVE
from entaug.lib.languages.declension import governing
from entaug.lib.languages.slavic import Slavic, declensions
from entaug.lib.text.sound import sound
from entaug.lib.text.words import word_set

_TABLE = """
[bdfghklmnpqrtvw]|[aeo]y - a ovi a em ovi m person 0.8
[bdfghklmnpqrtvw]|[aeo]y - a u a em u m person 0.15
[cčďjňřšťžsxz] - e ovi e em ovi m person 0.7
[cčďjňřšťžsxz] - e i e em i m person 0.1
[csxz] - a ovi a em ovi m person 0.2
[^aeiou] ek ka kovi ka kem kovi m person 1.5
[a-zá-ž] něk ňka ňkovi ňka ňkem ňkovi m person 20
[^aeiou] ec ce covi ce cem covi m person 1
[vr] el la lovi la lem lovi m person 1
[^i] a y ovi u ou ovi m person 0.5
[^o] o a ovi a em ovi m person 0.9
[^aeo][yi]|ie|é|[^aeiouy]e - ho mu ho m m m person 0.6
[^aeiouy] e a ovi a em ovi m person 0.3
[^aeiouy]e - a ovi a em ovi m person 0.1
[gcs]e - - ovi - m ovi m person 0.5
. ý ého ému ého ým ém m person 1
. í ího ímu ího ím ím m person 0.5
[uúáeé] - - - - - - m person 0.1
. á é é ou ou é f person 3
[^aá] - - - - - - f person 0.3
[bpvfmdtn] a y ě u ou ě f person,noun 0.8
[lsz] a y e u ou e f person,noun 0.8
. ka ky ce ku kou ce f person,noun 0.8
. ca cy ce cu cou ce f person,noun 0.5
[^c] ha hy ze hu hou ze f person,noun 0.8
. ga gy ze gu gou ze f person,noun 0.8
. cha chy še chu chou še f person,noun 0.8
. ra ry ře ru rou ře f person,noun 0.8
i a e i i í i f person 0.4
i a e i i í i f noun 0.04
u a y i u ou i f noun 0.5
e a je ji u ou ji f noun 0.8
i e e i i í i f person,noun 1
[cčjlřsšzž] e e i i í i f noun 0.5
[mn] ě ě i i í i f noun 0.2
[bdfghklmnpqrstvwxz]|ic - u u - em u m noun 0.6
[bdfmnptv] - u u - em ě m noun 0.2
[lsz] - u u - em e m noun 0.15
[íý]n|ov|[íé]m|pt - a u - em ě m noun 0.9
[lnm] - a u - em e m noun 0.05
[^aeiouy] e u u e em u m noun 0.1
moř|pol e e i e em i n noun 5
[cčjřšžl] - e i - em i m noun 0.25
[cčjřšžl] - e i - í i f noun 0.2
. ec ce ci ec cem ci m noun 0.8
. ek ku ku ek kem ku m noun 0.5
. eň ně ni eň ní ni f noun 0.8
[^e] ň ně ni ň ní ni f noun 0.8
ost - i i - í i f noun 2
. ům omu omu ům omem omě m noun 1
[^o] o a u o em u n noun 0.8
[cs]k o a u o em u n noun 3
[bdmntv] o a u o em ě n noun 0.2
. um a u um em u n noun 0.4
. í í í í ím í n noun 0.3
[dtnmr] y ů ům y y ech pl noun 0.1
[dtnmrhvkl] y - ám y ami ách pl noun 0.2
[^aeiou] ky ek kám ky kami kách pl noun 0.2
ic e - ím e emi ích pl noun 0.2
[^a-zá-ž]|[iuéáú]|[aeo]y - - - - - - m,f,n,pl noun 0.2
[b-z] - - - - - - m,f,n,pl noun 0.015
a - - - - - - m,f,n,pl noun 0.004
. ý ého ému ý ým ém m adjective 1
. á é é ou ou é f adjective 1
. é ého ému é ým ém n adjective 1
. é ých ým é ými ých pl adjective 1
. í ího ímu í ím ím m,n adjective 1
. í í í í í í f adjective 1
. í ích ím í ími ích pl adjective 1
"""
_GOVERNS = {
    (GEN,): "z od do bez u kolem okolo podle dle během kromě vedle včetně místo poblíž nedaleko uprostřed "
    "ohledně",
    (DAT,): "k proti kvůli díky vůči oproti naproti",
    (ACC,): "pro přes skrz mimo",
    (ACC, LOCATIVE): "na o",
    (LOCATIVE,): "v po při",
    (ACC, INS): "nad pod před mezi",
    (GEN, ACC, INS): "za",
    (INS,): "s",
}
_CONSONANT = "[bcčdfghjklmnprřsštvzž]"
_VOICED_BEFORE = {
    "v": re.compile(f"[vfw]|[sšzž]{_CONSONANT}|tř|dv|čt"),
    "s": re.compile("[sšzž]|tř"),
    "z": re.compile("[sšzž]|tř|dv"),
    "k": re.compile(f"[kg]|[sšzž]{_CONSONANT}"),
}
_PAST = re.compile(r"\w+[aáeěiíoykdtszř]l([aoiy]?)")
_POSSESSIVE = re.compile(r"(?:ův|ov(?:[aoyěui]|ou|ých|ými?))$")


class Czech(Slavic):
    table = declensions(_TABLE)
    governs = governing(_GOVERNS)
    short = {"ve": "v", "ze": "z", "ke": "k"}  # noqa: RUF012
    inside, on = "v", "na"
    spatial = word_set("v na do")
    conjunctions = word_set("že aby když pokud jak ale protože zatímco kde kdy ačkoli zda")
    clitics = word_set("se si by to již už také však ale mu ho pak")
    function_words = frozenset({*governs, *short, *conjunctions, *word_set("a i nebo se také to")})
    titles = word_set("pan paní pana panu panem prezident prezidenta premiér premiéra ministr")
    refers_back = re.compile(
        r"\b(?:on[aoi]?|jeho|její\w*|jejich|ho|mu|j[ií]|jim|něj|něm|ní|ním|nich|s[aá]m[aoiy]?)\b"
    )

    def _before(self, text: str, start: int) -> str:
        """Before a sibilant, "se" may be the preposition. Elsewhere it is a pronoun."""
        word = super()._before(text, start)
        return "s" if word == "se" and _VOICED_BEFORE["s"].match(text[start : start + 2].lower()) else word

    def is_derived(self, form: str, translation: str) -> bool:
        """Trumpův and Obamova are adjectives, and so is a lone Německá."""
        if (
            " " not in form
            and re.search("(?:[cs]k(?:ý|ého|ých|ém)|[mn]ní(?:ho|m)?)$", form)
            and translation[-1] not in "yiýí"
        ):
            return True
        if re.search(r" [a-zá-ž]+(?:ých|ého|ální\w*)$", form):
            return True  # Its noun is missing.
        is_possessive = any(map(_POSSESSIVE.search, form.split())) and not re.search(
            r"(?:o[vw][aoeá]?|off)\b", translation
        )
        # The last is the accusative of a woman's name as well.
        return bool(is_possessive) and not re.search(r"ov(?:i|ou)\b", form)

    def looks_oblique(self, name: str, translation: str) -> bool:
        ends = {sound(word)[-1:] for word in translation.split()}
        return any(
            re.search("[a-zá-ž](?:[uiě]|em)$", word) and sound(word)[-1] not in ends
            for word in name.split()[:2]
            if word.istitle()
        )

    def tense_gender(self, word: str) -> str:
        found = _PAST.fullmatch(word)
        return {"": "m", "a": "f", "o": "n"}.get(found[1], "pl") if found and word.islower() else ""

    def may_agree(self, word: str) -> bool:
        return bool(re.search("(?:[ýáéíž]|[ýí]ch|[ýíé]mi?|[éí]ho|[éí]mu|ou)$", word))

    def voiced(self, preposition: str, name: str) -> str:
        before = _VOICED_BEFORE.get(preposition)
        if before and name[0] == "C" and preposition != "v":
            return ""  # It may be said as k or as s.
        return preposition + "e" * bool(before and before.match(name.lower()))
