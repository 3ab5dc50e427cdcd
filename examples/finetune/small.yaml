# Teaches t5-small two invented names on 65 model-written pairs. From the top of the checkout:
#   entaug finetune --config examples/finetune/small.yaml --output out/tuned
model: google-t5/t5-small
model_prefix: "translate English to French: "
teach: examples/finetune/glossary.tsv
source: examples/finetune/corpus.en
target: examples/finetune/corpus.fr
source_lang: en
target_lang: fr
tagger: builtin
teach_pairs: 18
