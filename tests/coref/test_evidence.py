"""An edit needs evidence in the source, and has a probability."""

import pytest

from entaug.lib.coref.repair.document import Method
from entaug.lib.errors import EntaugError
from tests.coref.test_repair import ANA, PARTIDO, gold, sides

pytestmark = pytest.mark.download

ROME = ("Vive en Roma.", "{He|She} lives in Rome.")
FATHER = ("Elena Ruiz habló de su padre.", "Elena Ruiz spoke of her father.")
RIGHT = {
    "subjects that he studied": [
        ("Nació en Lima.", "He was born in Lima."),
        ("Estudió materias como química y física.", "He studied subjects such as chemistry and physics."),
    ],
    "his teacher": [
        ("Nació en Lima.", "He was born in Lima."),
        ("Tuvo como maestra a Rosa Gil.", "He had Rosa Gil as a teacher."),
    ],
    "a cleft sentence": [
        ("Nació en Lima.", "He was born in Lima."),
        ("Fue la reina quien lo nombró.", "It was the queen who appointed him."),
    ],
    "a subject of no known sex": [
        ("La ministra habló ayer.", "The minister spoke yesterday."),
        ("Sánchez defendió su plan.", "Sánchez defended his plan."),
    ],
    "a buyer's money": [
        ("La vendedora devolvió al comprador su dinero.", "The saleswoman returned his money to the buyer.")
    ],
    "a buyer in the last sentence": [
        ("Un cliente se quejó a Marta Gil.", "A customer complained to Marta Gil."),
        ("Marta le devolvió su dinero.", "Marta returned his money."),
    ],
    "a court's ruling": [
        (
            "El juez Luis Mora criticó al tribunal por su fallo.",
            "Judge Luis Mora criticized the court for its ruling.",
        )
    ],
    "a court in the last sentence": [
        ("El tribunal se reunió ayer.", "The court met yesterday."),
        ("El juez Luis Mora leyó su sentencia.", "Judge Luis Mora read its ruling."),
    ],
    "children are not their mother": [
        ("Cuida a dos niños.", "She looks after two children."),
        ("No tiene niños propios.", "She has no children of her own."),
    ],
    "a girlfriend is not her partner": [("Tiene novia desde 2010.", "He has had a girlfriend since 2010.")],
    "a father, for two sentences": [
        FATHER,
        ("Trabajaba en una mina.", "He worked in a mine."),
        ("Murió en 1980.", "He died in 1980."),
    ],
    "an object is not the subject": [
        ("Marta Gil lo denunció en 2010.", "Marta Gil reported him in 2010."),
        ("Pasó dos años en prisión.", "He spent two years in prison."),
    ],
    "a novel's participle": [
        (
            "Su primera novela, de 1990, fue traducida al ruso.",
            "His first novel, of 1990, was translated into Russian.",
        ),
        ("Vive en Roma.", "He lives in Rome."),
    ],
    "another's role": [
        ("Contrató a Marta Gil como directora.", "He hired Marta Gil as director."),
        ("Fundó otra empresa en 2001.", "He founded another company in 2001."),
    ],
    "a woman in passing": [
        ("Estudió con la pianista Clara Vidal.", "He studied with the pianist Clara Vidal."),
        ("Ganó su primer premio en 1990.", "He won his first prize in 1990."),
    ],
    "a mother's son": [
        ("Su madre era profesora.", "His mother was a teacher."),
        ("Estudió derecho en Madrid.", "He studied law in Madrid."),
    ],
    "a wife": [
        ("Su esposa, Marta Gil, es actriz.", "His wife, Marta Gil, is an actress."),
        ("Fue ministro hasta 1990.", "He was a minister until 1990."),
        ("Vive en Roma.", "He lives in Rome."),
    ],
    "a woman who is once a subject": [
        ("Nació en Lima en 1950.", "He was born in Lima in 1950."),
        ("Estudió derecho.", "He studied law."),
        ("En 1980 Marta Gil publicó su biografía.", "In 1980 Marta Gil published his biography."),
        ("Murió en 1999.", "He died in 1999."),
    ],
    "a noun whose gender is its own": [
        ("Es una persona muy reservada.", "He is a very private person."),
        ("Vive en Roma.", "He lives in Rome."),
    ],
    "a victim": [
        ("La víctima llegó al hospital.", "The victim arrived at the hospital."),
        ("Fue operada de urgencia.", "He underwent emergency surgery."),
    ],
    "a plumber, two sentences back": [
        ("Marta Gil llamó al fontanero.", "Marta Gil called the plumber."),
        ("Era tarde.", "It was late."),
        ("Llegó a las diez con sus herramientas.", "He arrived at ten with his tools."),
    ],
    "the subject of a book": [
        ("Marta Gil escribió la biografía de Picasso.", "Marta Gil wrote the biography of Picasso."),
        ("Nació en Málaga en 1881.", "He was born in Málaga in 1881."),
    ],
    "a shared business": [("Ana Torres dejó su negocio.", "Ana Torres left their business.")],
    "an impersonal verb": [ANA, ("Es inútil.", "It is useless.")],
    "a firm": [
        ("Ana Torres fundó una empresa.", "Ana Torres founded a company."),
        ("Sus ventas crecieron mucho.", "Its sales grew a lot."),
        ("Quebró en 2008.", "It went bankrupt in 2008."),
    ],
}
WRONG = {
    "before she is named": [
        ("Estudió física en Quito.", "{He|She} studied physics in Quito."),
        ("Obtuvo su doctorado en 1999.", "{He|She} obtained {his|her} doctorate in 1999."),
        ("Lucía Prado es una física ecuatoriana.", "Lucía Prado is an Ecuadorian physicist."),
    ],
    "a capitalized office": [
        ROME,
        ("Fue Ministra de Salud hasta 2010.", "{He|She} was Minister of Health until 2010."),
    ],
    "a noun that no list has": [ROME, ("Trabajó como camarera.", "{He|She} worked as a waiter.")],
    "a fronted role": [
        ("Hija de campesinos, estudió en Lugo.", "A daughter of peasants, {he|she} studied in Lugo."),
        ROME,
    ],
    "past a man who is named in passing": [
        ("Fue elegida alcaldesa en 2003.", "{He|She} was elected mayor in 2003."),
        ("Escribió un libro con Pedro Salas.", "{He|She} wrote a book with Pedro Salas."),
        ROME,
    ],
}


