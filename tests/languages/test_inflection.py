"""Names that decline: their forms are learnt from a few sentences, and a swap picks the one that fits."""

import pytest

from entaug.lib.entries import Entry, to_table
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.metrics.matching import Matcher, Sentence
from entaug.lib.formats.common.glossary import GlossaryRow, glossary_of
from entaug.lib.forms import Form, forms_by_side, forms_cell
from entaug.lib.languages import language, unknown_grammars
from entaug.lib.languages.slots import Pass
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.method import entities
from entaug.lib.method.scan import Scanner
from entaug.lib.method.swaps.hosts import host_of
from entaug.lib.method.swaps.names import entity_by_row, shown_forms

# Each name with its tag, and the pairs in which the corpus has it.
CORPORA = {
    "de": """
Switzerland|Schweiz|LOC|We live in Switzerland.|Wir leben in der Schweiz.|He votes for Switzerland.|Er stimmt für die Schweiz.
Iraq|Irak|LOC|It rains in Iraq.|Es regnet im Irak.|He votes for Iraq.|Er stimmt für den Irak.
Norway|Norwegen|LOC|It rains in Norway.|Es regnet in Norwegen.|He votes for Norway.|Er stimmt für Norwegen.
Peru|Peru|LOC|It rains in Peru.|Es regnet in Peru.|He votes for Peru.|Er stimmt für Peru.
Netherlands|Niederlande|LOC|It rains in the Netherlands.|Es regnet in den Niederlanden.|He is for the Netherlands.|Er ist für die Niederlande.
Red Sea|Rotes Meer|LOC|It swims in the Red Sea.|Es schwimmt im Roten Meer.|He is for the Red Sea.|Er ist für das Rote Meer.
Lindner|Lindner|PER|Lindner said so.|Lindner sagte das.
Moss|Moss|PER|Moss said so.|Moss sagte das.
Weber|Weber|PER|Weber said so.|Weber sagte das.
""",
    "ru": """
Bolivia|Боливия|LOC|It rains in Bolivia.|В Боливии идет дождь.
Nepal|Непал|LOC|It rains in Nepal.|В Непале идет дождь.
Cuba|Куба|LOC|It rains in Cuba.|На Кубе идет дождь.
France|Франция|LOC|It rains in France.|Во Франции идет дождь.
Egypt|Египет|LOC|It rains in Egypt.|В Египте идет дождь.
South Ossetia|Южная Осетия|LOC|It rains in South Ossetia.|В Южной Осетии идет дождь.
Brandt|Брандт|PER|Brandt said so.|Брандт сказал это.|We spoke with Brandt.|Мы говорили с Брандтом.
Oleg Zimin|Олег Зимин|PER|Oleg Zimin said so.|Олег Зимин сказал это.
Zimina|Зимина|PER|Zimina said so.|Зимина сказала это.|We spoke with Zimina.|Мы говорили с Зиминой.
""",
    "cs": """
Prague|Praha|LOC|It rains in Prague.|V Praze prší.
Sweden|Švédsko|LOC|It rains in Sweden.|Ve Švédsku prší.
Slovakia|Slovensko|LOC|It rains in Slovakia.|Na Slovensku prší.
Norway|Norsko|LOC|It rains in Norway.|V Norsku prší.
Tibet|Tibet|LOC|Tibet has won.|Tibet vyhrál.
Brandt|Brandt|PER|Brandt said so.|Brandt to řekl.|We spoke with Brandt.|Mluvili jsme s Brandtem.
Weber|Weberová|PER|Weber said so.|Weberová to řekla.
Svoboda|Svoboda|PER|Svoboda said so.|Svoboda to řekl.|Then Svoboda said so.|Svoboda řekl své.
""",
    "fi": """
Poland|Puola|LOC|It rains in Poland.|Puolassa sataa.|He is the king of Poland.|Hän on Puolan kuningas.
France|Ranska|LOC|It rains in France.|Ranskassa sataa.
Sweden|Ruotsi|LOC|He is the king of Sweden.|Hän on Ruotsin kuningas.
""",
    "ja": """
Pinellas|ピネラス|LOC|It rains in Pinellas.|ピネラスでは雨が降る。
Nara|奈良|LOC|It rains in Nara.|奈良では雨が降る。
""",
}


