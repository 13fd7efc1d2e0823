# Table 4: SSDE without each of its parts; and SSDE as printed against SSDE as released.
methods: [ssde]
sequences: [easy10]
preset: quick
seeds: [0, 1, 2]
references: false
groups:
  - grid:
      ssde.beta: [0.3, 1]
      ssde.resets: [true, false]
  - set:
      ssde.task_dictionary: false
  - set:
      ssde.score: redo
  - methods: [ssde-released]
paper:
  sequences: [cw10-v1]
  seeds: [0, 1, 2, 3, 4]
