"""Nouns that denote people, and the sex that each tells: "f", "m", or "" for either.

Coreference reads all of these. A swap takes any gendered word in a sentence for the name's, so it reads
only the usual ones, and not those under MORE.
"""

import re

from entaug.lib.text.words import word_set

# Masculine forms, whose feminine ends in -a.
_ES_REGULAR = """director esposo hermano hijo ministro presidente profesor senador señor"""
_ES_MORE_REGULAR = """abogado abuelo académico aficionado ahijado alumno amigo anciano arquitecto asesino
asesor autor bailarín bibliotecario biógrafo boxeador campeón candidato cantautor capellán capitán catedrático
chico científico cirujano ciudadano cocinero cofundador colaborador comisario compañero compositor concejal
conductor consejero consultor coordinador coreógrafo corredor creador crítico cuñado defensor delantero
delegado diplomático diputado diseñador doctor dramaturgo dueño editor educador embajador empleado empresario
enfermero entrenador escritor escultor experto filósofo fotógrafo funcionario fundador ganador gobernador
graduado heredero historiador huérfano ilustrador ingeniero inspector inventor investigador jefe juez jugador
legislador licenciado locutor luchador maestro magistrado mandatario matemático médico misionero monje
muchacho músico nadador narrador nieto niño novio obispo parlamentario patinador pedagogo pintor pionero
político presentador primo productor promotor propietario realizador rector redactor reportero secretario
sirviente sobrino socio soldado subcampeón suegro tío trabajador traductor vecino viudo vocero voluntario"""
_ES_WOMEN = """actriz alcaldesa doña dra. madre mujer princesa reina sra. srta."""
_ES_MORE_WOMEN = """abadesa baronesa condesa dama duquesa emperatriz heroína infanta lady mamá marquesa nuera
poetisa sacerdotisa señorita soprano sor"""
_ES_MEN = """actor alcalde don hombre marido padre papa príncipe rey sr."""
_ES_MORE_MEN = """barón caballero cardenal conde dr. duque emperador fray héroe lord marqués papá rabino
sacerdote sir tenor varón yerno"""
_ES_EITHER = """adolescente agente amante asistente astronauta atleta ayudante canciller cantante chef
cineasta colega comandante concursante cónsul cónyuge corresponsal detective dibujante dirigente docente
estudiante fiscal general gerente gimnasta integrante intérprete joven líder militante militar modelo oficial
paciente participante pediatra piloto poeta portavoz presidente profesional psiquiatra rehén representante
responsable rival sargento teniente terapeuta testigo juez"""
# Their gender is the word's, not the person's.
_ES_EPICENE = """bebé celebridad estrella figura icono ídolo individuo leyenda miembro persona personaje
personalidad víctima"""
_ES_ALSO_THINGS = """crítica política música matemática química física técnica productora editora consultora
promotora prima"""
_ES_NO_PEOPLE = """autopista conquista entrevista lista pista revista vista arista catálogo diálogo monólogo
prólogo decálogo"""
_ES_KIN = """abuel cuñad espos herman hij madre marido mujer niet novi nuera padre prim sobrin suegr tí viud
yerno"""

_EN_WOMEN = """actress aunt chairwoman daughter girl lady miss mother mrs ms princess queen sister spokeswoman
widow wife woman"""
_EN_MORE_WOMEN = """bride businesswoman congresswoman duchess empress girlfriend granddaughter grandmother
madam mom mrs. ms. mum niece nun"""
_EN_MEN = """boy brother chairman father husband king lord man mr pope prince sir son spokesman uncle"""
_EN_MORE_MEN = """boyfriend businessman congressman dad duke emperor gentleman grandfather grandson monk mr.
nephew priest"""
_EN_EITHER = """activist actor adviser agent ambassador analyst architect artist athlete attorney author baby
candidate captain champion chancellor chief child coach colleague commissioner composer critic dancer deputy
designer director doctor dr dr. driver editor employee engineer expert founder friend governor historian
journalist judge lawyer leader manager mayor member minister musician nominee novelist nurse officer official
owner painter patient person photographer player poet politician president producer professor prosecutor
reporter researcher scientist secretary senator singer soldier student teacher teenager victim winner witness
worker writer"""


def _feminine(noun: str) -> str:
    return re.sub(r"[oe]$", "", noun).replace("ón", "on").replace("án", "an").replace("ín", "in") + "a"


def _table(**lists: str) -> dict[str, str]:
    return {noun: sex.strip("_") for sex, nouns in lists.items() for noun in nouns.split()}


USUAL_ENGLISH = {"f": word_set(_EN_WOMEN), "m": word_set(_EN_MEN)}
USUAL_SPANISH = {
    "f": word_set(_ES_WOMEN.replace(".", "")).union(map(_feminine, _ES_REGULAR.split())),
    "m": word_set(f"{_ES_REGULAR} {_ES_MEN}".replace(".", "")),
}
ENGLISH = _table(f=f"{_EN_WOMEN} {_EN_MORE_WOMEN}", m=f"{_EN_MEN} {_EN_MORE_MEN}", _=_EN_EITHER)
_SPANISH = {_feminine(noun): "f" for noun in f"{_ES_REGULAR} {_ES_MORE_REGULAR}".split()} | _table(
    m=f"{_ES_REGULAR} {_ES_MORE_REGULAR} {_ES_MEN} {_ES_MORE_MEN}",
    f=f"{_ES_WOMEN} {_ES_MORE_WOMEN}",
    _=f"{_ES_EITHER} {_ES_EPICENE}",
)
EPICENE, ALSO_THINGS, _NO_PEOPLE = (word_set(n) for n in (_ES_EPICENE, _ES_ALSO_THINGS, _ES_NO_PEOPLE))
SURELY_SPANISH = frozenset(_SPANISH) - EPICENE - ALSO_THINGS
KIN = re.compile(f"({'|'.join(_ES_KIN.split())})[oa]?")


def by_ending(noun: str) -> str:
    """The sex of a Spanish noun for a person. `Pirata` and `estratega` end in -a for either."""
    if re.search(r"(or|er|ari|ad|id|iv|ic|an|in|on|es|ul|tr|nt)a$", noun):
        return "f"
    return "m" if noun.endswith(("o", "or")) else ""


def spanish(noun: str) -> str | None:
    """None for a noun that is not known to denote a person. It must be singular and in lower case."""
    for form in (noun, re.sub(r"^(ex|vice|co|sub)-?", "", noun)):
        if form in _SPANISH:
            return _SPANISH[form]
    if noun in _NO_PEOPLE:
        return None
    if found := re.search(r"ólog([oa])$", noun):
        return "f" if found[1] == "a" else "m"
    return "" if noun.endswith("ista") else None
