import json
import re
import time

import pytest

from entaug.lib.coref.analysis.analyser import Text
from entaug.lib.coref.chains.resolver import chains_of, resolve
from entaug.lib.coref.files.annotations import Annotation, Span, read_annotations
from entaug.lib.coref.mentions import english, spanish
from entaug.lib.coref.repair.edits import Weights
from entaug.lib.coref.repair.postedit import post_edit
from entaug.lib.coref.repair.rerank import rerank
from entaug.lib.storage.location import Location

pytestmark = pytest.mark.download

ANA = ("Ana Torres nació en Lima.", "Ana Torres was born in Lima.")
# The slides' sentences, after two of ours that introduce the people.
SLIDES = [
    (
        "[La vicepresidenta Megawati Sukarnoputri]m asumió ayer el gobierno .",
        "Vice President Megawati Sukarnoputri took over the government yesterday .",
    ),
    ("[Greg Barton]b elogió la decisión .", "Greg Barton praised the decision ."),
    (
        "Un analista aseguró que “ []m parece estar abrumada ” , "
        "y otros críticos consideran que []m no será capaz de hacerse con el papel de líder .",
        "An analyst said that “ {|she }appears to be overwhelmed ” , "
        "and other critics believe that {it|she} will not be able to take a leading role .",
    ),
    (
        "[Barton]b , por [su]b parte , también dudó de la capacidad de [Megawati]m en [su]m nueva tarea .",
        "Barton , for {its|his} part , also doubted the capacity of Megawati in {his|her} new task .",
    ),
]
PARTIDO = [
    ("Pertenezco a [un partido político respetable]p .", "I belong to a respectable political party ."),
    ("– ¿ [Qué partido]p ?", "– What a {match|party} ?"),
]
TRAVELLER = [
    (
        "La película narra la historia de [un joven parisiense]j que marcha a Rumanía .",
        "The film tells the story of a young Parisian who goes to Romania .",
    ),
    (
        "Pudiera considerarse un viaje fallido , porque []j no encuentra [su]j objetivo .",
        "It could be considered a failed trip because {it|he} does not find {its|his} objective .",
    ),
]


def sides(text):
    """Before and after, from `{old|new}`."""
    return [re.sub(r"\{(.*?)\|(.*?)\}", group, text) for group in (r"\1", r"\2")]


def gold(sources):
    """The plain sentences and their chains, from `[words]chain`."""
    document = Annotation("d")
    for source in sources:
        tokens = []
        for inside, chain, word in re.findall(r"\[(.*?)\](\w)|(\S+)", source):
            start = document.starts[-1] + len(tokens)
            tokens += (inside or word).split()
            if chain:
                document.chains.setdefault(chain, []).append(Span(start, start + len(inside.split())))
        document.sentences.append(tokens)
    return [" ".join(tokens) for tokens in document.sentences], document


@pytest.mark.parametrize(
    ("example", "has_gold"),
    [(SLIDES, True), (SLIDES, False), (PARTIDO, True), (PARTIDO, False), (TRAVELLER, True)],
)
def test_the_slides_examples(repaired, example, has_gold):
    sources, chains = gold(source for source, _ in example)
    before, after = zip(*(sides(target) for _, target in example), strict=True)
    assert repaired(
        list(zip(sources, before, strict=True)), chains=chains if has_gold else None, nouns=True
    ).translation == list(after)


@pytest.mark.parametrize("has_gold", [True, False], ids=["gold", "automatic"])
def test_megawati_in_the_whole_article(repaired, data, has_gold):
    article = read_annotations(Location.of(data / "coreference/ancora/examples.jsonl"))[0]
    sources = [" ".join(tokens).replace("_", " ") for tokens in article.sentences]
    critics = (
        "While Jusef Wanandi , a member of the Center for International Strategic Studies in Jakarta , told EFE that "
        '" {|she }appears to be overwhelmed by the work of vice president " , other critics believe that {it|she} '
        "will not be able to take a leading role ."
    )
    before, after = zip(sides(critics), sides(SLIDES[-1][1]), strict=True)
    result = repaired(
        list(zip(sources, [""] * 10 + list(before), strict=True)), chains=article if has_gold else None
    )
    assert result.translation[10:] == list(after)


