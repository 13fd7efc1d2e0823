# The chapter's runs on Meta-World 3's scenes. It shows them until this file is deleted.
methods: [ssde]
sequences: [cw10-mw3]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
keep_policy: stick-pull
groups:
  - seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - preset: laptop
  - set: { protocol.features: raw, protocol.action_repeat: 2, sac.discount: 0.98 }
