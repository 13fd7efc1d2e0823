# Figure 4, left: how much of the network SSDE and CoTASP use.
methods: [ssde, cotasp]
sequences: [easy10]
preset: quick
seeds: [0, 1, 2]
references: false
paper:
  sequences: [cw10-v1]
  seeds: [0, 1, 2, 3, 4]
