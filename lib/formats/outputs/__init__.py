"""What `entaug augment` writes: training files and entities.tsv."""
