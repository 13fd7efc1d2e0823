# What --with-book puts beside a user's first runs: SSDE, and FT's reference.
sequences: [cw3]
preset: quick
references: false
groups:
  - { methods: [ssde], seeds: [0, 1, 2, 3, 4] }
  - { methods: [single-task], seeds: [0, 1, 2] }
