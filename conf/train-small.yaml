# A model that shows the effect on 70,000 pairs in under an hour on one core: `--preset small`.
# It sees each pair only about four times, so it needs no dropout.
vocabulary: 10000  # Subwords, for both languages together.
steps: 7000
tokens: 1400  # In a step, over all GPUs.
batch: 1400  # The most tokens that one device holds at once.
save_every: 200  # Steps between checkpoints. The last five are averaged.
fairseq_args: >-
  --arch transformer --share-decoder-input-output-embed --dropout 0
  --encoder-layers 2 --encoder-embed-dim 160 --encoder-ffn-embed-dim 512 --encoder-attention-heads 4
  --decoder-layers 2 --decoder-embed-dim 160 --decoder-ffn-embed-dim 512 --decoder-attention-heads 4
  --encoder-normalize-before --decoder-normalize-before
  --optimizer adam --adam-betas '(0.9, 0.98)' --lr 0.003 --clip-norm 1
  --lr-scheduler inverse_sqrt --warmup-updates 600 --warmup-init-lr 1e-7
  --criterion cross_entropy --required-batch-size-multiple 1 --num-workers 0