def counted(code, cells=None):
    languages = language("en"), language(code)
    rows = [line.split("|") for line in CORPORA[code].strip().splitlines()]
    table = to_table(Entry(*row[:3], forms=(cells or {}).get(row[0], "")) for row in rows)
    finder = MentionFinder(
        ((row[0], row[1], (cells or {}).get(row[0], "")) for row in rows), *languages, by_stem=True
    )
    pairs = [pair for row in rows for pair in zip(row[3::2], row[4::2], strict=True)]
    mentions = Scanner(finder, 3).scan((at, *pair) for at, pair in enumerate(pairs))
    contexts = entities.summarize(entities.histogram(entities.tally(mentions)))
    return (
        languages,
        finder,
        entities.with_contexts(table, contexts).append_column("planned", [[1] * len(rows)]),
    )


def swapped(code, english, host, new, cells=None):
    languages, finder, table = counted(code, cells)
    names = dict(
        zip(
            table["source"].to_pylist(),
            map(entity_by_row(table, languages), range(len(table))),
            strict=True,
        )
    )
    (old,) = finder.find(english, host)
    assert old.target
    place = host_of(languages, (english, host), (old[1:3], old[4:6]), names[old.source])
    pair = place if isinstance(place, Pass) else place.swap(names[new])
    return None if isinstance(pair, Pass) else pair[1]


SWAPS = """
de|They work in Switzerland.|Sie arbeiten in der Schweiz.|Norway|Sie arbeiten in Norwegen.
de|They work in Norway.|Sie arbeiten in Norwegen.|Iraq|Sie arbeiten im Irak.
de|They work in Iraq.|Im Irak arbeiten viele.|Netherlands|In den Niederlanden arbeiten viele.
de|They fly to Norway.|Sie fliegen nach Norwegen.|Switzerland|Sie fliegen in die Schweiz.
de|They fly to Iraq.|Sie fliegen in den Irak.|Peru|Sie fliegen nach Peru.
de|Oil comes from Peru.|Öl kommt aus Peru.|Red Sea|Öl kommt aus dem Roten Meer.
de|Norway is large.|Norwegen ist groß.|Switzerland|Die Schweiz ist groß.
de|Norway is large.|Norwegen ist groß.|Netherlands|
de|The coast of Norway is long.|Die Küste Norwegens ist lang.|Switzerland|Die Küste der Schweiz ist lang.
de|Norway's coast is long.|Norwegens Küste ist lang.|Peru|Perus Küste ist lang.
de|Norway's coast is long.|Norwegens Küste ist lang.|Iraq|
de|We are in Iraq, which is hot.|Wir sind im Irak, der heiß ist.|Switzerland|
de|Lindner's plan failed.|Lindners Plan scheiterte.|Weber|Webers Plan scheiterte.
de|Lindner's plan failed.|Lindners Plan scheiterte.|Moss|
ru|They work in Nepal.|Они работают в Непале.|Bolivia|Они работают в Боливии.
ru|They work in Nepal.|Они работают в Непале.|Cuba|Они работают на Кубе.
ru|They work in Cuba.|На Кубе они работают.|France|Во Франции они работают.
ru|They fly to Nepal.|Они летят в Непал.|South Ossetia|Они летят в Южную Осетию.
ru|Tea comes from Nepal.|Чай везут из Непала.|Egypt|Чай везут из Египта.
ru|Tea comes from Nepal.|Чай везут из Непала.|Cuba|
ru|Bolivia won the match.|Боливия выиграла матч.|France|Франция выиграла матч.
ru|Bolivia won the match.|Боливия выиграла матч.|Nepal|
ru|It snows in today's Nepal.|Снег идет в современном Непале.|Bolivia|
ru|We wrote to Brandt.|Мы написали Брандту.|Oleg Zimin|Мы написали Олегу Зимину.
ru|We think about Brandt.|Мы думаем о Брандте.|Oleg Zimin|Мы думаем об Олеге Зимине.
ru|Brandt left early.|Брандт ушел рано.|Zimina|
cs|They work in Norway.|Pracují v Norsku.|Prague|Pracují v Praze.
cs|They work in Prague.|Pracují v Praze.|Sweden|Pracují ve Švédsku.
cs|They work in Sweden.|Pracují ve Švédsku.|Slovakia|Pracují na Slovensku.
cs|They come from Prague.|Jedou z Prahy.|Sweden|Jedou ze Švédska.
cs|They fly to Norway.|Letí do Norska.|Slovakia|
cs|They work in Prague.|Pracují v Praze.|Tibet|
cs|We met with Brandt.|Sešli jsme se s Brandtem.|Svoboda|Sešli jsme se se Svobodou.
cs|Brandt left early.|Brandt odešel brzy.|Weber|
fi|They work in France.|He työskentelevät Ranskassa.|Poland|He työskentelevät Puolassa.
fi|They work in France.|He työskentelevät Ranskassa.|Sweden|
fi|It is the flag of Sweden.|Se on Ruotsin lippu.|Poland|Se on Puolan lippu.
ja|They went to Nara.|彼らは奈良に行った。|Pinellas|彼らはピネラスに行った。
ja|They saw the deer of Nara.|彼らは奈良公園の鹿を見た。|Pinellas|
"""


