# The chapter's runs on Meta-World 3's scenes. It shows them until this file is deleted.
methods: [ssde]
sequences: [cw10-mw3]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
groups:
  - grid:
      ssde.beta: [0.1, 0.5, 0.7]
  - grid:
      ssde.tau: [0.2, 0.4, 0.6, 0.8]
  - grid:
      ssde.beta: [0.3, 1]
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] # Table 4 has these runs
