# Transformer-base, for one GPU and a corpus of some 500,000 pairs: `--preset base`.
vocabulary: 16000  # Subwords, for both languages together.
steps: 12000
tokens: 16384  # In a step, over all GPUs.
batch: 16384  # The most tokens that one device holds at once.
save_every: 400  # Steps between checkpoints. The last five are averaged.
fairseq_args: >-
  --arch transformer --share-decoder-input-output-embed --dropout 0.2
  --encoder-normalize-before --decoder-normalize-before
  --optimizer adam --adam-betas '(0.9, 0.98)' --lr 0.001 --clip-norm 1
  --lr-scheduler inverse_sqrt --warmup-updates 2000 --warmup-init-lr 1e-7
  --criterion label_smoothed_cross_entropy --label-smoothing 0.1
