# Table 1: the time that choosing a sub-network takes. Run all of it in one sweep, on one machine.
methods: [ssde-released, cotasp, packnet]
sequences: [cw3]
preset: quick
seeds: [0, 1, 2, 3, 4]
references: false
paper:
  sequences: [cw10-v1]
