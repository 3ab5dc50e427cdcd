"""Whether a Spanish noun that no list has denotes a person: from its vector."""

from collections.abc import Callable
from typing import Any

import numpy as np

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


class PersonNouns:
    def __init__(self, vector: Callable[[str], Any]) -> None:
        """Learns from the listed nouns which way their vectors point. `vector` gives None for an unknown word."""
        self._vector = vector
        labels = dict.fromkeys(_THINGS.split(), -1) | dict.fromkeys(people.SURELY_SPANISH, 1)
        known = [noun for noun in sorted(labels) if vector(noun) is not None]
        self._direction = None
        if known:
            rows = np.array([self._unit(noun) for noun in known])
            self._direction = np.linalg.solve(
                rows.T @ rows + _RIDGE * np.eye(rows.shape[1]), rows.T @ [labels[noun] for noun in known]
            )

    def score(self, noun: str) -> float:
        """Near 1 for a person and -1 for a thing; 0 for an unknown word."""
        if self._direction is None or self._vector(noun) is None:
            return 0.0
        return float(self._unit(noun) @ self._direction)

    def _unit(self, noun: str) -> Any:
        vector = np.asarray(self._vector(noun), np.float64)
        return vector / (np.linalg.norm(vector) or 1)
