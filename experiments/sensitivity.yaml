# Tables 6 and 7, Figure 10: beta and tau, one at a time.
methods: [ssde]
sequences: [easy10]
preset: quick
seeds: [0, 1, 2]
references: false
groups:
  - grid:
      ssde.beta: [0.1, 0.3, 0.5, 0.7, 1]
  - grid:
      ssde.tau: [0.2, 0.4, 0.6, 0.8]
paper:
  sequences: [cw10-v1]
  seeds: [0, 1, 2, 3, 4]
  groups:
    - grid:
        ssde.beta: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
    - grid:
        ssde.tau: [0.2, 0.4, 0.6, 0.8]