@pytest.mark.parametrize("case", SWAPS.strip().splitlines())
def test_a_swap_writes_the_form_that_fits_or_passes(case):
    code, english, host, new, expected = case.split("|")
    assert swapped(code, english, host, new) == (expected or None)


def test_a_form_that_the_user_supplies_is_used():
    case = "cs", "They work in Prague.", "Pracují v Praze.", "Tibet"
    assert swapped(*case, cells={"Tibet": "Locative = Tibetu"}) == "Pracují v Tibetu."


def test_the_shown_forms_read_back_as_themselves():
    languages, _, table = counted("ru")
    cells = dict(zip(table["source"].to_pylist(), shown_forms(table, languages), strict=True))
    assert cells["Cuba"] == "nom,f,na=Куба; gen=Кубы; dat,loc=Кубе; acc=Кубу; ins=Кубой"
    again = counted("ru", cells)[2]
    assert list(shown_forms(again, languages)) == list(cells.values())


@pytest.mark.parametrize(
    ("code", "translation", "seen", "base"),
    [
        ("ru", "Paraguay", {("Парагвая", "из"): 3, ("Парагвае", "в"): 2}, "Парагвай"),
        ("ru", "Zuma", {("Зумы", "owner"): 3, ("Зумой", "с"): 1}, "Зума"),
        ("ru", "Red Square", {("Красной площади", "на"): 4, ("Красную площадь", "на"): 1}, "Красная площадь"),
        ("ru", "Poland", {("Польской", ""): 5}, ""),
        ("cs", "Oxford", {("Oxfordu", "v"): 3, ("Oxfordu", "z"): 2}, "Oxford"),
        ("cs", "Peru", {("Peru", "v"): 3, ("Peru", "z"): 2}, "Peru"),
        ("cs", "Weber", {("Weberové", "podle"): 3, ("Weberovou", "s"): 1}, "Weberová"),
        ("de", "Lindqvist", {("Lindqvists", ":?"): 4, ("Lindqvist", ":"): 1}, "Lindqvist"),
        ("de", "Red Cross", {("Roten Kreuzes", ":des"): 3, ("Rote Kreuz", ":das"): 2}, "Rotes Kreuz"),
        (
            "de",
            "Gallery of Arts",
            {("Galerie der Künste", ":der"): 1, ("Galerien der Künste", ":des"): 1},
            "Galerie der Künste",
        ),
        ("de", "Bremen", {("Bremer", "attribute:?"): 4}, ""),
        ("fi", "Oslo", {("Oslossa", "/in"): 3, ("Oslon", "/of"): 2}, "Oslo"),
    ],
)
def test_the_base_form_need_not_have_been_seen(code, translation, seen, base):
    assert language(code).base_form(seen, translation)[0] == base


