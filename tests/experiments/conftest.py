import pytest

from entaug.lib.experiments.environment import Environment
from tests.conftest import ROOT

TINY = """
vocabulary: 2000
steps: 10
tokens: 400
batch: 400
save_every: 1
fairseq_args: >-
  --arch transformer_tiny --encoder-layers 1 --decoder-layers 1 --share-decoder-input-output-embed --dropout 0
  --optimizer adam --lr 0.005 --num-workers 0
"""


@pytest.fixture(scope="session")
def fairseq():
    """Real fairseq, in the environment that entaug creates."""
    return Environment.find()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The flags that train a tiny model on the bundled sample."""
    preset, sample = tmp_path_factory.mktemp("preset") / "tiny.yaml", ROOT / "examples" / "sample"
    preset.write_text(TINY)
    settings = {"source": sample / "sample.zh", "target": sample / "sample.en", "preset": preset}
    return [f"--{name}={value}" for name, value in settings.items()] + [
        "--source-lang=zh",
        "--target-lang=en",
    ]
