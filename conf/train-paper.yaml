# The paper's training: `--preset paper`. It gives the model, the steps, the tokens, the warm-up and the
# schedule. The rest is the usual recipe for Transformer-Big with large batches.
vocabulary: 48000  # Subwords, for both languages together.
steps: 25000
tokens: 131072  # In a step, over all GPUs.
batch: 4096  # The most tokens that one device holds at once.
save_every: 500  # Steps between checkpoints. The last five are averaged.
fairseq_args: >-
  --arch transformer_vaswani_wmt_en_de_big --share-decoder-input-output-embed --dropout 0.1
  --optimizer adam --adam-betas '(0.9, 0.98)' --lr 0.0007
  --lr-scheduler inverse_sqrt --warmup-updates 10000 --warmup-init-lr 1e-7
  --criterion label_smoothed_cross_entropy --label-smoothing 0.1
