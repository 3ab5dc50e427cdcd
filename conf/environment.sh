# shellcheck shell=bash
# Sourced by examples/run.sh and tests/run.sh: makes .venv in the checkout, and installs entaug there.
# The argument is the list of extras.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

python="${PYTHON:-python3}"
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  echo "entaug needs Python 3.11 or later. Name one with PYTHON=..." >&2
  exit 1
fi
[ -x .venv/bin/pip ] || "$python" -m venv .venv
export PATH="$PWD/.venv/bin:$PATH"

echo "Installing entaug[$1] into .venv. The first time takes a few minutes." >&2
# Compiling every module takes longer than installing. Python compiles those that it imports, and keeps them.
unset PYTHONDONTWRITEBYTECODE
# Strict mode lays the folders out under their installed names, which mypy needs.
pip install --quiet --disable-pip-version-check --no-compile torch==2.13.0 --editable ".[$1]" \
  --config-settings editable_mode=strict