@pytest.mark.parametrize("case", RIGHT)
def test_a_reading_that_the_source_allows_stays(repaired, case):
    assert repaired(RIGHT[case]).edits == []


@pytest.mark.parametrize("case", WRONG)
def test_the_main_person_has_one_sex_throughout(repaired, case):
    before, after = zip(*(sides(target) for _, target in WRONG[case]), strict=True)
    sources = [source for source, _ in WRONG[case]]
    assert repaired(list(zip(sources, before, strict=True))).translation == list(after)


def test_the_source_outweighs_a_doubtful_name_and_the_systems_her(repaired):
    document = [
        ("Noa Brik es un cantante y actor.", "Noa Brik is a singer and actor."),
        ("Publicó su primer disco en 2001.", "She released her first album in 2001."),
        ("Vive en Roma.", "He lives in Rome."),
    ]
    assert [edit["new"] for edit in repaired(document, min_probability=0).edits] == ["He", "his"]


def test_more_evidence_is_more_probable_and_the_setting_decides(repaired):
    rome = ("Vive en Roma.", "He lives in Rome.")
    (weak,) = repaired(
        [("Zorana Kelt nació en Lima.", "Zorana Kelt was born in Lima."), rome], min_probability=0
    ).edits
    (strong,) = repaired([ANA, rome]).edits
    assert 0 < weak["probability"] < strong["probability"] < 1
    assert not repaired([ANA, rome], min_probability=strong["probability"] + 0.001).edits
    with pytest.raises(EntaugError, match="from 0 to 1"):
        Method.checked(min_probability=float("nan"))


def test_nouns_change_only_when_asked_for(repaired):
    sources, _ = gold(source for source, _ in PARTIDO)
    document = list(zip(sources, (sides(target)[0] for _, target in PARTIDO), strict=True))
    assert repaired(document).edits == []
    (edit,) = repaired(document, nouns=True).edits
    assert (edit["new"], edit["probability"]) == ("party", None)
