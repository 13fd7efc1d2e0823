# Figures 8 and 9: stick-pull policies, to be sorted into those that succeed and those that fail.
methods: [ssde]
sequences: [cw10-v1]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
keep_policy: stick-pull
groups:
  - seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - preset: laptop
  - set: { protocol.features: raw, protocol.action_repeat: 2, sac.discount: 0.98 }
paper:
  groups:
    - methods: [ssde, cotasp]
