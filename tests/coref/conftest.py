import pytest

from entaug.lib.coref.analysis.analyser import Text
from entaug.lib.coref.analysis.loading import Models
from entaug.lib.coref.files.nbest import Hypothesis
from entaug.lib.coref.repair.document import Draft, Method, repair


@pytest.fixture(scope="session")
def analyser():
    """spaCy's two models, and multilingual BERT."""
    return Models.find("bert", "builtin").load()


@pytest.fixture
def loaded(analyser, monkeypatch):
    """Commands get those same models, which take seconds to load."""
    monkeypatch.setattr(Models, "load", lambda *_: analyser)


@pytest.fixture
def repaired(analyser):
    """Takes pairs of a source sentence and its translation, or its n-best list."""

    def run(pairs, method="edit", chains=None, **settings):
        lists = [[own] if isinstance(own, str) else own for _, own in pairs]
        nbest = [[Hypothesis(text, -rank) for rank, text in enumerate(own)] for own in lists]
        draft = Draft("d", [source for source, _ in pairs], nbest, range(len(pairs)), chains)
        return next(repair([draft], analyser, Method.checked(method, **settings)))

    return run


@pytest.fixture
def analysed(analyser):
    return lambda source, *translations: next(analyser([Text("d", source, translations)]))