@pytest.mark.parametrize(
    "document",
    [
        [
            ANA,
            (
                "Estudió música y fundó su orquesta.",
                "{He|She}  studied music\u00a0and founded {his|her} orchestra. ",
            ),
        ],
        [ANA, ("Publicó su primera novela.", "{HE|SHE} PUBLISHED {HIS|HER} FIRST NOVEL.")],
        [
            ANA,
            (
                "Se define como liberal y vive con el padre.",
                "{He|She} defines {himself|herself} as a liberal and lives with {his|her} father.",
            ),
        ],
        [ANA, ("El jurado le dio un premio.", "The jury gave {him|her} a prize.")],
        [("En 2010 fue elegida senadora.", "In 2010 {he|she} was elected senator.")],
        [("Debutó como actriz en 1990.", "{He|She} made {his|her} debut as an actress in 1990.")],
        [
            ("Los vecinos protestaron ayer.", "The neighbours protested yesterday."),
            (
                "Están cansados y quieren una respuesta.",
                "{He|They} {is|are} tired and {wants|want} an answer.",
            ),
        ],
        [
            ("Las hermanas Ortiz abrieron una tienda.", "The Ortiz sisters opened a shop."),
            ("Han ganado un premio.", "{He's|They've} won a prize."),
        ],
        [
            ("Juan Pérez es pintor.", "Juan Pérez is a painter."),
            ("Vive en Roma con su hija.", "{She|He} lives in Rome with {her|his} daughter."),
        ],
    ],
)
def test_edits_keep_agreement_case_and_spacing(repaired, document):
    before, after = zip(*(sides(target) for _, target in document), strict=True)
    assert repaired(
        [(source, old) for (source, _), old in zip(document, before, strict=True)]
    ).translation == list(after)


@pytest.mark.parametrize(
    "document",
    [
        [("Estudió derecho en Madrid.", "He studied law in Madrid.")],
        [("Smith nació en Leeds.", "Smith was born in Leeds."), ("Estudió allí.", "She studied there.")],
        [
            ("Pedro Gil es una persona reservada.", "Pedro Gil is a private person."),
            ("Vive solo.", "He lives alone."),
        ],
        [("Gil se casó con Ana Torres.", "Gil married Ana Torres."), ("Murió en 1990.", "He died in 1990.")],
        [ANA, ("Es difícil saber la fecha.", "It is hard to know the date.")],
        [
            ANA,
            ("Su novela salió en 1990.", "Her novel came out in 1990."),
            ("Fue traducida al ruso.", "It was translated into Russian."),
        ],
        [("La empresa cerró su fábrica.", "The company closed its factory.")],
        [
            ("Fundó un partido político.", "He founded a political party."),
            ("Vio el partido de tenis.", "He saw the tennis match."),
        ],
        [ANA, ("Vive en Roma.", "")],
        [("El candidato debe enviar su solicitud.", "The candidate must send his or her application.")],
        [ANA, ("Recibirá su respuesta en mayo.", "He/she will receive his/her answer in May.")],
        [("Cada alumno debe traer su libro.", "Each student must bring their book.")],
        [ANA, ('Publicó la novela "Su último verano".', 'She published the novel "His Last Summer".')],
        [ANA, ("Cree en Dios y en su amor.", "She believes in God and in His love.")],
        [ANA, ("Le dio las gracias.", "She thanked him.")],
        [ANA, ('"Trabajaba en una mina", dijo.', '"He worked in a mine," she said.')],
        [
            ("Teresa Paz conoció a un hombre en el tren.", "Teresa Paz met a man on the train."),
            ("Llevaba un sombrero y leía su periódico.", "He wore a hat and was reading his newspaper."),
        ],
        [("Las noticias llegaron ayer.", "The news came yesterday."), ("Eran malas.", "It was bad.")],
        [
            ("Los vecinos protestaron ayer .", "the neighbours protested yesterday ."),
            ("Están cansados .", "he &apos;s tired ."),
        ],
        [
            ("Sofía Marín fundó un partido político.", "Sofía Marín founded a political party."),
            ("Ayer fue al estadio.", "Yesterday she went to the stadium."),
            ("El partido terminó con dos goles.", "The match ended with two goals."),
        ],
    ],
)
def test_nothing_changes_when_unsure_or_right(repaired, document):
    assert repaired(document) == ([target for _, target in document], [])


