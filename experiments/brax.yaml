# Table 9 and Figure 11: four cheetah tasks, the single-task runs that normalise them, and two controls.
methods: [single-task]
sequences: [halfcheetah-compositionality]
preset: laptop
seeds: [0, 1, 2, 3, 4]
references: false
groups:
  - methods: [ssde, ssde-released, csp, rewire, single-task]
  - set: { protocol.freeze_after: 1 }
  - { set: { steps_per_task: 1000000 }, seeds: [0, 1, 2] }
