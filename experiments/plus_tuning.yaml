# Everything that was tried for SSDE+, on seeds that no result uses. It may cost 5 core-hours in all.
# The winner is PLUS in ssde/methods/ssde_options.py.
methods: [ssde]
sequences: [cw10-mw3]
preset: matched
seeds: [100, 101]
references: false
set: { ssde.resets: false }
groups:
  - grid: { ssde.guidance: [10, 100] }
  - set: { ssde.resets: false, ssde.explore_with_earlier: true, ssde.guide_if_behind: true }
    seeds: [100, 101, 102, 103]
    grid: { ssde.guidance: [10, 100] }
  - set: { ssde.resets: false, ssde.explore_with_earlier: true }
    seeds: [100, 101, 102, 103]
  - set: { ssde.resets: false, ssde.explore_with_earlier: true, protocol.reset_temperature: false }
    seeds: [100, 101, 102, 103]
  - set: { ssde.resets: false, ssde.explore_with_earlier: true, ssde.reuse_until: 0.6 }
    seeds: [100, 101, 102, 103]
  - set: { ssde.resets: false, ssde.explore_with_earlier: true, ssde.beta: 0.5, ssde.task_dictionary: false }
    seeds: [100, 101, 102, 103]
  - set: { ssde.resets: false, ssde.explore_with_earlier: true, sac.sparse_width: 192 }
    seeds: [100, 101, 102, 103]