def test_a_given_subject_before_its_participle_belongs_to_that_clause(analyser):
    sources, chains = gold(["[Ana]a llegó .", "Ha []a dicho que viene ."])
    given = next(analyser([Text("d", sources, [], chains)])).given
    assert [mention.text for mention in given] == ["Ana", "∅ Ha"]


def test_an_edit_has_its_chain_and_reason(repaired):
    (edit,) = repaired([ANA, ("Vive en Roma.", "He lives in Rome.")]).edits
    assert [edit[key] for key in ("line", "start", "end", "old", "new")] == [2, 0, 2, "He", "She"]
    assert [mention["text"] for mention in edit["chain"]] == ["Ana Torres", "∅ Vive"]
    assert "a woman, by “Ana Torres”" in edit["reason"]
    assert json.loads(json.dumps(edit)) == edit


def test_the_translation_term_alone_changes_nothing_here(repaired):
    assert not repaired([ANA, ("Vive en Roma.", "He lives in Rome.")], weights=(0, 0, 1)).edits


def test_reranking_weighs_similarity_against_the_models_score(repaired):
    lists = ["He lives in Rome.", "He is living in Rome.", "She lives in Rome.", "She is living in Rome."]
    document = [ANA, ("Vive en Roma.", lists), ("Llueve.", ["It rains.", "It is raining."])]
    result = repaired(document, "rerank")
    assert result.translation[1:] == ["She lives in Rome.", "It rains."]
    assert [edit["reason"][:22] for edit in result.edits] == ["Hypothesis 3 has “she”"]
    assert repaired(document, "rerank", model_weight=0) == result
    assert not repaired(document, "rerank", model_weight=5).edits


@pytest.mark.parametrize(
    ("finder", "sentences", "chains"),
    [
        (
            spanish,
            ["Ana Torres compró una casa.", "Torres dijo que la casa es grande.", "Vive allí con su perro."],
            [["Ana Torres", "Torres", "∅ Vive", "su"], ["una casa", "la casa"]],
        ),
        (
            english,
            ["Mary Jones met Peter Smith.", "She gave him a book, which he lost."],
            [["Mary Jones", "She"], ["Peter Smith", "him", "he"], ["a book", "which"]],
        ),
    ],
)
def test_the_resolver(analyser, finder, sentences, chains):
    parsed = (analyser.spanish if finder is spanish else analyser.english)(sentences)
    links = resolve([mention for at, own in enumerate(parsed) for mention in finder.find_mentions(own, at)])
    assert [[mention.text for mention in entity.mentions] for entity in chains_of(links)] == chains


def test_time_is_linear_in_a_documents_length(analysed):
    (pairs,) = analysed(
        [ANA[0], "Vive en Roma con su hija."], [ANA[1], "He lives in Rome with his daughter."]
    ).translations
    other = analysed(["Vive en Roma con su hija."], ["She lives in Rome with her daughter."]).translations[0][
        0
    ]

    def seconds(times):
        hypotheses = [[pairs[0]], [pairs[1], other]] * times
        mentions = [m for at, own in enumerate(hypotheses) for m in spanish.find_mentions(own[0].source, at)]
        start = time.process_time()
        assert len(post_edit(mentions, None, hypotheses, Weights())) == 2 * times
        assert (
            len(rerank(resolve(mentions), hypotheses, [[0, -1][: len(own)] for own in hypotheses], 0.1)[1])
            == times
        )
        return time.process_time() - start

    assert seconds(80) < 25 * seconds(10)  # Linear is 8 times, and quadratic 64.
