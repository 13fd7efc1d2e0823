# Figures 8 and 9: stick-pull policies, to be sorted into those that succeed and those that fail.
methods: [ssde-released]
sequences: [cw10-v1]
preset: matched
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
references: false
keep_policy: "cw:stick-pull"
paper:
  methods: [ssde-released, cotasp]
  seeds: [0, 1, 2, 3, 4]
