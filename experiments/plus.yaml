# SSDE+ against SSDE and independent agents. Its runs are made once, after its settings have been committed.
methods: [ssde-plus, ssde, single-task]
preset: matched
references: false
groups:
  - sequences: [cw10-mw3]
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - sequences: [reset-distill-hard]
    seeds: [0, 1, 2, 3, 4]
