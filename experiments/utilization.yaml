# Figure 4, left: how much of the network SSDE and CoTASP use.
methods: [ssde-released, cotasp]
sequences: [cw10-v1]
preset: matched
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
references: false
paper:
  seeds: [0, 1, 2, 3, 4]
