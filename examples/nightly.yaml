# Settings for a scheduled refresh: entaug augment --config nightly.yaml
source: /Volumes/mt/data/bitext/zh-en/*.zh.gz
target: /Volumes/mt/data/bitext/zh-en/*.en.gz
source_lang: zh
target_lang: en
dictionary: /Volumes/mt/data/bitext/names.tsv
model: /Volumes/mt/data/bitext/baseline
exclude: [/Volumes/mt/data/bitext/test.en, /Volumes/mt/data/bitext/valid.en]
output: /Volumes/mt/data/bitext/augmented
shards: true
keep: 7
max_shrink: 0.05
