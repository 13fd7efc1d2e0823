# Table 4: SSDE without each of its parts; two controls; and SSDE as printed against SSDE as released.
methods: [ssde-released]
sequences: [cw10-v1]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
groups:
  - { methods: [ssde-released, ssde], seeds: &ten [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] }
  - { set: { ssde.beta: 1 }, seeds: *ten }
  - { set: { ssde.resets: false }, seeds: *ten }
  - { set: { ssde.task_dictionary: false }, seeds: *ten }
  - set: { ssde.beta: 1, ssde.resets: false }
  - set: { ssde.score: redo }
  - set: { ssde.size_matched: true }
  - set: { ssde.shuffle_descriptions: true }
paper:
  groups:
    - grid: { ssde.beta: [0.3, 1], ssde.resets: [true, false] }
    - set: { ssde.task_dictionary: false }
    - set: { ssde.score: redo }
    - methods: [ssde]
