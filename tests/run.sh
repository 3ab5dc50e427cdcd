#!/usr/bin/env bash
# Installs what the tests need, then lints, checks types and tests. Arguments go to pytest.
# shellcheck source=conf/environment.sh
source "$(dirname "$0")/../conf/environment.sh" spark,ja,ru,azure,fairseq,dev

python tests/stores/programs.py &
programs=$!
python tests/coref/spacy_models.py
# Without its dependencies, since it pins an old sentencepiece. Only its reader is used.
pip install --quiet --disable-pip-version-check --no-deps opustrainer typo

ruff check .
ruff format --check .
mypy -p entaug
wait "$programs"
OMP_NUM_THREADS=1 pytest --numprocesses 2 --dist loadfile "$@"
