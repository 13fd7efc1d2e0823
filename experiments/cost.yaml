# What a run costs: CW10 at the laptop preset, and twenty short tasks to show that the cost of a task stays flat.
methods: [ssde]
references: false
groups:
  - sequences: [cw10]
    preset: laptop
    seeds: [0, 1, 2, 3, 4]
  - sequences: [cw20]
    preset: quick
    seeds: [0]
    set:
      steps_per_task: 6000
paper:
  groups:
    - sequences: [cw20-v1]
      seeds: [0]
