# Figure 4, left: how much of the network SSDE and CoTASP use.
methods: [ssde, cotasp]
references: false
groups:
  - sequences: [cw10-v1]
    preset: matched
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - sequences: [easy10]
    preset: quick
    seeds: [0, 1, 2]
paper:
  groups:
    - sequences: [cw10-v1]
      seeds: [0, 1, 2, 3, 4]
