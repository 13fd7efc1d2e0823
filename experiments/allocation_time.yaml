# Table 1: the time that choosing a sub-network takes. Run all of it on one machine.
methods: [ssde, cotasp, packnet]
sequences: [easy10]
preset: quick
seeds: [0, 1, 2]
references: false
paper:
  sequences: [cw10-v1]
  seeds: [0, 1, 2, 3, 4]
