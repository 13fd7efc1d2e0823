# Figures 8 and 9: stick-pull policies, to be sorted into those that succeed and those that fail.
sequences: [cw10]
preset: laptop
references: false
keep_policy: stick-pull
groups:
  - methods: [ssde, single-task]
    seeds: [0, 1, 2]
  - methods: [cotasp, packnet, clonex, finetune]
    seeds: [0]
paper:
  groups:
    - methods: [ssde, cotasp]
      sequences: [cw10-v1]
      seeds: [0, 1, 2, 3, 4]
