"""Whether a given name is a woman's or a man's: from a list, else from its vector and its ending."""

import unicodedata
from collections.abc import Callable
from typing import Any

from entaug.lib.coref.parsing.vectors import Trait

_WOMEN = """Abigail Adela Adriana Agnes Aisha Akiko Alba Alejandra Alexandra Alice Alicia Alison Amanda Amelia
Amparo Amy Ana Anastasia Ángela Angela Ángeles Anita Ann Anna Anne Annie Antonia Araceli Asunción Audrey
Aurora Barbara Beatrice Beatriz Begoña Belén Beth Betty Blanca Brenda Brigitte Camila Carla Carmen Carol
Carolina Caroline Catalina Catherine Cecilia Charlotte Chloe Christina Christine Claire Clara Claudia
Concepción Consuelo Cristina Cynthia Daniela Deborah Denise Diana Diane Dolores Donna Doris Dorothy Edith
Eleanor Elena Elisa Elisabeth Elizabeth Ellen Emily Emma Esperanza Esther Eva Evelyn Fatima Fernanda Fiona
Florence Frances Françoise Gabriela Gloria Grace Greta Hannah Heather Heidi Helen Helena Hillary Holly Indira
Inés Ingrid Irene Irina Iris Isabel Isabelle Jacqueline Jane Janet Jennifer Jenny Jessica Jill Joanna Josefina
Joyce Juana Judith Judy Julia Julie Karen Karin Kate Katherine Kathleen Kathryn Katie Keiko Laura Lauren Leila
Leonor Leticia Lidia Lily Linda Lisa Liz Lola Lorena Louise Lourdes Lucía Lucy Luisa Luz Magdalena Maite
Manuela Margaret Margarita Margot María Marie Marilyn Marina Marisol Marta Martha Mary Maryam Megan Melanie
Melissa Mercedes Michelle Miriam Molly Mónica Montserrat Nadia Nancy Naomi Natalia Natalie Nicole Nieves Nina
Noemí Nora Nuria Olga Olivia Paloma Pamela Patricia Paula Pauline Pilar Priya Rachel Raquel Rebecca Rita Rocío
Rosa Rose Ruth Sally Samantha Sandra Sara Sarah Sharon Shirley Silvia Sofía Soledad Sonia Sophie Stephanie
Susan Susana Suzanne Svetlana Sylvia Tatiana Teresa Theresa Ursula Valentina Valerie Vanessa Verónica Victoria
Virginia Wendy Yoko Yolanda Zoe"""
_MEN = """Aaron Abdul Abraham Adam Adolfo Adrián Agustín Ahmed Alan Albert Alberto Alejandro Alexander Alfonso
Alfred Alfredo Ali Álvaro Andrés Andrew Andy Ángel Anthony Antonio Arthur Arturo Barack Ben Benjamin Bernard
Bill Bob Boris Borja Brad Brian Bruce Bruno Carl Carlos César Charles Christian Christopher Claudio Colin
Craig Daniel Dave David Dennis Diego Dmitri Donald Douglas Eduardo Edward Emilio Emmanuel Enrique Eric Ernesto
Esteban Eugenio Federico Felipe Félix Fernando Fidel Francesco Francisco François Frank Fred Friedrich Gabriel
Gary George Gerardo Giovanni Giuseppe Gonzalo Gordon Graham Greg Gregory Guillermo Gustavo Hans Harold Harry
Hassan Héctor Henri Henry Hiroshi Howard Hugo Hussein Ian Ibrahim Ignacio Igor Iñaki Isaac Iván Jack Jacob
Jacques Jaime James Jason Javier Jeff Jeffrey Jeremy Jesús Jim Jimmy João Joaquín Joe Johann John Johnny
Jonathan Jordi Jorge José Josep Joseph Joshua Juan Julián Julio Justin Karl Keith Kenneth Kevin Klaus Larry
Leonardo Lorenzo Louis Luca Lucas Luis Luke Manuel Marc Marcelo Marco Marcos Mariano Mario Mark Martín Mateo
Matt Matthew Mauricio Michael Michel Miguel Mike Mikhail Mohamed Mohammed Muhammad Mustafa Nathan Neil
Nicholas Nick Nicolás Nikita Oliver Omar Óscar Otto Pablo Paco Paolo Patrick Paul Pedro Peter Philip Philippe
Pierre Rafael Ralph Ramón Raúl Raymond Ricardo Richard Robert Roberto Rodrigo Roger Ronald Roy Rubén Ryan
Salvador Samuel Santiago Scott Sean Sebastián Sergei Sergio Simon Stefan Stephen Steve Steven Takeshi Thomas
Tim Timothy Todd Tom Tomás Tony Vicente Víctor Vincent Vladimir Walter Wayne William Wolfgang Xavier Yuri"""
_EITHER = """Alex Andrea Ariel Ashley Casey Chris Dana Dominique Jamie Jan Jean Joan Jordan Kim Lee Leslie Morgan
Nicola Pat Robin Sam Sasha Taylor"""

LISTED = 4.5  # Log-odds, like the others.
_GUESSED = 3.5  # At most, for a name that no list has: less than one feminine noun tells.
_BY_VECTOR, _ENDS_IN_A, _ENDS_IN_O = 4.0, 1.5, -0.7
_RIDGE = 0.5


def plain(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(c))


_SEX = {plain(name): sex for names, sex in ((_WOMEN, 1), (_MEN, -1), (_EITHER, 0)) for name in names.split()}


def is_listed(name: str) -> bool:
    return plain(name) in _SEX


class GivenNames:
    def __init__(self, vector: Callable[[str], Any]) -> None:
        self._sex = Trait(vector, ((name, _SEX[plain(name)]) for name in f"{_WOMEN} {_MEN}".split()), _RIDGE)

    def female(self, name: str) -> float:
        """The log-odds."""
        first = name.partition("-")[0].capitalize()
        if (letters := plain(first)) in _SEX:
            return LISTED * _SEX[letters]
        if len(letters) < 3 or not letters.isalpha():
            return 0.0
        odds = {"a": _ENDS_IN_A, "o": _ENDS_IN_O}.get(letters[-1], 0.0)
        return max(-_GUESSED, min(_GUESSED, odds + _BY_VECTOR * self._sex.score(first)))
