# Table 4: SSDE without each of its parts; two controls; and SSDE as printed against SSDE as released.
methods: [ssde]
sequences: [cw10-v1]
preset: matched
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
references: false
groups:
  - &beta_and_resets
    grid:
      ssde.beta: [0.3, 1]
      ssde.resets: [true, false]
  - &one_dictionary
    set: { ssde.task_dictionary: false }
  - &redo
    set: { ssde.score: redo }
  - &released
    methods: [ssde-released]
  - set: { ssde.size_matched: true }
  - set: { ssde.shuffle_descriptions: true }
paper:
  seeds: [0, 1, 2, 3, 4]
  groups: [*beta_and_resets, *one_dictionary, *redo, *released]
