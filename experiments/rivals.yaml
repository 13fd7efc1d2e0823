# Four methods that the paper does not compare with, beside SSDE and independent agents.
sequences: [cw10-mw3]
preset: matched
references: false
groups:
  - methods: [ssde, single-task]
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - methods: [reset-distill, progressive, componet, recall]
    seeds: [0, 1, 2, 3, 4]
