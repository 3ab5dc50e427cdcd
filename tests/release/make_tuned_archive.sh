#!/usr/bin/env bash
# Writes ARCHIVE (a .tar.xz) with a tiny language model, the folder that the installed `entaug finetune` makes of it,
# and that model's own output. Run it once for each format version, with that version's commit installed.
set -euo pipefail
archive="$(realpath "$1")" root="$(realpath "$(dirname "$0")/../..")"
work=/tmp/entaug-format  # Manifests name their inputs, so the path is always this one.
mkdir "$work" && cd "$work"
trap 'rm -r "$work"' EXIT
cp "$root"/examples/sample/{sample.zh,sample.en,dictionary.tsv} .
printf 'source\ttarget\ttag\n菲律宾\tPhilippines\tLOC\n' > teach.tsv
python -c "import pathlib, runpy; runpy.run_path('$root/tests/models/tiny.py')['save_tiny_model']('gpt2', pathlib.Path('base'))"

python -m entaug finetune --model base --source sample.zh --target sample.en --source-lang zh --target-lang en \
  --dictionary dictionary.tsv --teach teach.tsv --prompt '{source}:' --test-pairs 2 --learning-rate 0.01 --output tuned
echo 菲律宾 > name.zh
python -m entaug translate --model tuned --beam 1 --source name.zh --output name.en
rm -r tuned/pairs/cache
tar --create --xz --format=posix --file "$archive" -- *
