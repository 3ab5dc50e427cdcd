"""Whether a Spanish noun that no list has denotes a person: from its vector."""

from collections.abc import Callable
from typing import Any

from entaug.lib.coref.parsing.vectors import Trait
from entaug.lib.languages import people

# Bodies, offices, trades and works, which turn up beside people, and then things of every kind.
_THINGS = """academia agencia asamblea asociación ayuntamiento banco banda club comisión comité compañía congreso
consejo ejército empresa equipo escuela familia federación fundación gente gobierno grupo hospital iglesia
instituto jurado ministerio museo organización orquesta parlamento partido población prensa público pueblo
selección senado sindicato sociedad tribunal universidad alcaldía cargo candidatura carrera cátedra dirección
doctorado empleo gerencia licenciatura liderazgo mandato oficio presidencia profesión puesto secretaría título
arquitectura arte biología ciencia cine danza derecho economía filosofía fútbol historia ingeniería literatura
medicina periodismo pintura poesía teatro tenis álbum artículo canción carta cuadro diario disco informe libro
novela obra película periódico premio programa revista serie tesis accidente acuerdo agua amistad amor asesinato
ataque avión barco beca boda cabeza calle cama campaña campeonato capital casa caso causa ciudad coche conferencia
contrato corazón crisis cuerpo decisión dinero divorcio edad edificio ejemplo elección enfermedad entrevista error
éxito fábrica fiesta forma fuente guerra herramienta idea infancia investigación isla juicio juventud ley lugar
mano máquina matrimonio medalla mercado mesa método motor muerte mundo nacimiento nombre noticia ordenador origen
país parte plan planta precio problema proceso producto proyecto puerta razón región relación resultado río ropa
sector sentencia sistema tarea teléfono tema tiempo tienda trabajo valor viaje victoria vida voz"""
_RIDGE = 0.5


class PersonNouns(Trait):
    """It scores near 1 for a person, and -1 for a thing."""

    def __init__(self, vector: Callable[[str], Any]) -> None:
        labels = dict.fromkeys(_THINGS.split(), -1) | dict.fromkeys(people.SURELY_SPANISH, 1)
        super().__init__(vector, sorted(labels.items()), _RIDGE)
