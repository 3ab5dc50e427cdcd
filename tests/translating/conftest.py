import ctranslate2
import pytest
import transformers

import entaug
from entaug.lib.models.files import find_model


@pytest.fixture(scope="session")
def t5():
    return find_model("google-t5/t5-small", "--model", "").on_this_machine()


@pytest.fixture(scope="session")
def served(t5, tmp_path_factory):
    """t5-small as people serve it: in CTranslate2's int8, which is also the quickest here."""
    folder = tmp_path_factory.mktemp("served")
    ctranslate2.converters.TransformersConverter(t5).convert(str(folder), quantization="int8", force=True)
    config = (folder / "config.json").read_bytes()
    transformers.AutoTokenizer.from_pretrained(t5).save_pretrained(folder)
    assert (folder / "config.json").read_bytes() == config
    return folder


def _translator(folder, code, name):
    prefix = f"translate English to {name}: "
    return entaug.Translator(folder, source_lang="en", target_lang=code, model_prefix=prefix)


@pytest.fixture(scope="session")
def loaded(served):
    return {"de": _translator(served, "de", "German"), "fr": _translator(served, "fr", "French")}


@pytest.fixture
def translate(loaded):
    def translate(lang, *lines, glossary=None, terms=None):
        loaded[lang].dictionary = glossary
        return loaded[lang].details(lines, terms)

    return translate
