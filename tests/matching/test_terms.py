import pytest

from entaug.lib.entries import Entry
from entaug.lib.glossary import fitting
from entaug.lib.languages import language
from entaug.lib.matching.terms import matcher_of


@pytest.mark.parametrize(
    ("lang", "entries", "line", "found"),
    [
        ("en", ["New York", "York"], "New York's mayor left York.", ["New York", "York"]),
        ("en", ["pump", "woman"], "Pumps help women.", ["Pumps", "women"]),
        ("en", ["Night Lancer"], "Two Night Lancers ride.", ["Night Lancers"]),
        ("en", ["William", "new"], "Ms Williams has news.", []),
        ("en", ["baker"], "We met Mr Baker. Baker wanted! A baker came.", ["Baker", "baker"]),
        ("en", ["user guide"], "Open the User Guide", ["User Guide"]),
        ("en", ["who", "Konrad"], "The WHO called KONRAD.", ["KONRAD"]),
        ("en", ["Will"], "Will you ask Will? He will. Will came. Will Ann go?", ["Will", "Will"]),
        ("en", ["Mark"], "Mark the box. Mark left.", ["Mark"]),
        ("en", ["name", "Ann"], "{name} met $Ann at ann.org/Ann and <b>Ann</b>.", ["Ann"]),
        ("en", ["US", "help"], "CALL US NOW", []),
        ("en", ["help"], "Read [this](docs/help.md), help.txt or <code>help</code> with --help.", []),
        ("en", ["Mark 2", "5 Series"], "Mark 2.1, Mark 2,5, the 1.5 Series or Mark 2.", ["Mark 2"]),
        ("en", ["seat"], "| Row | Seat | <td>a</td><td>Seat</td> Trip > Seat, thanks Mr Seat", ["Seat"] * 3),
        ("en", ["seat number"], "Pick Seat number, not Lord Seat Number.", ["Seat number"]),
        ("en", ["Elm Hill"], r"Go to\NElm Hill, {\an8}Elm Hill or %1$sElm Hill%2$s", ["Elm Hill"] * 3),
        ("en", ["Elm Hill"], "Elm\nHill or Elm<br>Hill", []),
        ("en", ["Elm Hill"], "Go to Elm Hi&ll", ["Elm Hi&ll"]),
        ("en", ["Elm Hill"], "_Elm Hill", ["Elm Hill"]),
        ("en", ["Plug&play"], "Buy Plug&play", ["Plug&play"]),
        ("en", ["pump"], "CHECK THE PUMP NOW. It leaks.", ["PUMP"]),
        ("de", ["Haus", "Weißes Haus"], "Häuser beim Weißen Haus", ["Häuser", "Weißen Haus"]),
        ("ru", ["Москва", "Пётр"], "Мы видели Петра в Москве.", ["Петра", "Москве"]),
        ("cs", ["Praha"], "Bydlí v Praze.", ["Praze"]),
        ("tr", ["ilaç", "ışık"], "İlaç geldi. Işık yok.", ["İlaç", "Işık"]),
        ("nl", ["ijs"], "IJs is koud.", ["IJs"]),
        ("ko", ["대구", "인천"], "대구에서는 인천공항이 멀다.", ["대구"]),
        ("ar", ["مصر"], "سافر بمصر", ["مصر"]),
        ("zh", ["北京", "北京大学"], "他在北京大学读书，住在北京。", ["北京大学", "北京"]),
    ],
)
def test_entries_are_found_in_a_source(lang, entries, line, found):
    matcher = matcher_of([Entry(name, "Ziel") for name in entries], (lang, "de"))
    assert [line[use.start : use.end] for use in matcher.uses(line)] == found


def test_a_verbs_form_is_no_use_of_a_noun():
    def count(target):
        return len(matcher_of([Entry("train", target)], ("en", "de")).uses("They trained on trains."))

    assert (count("Zug"), count("üben")) == (1, 2)


@pytest.mark.parametrize(
    ("lang", "entry", "output", "is_right"),
    [
        ("fr", ("pump", "pompe"), "Pompe en panne.", True),
        ("fr", ("pump", "pompe"), "Deux pompes.", True),
        ("fr", ("pump", "pompe"), "Un pompier.", False),
        ("fr", ("Cairo", "Le Caire"), "Il va au Caire.", True),
        ("de", ("pump", "Pumpe"), "Die Wasserpumpen laufen.", True),
        ("de", ("pump", "Pumpe"), "Zur Pum&pe", True),
        ("de", ("win", "gewinnen"), "Er hat gewonnen.", True),
        ("de", ("Niger", "Niger"), "In Nigeria.", False),
        ("de", ("Rose", "Rose"), "Eine rose Blume.", False),
        ("de", ("Izmir", "İzmir"), "In Izmir.", False),
        ("ru", ("Prague", "Прага"), "В Праге.", True),
        ("fi", ("Turku", "Turku"), "Asun Turussa.", True),
        ("ko", ("Daegu", "대구"), "대구로 갑니다.", True),
    ],
)
def test_translations_are_found_in_an_output(lang, entry, output, is_right):
    matcher = matcher_of([Entry(*entry)], ("en", lang))
    (found,) = matcher.translations(matcher.uses(f"See {entry[0]} here."), output)
    assert bool(found) == is_right


def test_each_use_needs_a_place_of_its_own():
    matcher = matcher_of([Entry("Guinea", "Guinée"), Entry("New Guinea", "Nouvelle Guinée")], ("en", "fr"))
    found = matcher.translations(matcher.uses("Guinea is not New Guinea."), "La Nouvelle Guinée est loin.")
    assert list(map(bool, found)) == [False, True]


@pytest.mark.parametrize(
    ("lang", "text", "name", "offered", "never"),
    [
        ("fr", "Il parle du _.", "abbaye", "Il parle de l'abbaye.", "Il parle de la abbaye."),
        ("fr", "Il lit le _.", "Le Rouge", "Il lit Le Rouge.", "Il lit le Le Rouge."),
        ("fr", "Le _ est là.", "tour", "La tour est là.", "la tour est là."),
        ("fr", "Voici un _.", "tour", "Voici une tour.", "Voici la tour."),
        ("es", "Habla del _.", "torre", "Habla de la torre.", "Habla de el torre."),
        ("de", "Er kam mit dem alten _.", "Bahn", "Er kam mit der alten Bahn.", "Er kam mit die alte Bahn."),
        ("de", "Ein neuer _ kam.", "Bahn", "Eine neue Bahn kam.", "Eine neuer Bahn kam."),
        ("en", "It is a _.", "owl", "It is an owl.", "It is owl."),
    ],
)
def test_the_articles_that_a_model_chooses_from(lang, text, name, offered, never):
    at = text.index("_")
    texts = fitting.placed(text, (at, at + 1), [name], language(lang), with_leads=True)
    assert offered in texts
    assert never not in texts


@pytest.mark.parametrize(("lang", "name", "form"), [("ru", "Прага", "Праге"), ("cs", "Praha", "Prahou")])
def test_a_name_is_offered_in_its_cases(lang, name, form):
    matcher = matcher_of([entry := Entry("Prague", name)], ("en", lang))
    assert form in fitting.forms(matcher.uses("In Prague.")[0], entry, matcher)
