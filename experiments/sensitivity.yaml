# Tables 6 and 7, Figure 10: beta and tau, one at a time.
methods: [ssde-released]
sequences: [cw10-v1]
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
paper:
  groups:
    - grid:
        ssde.beta: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
    - grid:
        ssde.tau: [0.2, 0.4, 0.6, 0.8]
