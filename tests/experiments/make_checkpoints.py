"""Run in fairseq's environment, in a folder with the sample in subwords: train some models, and score with them."""

import contextlib
import shlex
import sys

from fairseq_cli import generate, preprocess, train

COMMON = (
    "--arch transformer --encoder-layers 2 --decoder-layers 2 --encoder-embed-dim 32 --encoder-ffn-embed-dim 48 "
    "--encoder-attention-heads 4 --decoder-attention-heads 2 --optimizer adam --lr 0.005 --max-tokens 500 "
    "-s zh -t en --max-update 25 --num-workers 0 --cpu --no-epoch-checkpoints --no-progress-bar"
)
MODELS = {
    "post-norm": ("spm", "--disable-validation"),
    # BLEU leaves numpy arrays in the checkpoint.
    "pre-norm": (
        "spm",
        "--encoder-normalize-before --decoder-normalize-before --share-decoder-input-output-embed "
        '--decoder-embed-dim 24 --eval-bleu --eval-bleu-args \'{"beam":1,"max_len_b":3}\'',
    ),
    "learned": (
        "bpe",
        "--encoder-learned-pos --decoder-learned-pos --share-all-embeddings --layernorm-embedding "
        "--no-scale-embedding --activation-fn gelu --disable-validation",
    ),
}


def run(program, flags):
    sys.argv = ["fairseq", *shlex.split(flags)]
    program.cli_main()


for kind, more in (("spm", ""), ("bpe", "--joined-dictionary")):
    run(preprocess, f"-s zh -t en --trainpref {kind}/train --validpref {kind}/names --destdir {kind} {more}")
for name, (kind, flags) in MODELS.items():
    run(train, f"{kind} {COMMON} {flags} --save-dir {name}")
    with open(f"{name}/scores.txt", "w", encoding="utf-8") as file, contextlib.redirect_stdout(file):
        run(
            generate,
            f"{kind} --path {name}/checkpoint_last.pt --gen-subset valid --score-reference --cpu --num-workers 0",
        )
run(
    train,
    "spm --arch lstm --encoder-embed-dim 8 --decoder-embed-dim 8 --decoder-out-embed-dim 8 --optimizer adam "
    "--max-tokens 200 --max-update 1 --cpu --disable-validation --num-workers 0 --save-dir lstm",
)
