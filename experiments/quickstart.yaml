# The first run: SSDE against fine-tuning on three easy tasks.
sequences: [cw3]
preset: quick
references: false
groups:
  - methods: [ssde]
    seeds: [0, 1, 2]
  - methods: [finetune]
    seeds: [0]
