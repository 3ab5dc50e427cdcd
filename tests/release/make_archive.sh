#!/usr/bin/env bash
# Writes ARCHIVE (a .tar.xz) with what the installed entaug stores: an output folder of two versions, a
# held-out split and a model folder. Run it once for each release, with that release's commit installed.
set -euo pipefail
archive="$(realpath "$1")" root="$(realpath "$(dirname "$0")/../..")"
work=/tmp/entaug-format  # Manifests name their inputs, so the path is always this one.
mkdir "$work" && cd "$work"
trap 'rm -r "$work"' EXIT
cp "$root"/examples/sample/{sample.zh,sample.en,dictionary.tsv} .
langs=(--source-lang zh --target-lang en)
corpus=(--source sample.zh --target sample.en "${langs[@]}" --dictionary dictionary.tsv)
python -c "import pathlib, runpy; runpy.run_path('$root/tests/models/tiny.py')['save_tiny_model']('marian', pathlib.Path('base'))"
tail -n 1 sample.zh > test.zh

python -m entaug augment "${corpus[@]}" --budget 1 --seed 2 --shards --mine --tagger builtin --exclude test.zh --output out
python -m entaug augment "${corpus[@]}" --budget 1 --model base --check-languages false --max-shrink none --output out
python -m entaug holdout "${corpus[@]}" --output split

for _ in {1..51}; do printf '布什访问了墨西哥。\tBush visited Mexico.\n谢谢\tThanks\n'; done > pairs.tsv
cat > preset.yaml <<'PRESET'
{vocabulary: 2000, steps: 120, tokens: 100, batch: 100, save_every: 2, fairseq_args: "--arch transformer_tiny
  --encoder-layers 1 --decoder-layers 1 --encoder-embed-dim 16 --decoder-embed-dim 16 --encoder-ffn-embed-dim 16
  --decoder-ffn-embed-dim 16 --dropout 0 --optimizer adam --lr 0.01 --num-workers 0"}
PRESET
python -m entaug train --input pairs.tsv "${langs[@]}" --preset preset.yaml --output model
rm -r base model/work model/fairseq.log  # Only an unfinished training needs the last two.
tar --create --xz --format=posix --file "$archive" -- *