@pytest.mark.parametrize(
    ("code", "entry", "pair"),
    [
        ("ru", ("Непал", "Nepal"), ("Мы в Непале.", "We are in Nepal.")),
        ("de", ("Rotes Meer", "Red Sea"), ("Wir sind am Roten Meer.", "We are at the Red Sea.")),
        ("fi", ("Helsinki", "Helsinki"), ("Olemme Helsingissä.", "We are in Helsinki.")),
        ("fi", ("Turku", "Turku", "Turussa"), ("Olemme Turussa.", "We are in Turku.")),
    ],
)
def test_a_form_in_the_source_is_a_mention(code, entry, pair):
    (found,) = MentionFinder([entry], language(code), language("en"), by_stem=True).find(*pair)
    assert (found.source, found.target) == entry[:2]
    assert pair[0][found.end :] == "."


def test_a_word_that_only_starts_like_a_name_is_no_occurrence():
    finder = MentionFinder([("Malta", "Malta")], language("fi"), language("en"), by_stem=True)
    assert finder.find("Maltillinen mies.", "A moderate man.") == []


def test_a_japanese_name_is_not_found_inside_a_word():
    finder = MentionFinder([("ラス", "Ras"), ("京都", "Kyoto")], language("ja"), language("en"))
    assert finder.find("ピネラスから東京都へ。", "From Ras to Kyoto.") == []


@pytest.mark.parametrize(
    "cell",
    [
        "gen,dat=Rigy; Rize",
        "Gen, Dative = Rigy | Rize",
        "gen,dat=Rigy, Rize;",
        "Gen.,Dat.: Rigy/Rize",
        "Rigy (gen, dat); Rize; ins=-",
    ],
)
def test_forms_as_people_type_them(cell):
    assert forms_by_side(cell, "Town", "Riga", 1) == ([], [Form("Rigy", ("gen", "dat")), Form("Rize")])


def test_a_form_that_resembles_the_other_side_keeps_its_own():
    sides = [Form("Rigas")], [Form("Rigy", ("gen",))]
    cell = forms_cell(sides, "Riga", "Riga", 1)
    assert [[form.text for form in own] for own in forms_by_side(cell, "Riga", "Riga", 1)] == [
        ["Rigas"],
        ["Rigy"],
    ]


def test_an_unknown_label_is_named():
    with pytest.raises(EntaugError, match="ergative is no label"):
        forms_by_side("ergative=Rigy", "Riga", "Riga", 1)


def test_only_a_language_with_no_rules_is_warned_of():
    (warning,) = unknown_grammars(["en", "fi", "ru", "ja"])
    assert "grammar of Finnish (fi) is not known" in warning


def test_evaluation_accepts_another_form_of_the_name():
    german = language("de")
    lexicon = Lexicon([Entry("Chile", "Chile", "LOC")], language("en"), german)
    reference = Sentence("Die Küste von Chile ist lang.", german)
    found = lexicon.entities("The coast of Chile is long.", reference)
    outputs = (Sentence(text, german) for text in ("Chiles Küste ist lang.", "Chilenen sind da."))
    assert [bool(Matcher(lexicon.names).match(found, reference, one)[0].place) for one in outputs] == [
        True,
        False,
    ]


@pytest.mark.parametrize("cell", ["nom,m=Лондон; gen=Лондона", "gen=Лондона", "loc=в Берлине", "nom=Берлинг"])
def test_the_forms_of_another_name_are_refused(cell):
    with pytest.raises(EntaugError, match=r"line 2: .* is no form of Berlin or Берлин"):
        glossary_of({"names": [GlossaryRow(2, "Berlin", "Берлин", forms=cell)]})


def test_a_label_alone_is_about_the_name():
    case = "ru", "They work in Nepal.", "Они работают в Непале.", "Egypt"
    assert swapped(*case, cells={"Egypt": "na"}) == "Они работают на Египте."


def test_a_form_keeps_its_capitals_and_may_lose_its_dots():
    assert "Ростове-на-Дону" in language("ru").forms("Ростов-на-Дону")
    assert "Королева" in language("ru").forms("Королёв")
