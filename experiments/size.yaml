# Success against parameter count: three methods at three widths, one of them the preset's, and the later methods.
sequences: [cw10-mw3]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
groups:
  - methods: [ssde, packnet, single-task]
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - methods: [ssde]
    grid: { sac.sparse_width: [96, 192] }
  - methods: [packnet]
    grid: { sac.dense_width: [72, 352] }
  - methods: [single-task]
    grid: { sac.dense_width: [24, 56] }
  - methods: [reset-distill, progressive, componet, recall]
