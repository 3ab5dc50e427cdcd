#!/usr/bin/env bash
# Installs what the tests need, then lints, checks types and tests. Arguments go to pytest.
# With --quick first, it lints and runs only the tests that need no Spark, server or download.
# shellcheck source=conf/environment.sh
source "$(dirname "$0")/../conf/environment.sh" spark,ja,ru,azure,fairseq,dev

ruff check .
ruff format --check .
if [ "${1:-}" = --quick ]; then
  shift
  set -- -m "not slow" --ignore tests/stores --ignore tests/coref --ignore tests/experiments "$@"
else
  python tests/stores/programs.py &
  programs=$!
  # The report's review is tested in Chromium. Without root, install it and its driver yourself, or that test is skipped.
  if ! command -v chromedriver > /dev/null && [ "$(id -u)" = 0 ] && command -v apt-get > /dev/null; then
    (apt-get update && apt-get install --yes --no-install-recommends chromium chromium-driver) > /dev/null
  fi
  mypy -p entaug &
  types=$!
  python tests/coref/spacy_models.py
  # Without its dependencies, since it pins an old sentencepiece. Only its reader is used.
  pip install --quiet --disable-pip-version-check --no-deps opustrainer typo
  wait "$types"
  wait "$programs"
fi
OMP_NUM_THREADS=1 pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder "$@"
