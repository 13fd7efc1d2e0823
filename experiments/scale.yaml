# Does SSDE's lead change with a longer budget, or with a protocol nearer the paper's? And does the paper preset learn?
methods: [ssde, cotasp, single-task]
sequences: [cw10-mw3]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
groups:
  - seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - preset: laptop
  - set: { protocol.features: raw, protocol.action_repeat: 2, sac.discount: 0.98 }
  - methods: [ssde]
    sequences: [sequences/window-close-v1.yaml]
    preset: paper
    seeds: [0]
    set: { steps_per_task: 200000, sac.initial_temperature: 2.718 }
