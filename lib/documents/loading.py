"""A translator of lines, with or without the parser that documents need."""

from entaug.lib.coref.parsing.spacy_parser import SpacyParser, installed_model
from entaug.lib.documents.revising import Reviser
from entaug.lib.errors import EntaugError
from entaug.lib.languages import language
from entaug.lib.models.decoding import Decoder
from entaug.lib.translating.lines import LineTranslator


def check_documents(langs: tuple[str, str]) -> None:
    """Before any model is loaded."""
    if not all(langs):
        raise EntaugError("--documents needs --source-lang and --target-lang.")
    if language(langs[0]).code != "en":
        raise EntaugError(
            "--documents reads English sources only. For Spanish to English, see `entaug coref repair`."
        )
    installed_model("en")


def line_translator(
    decoder: Decoder, langs: tuple[str, str], beam: int, has_documents: bool
) -> LineTranslator:
    if not has_documents:
        return LineTranslator(decoder, langs, beam)
    check_documents(langs)
    return LineTranslator(decoder, langs, beam, Reviser(decoder, langs, SpacyParser("en")))
