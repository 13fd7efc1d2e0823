# The coefficients of `matched` on Meta-World 3: the same search for each baseline, on a seed that no result uses.
# A grid grows until its best value is inside it. The settings are those of `matched`, without its coefficients.
# A winner goes into METHOD_OPTIONS in ssde/config/presets.py, before the method's runs of the study.
sequences: [sequences/tuning-v1.yaml]
preset: laptop
seeds: [100]
references: false
set:
  steps_per_task: 104000
  evaluation.episodes: 5
  evaluation.final_episodes: 30
groups:
  - methods: [clonex]
    grid: { clonex.coefficient: [1e-4, 0.01, 1, 100] }
  - methods: [l2]
    grid: { l2.coefficient: [0.001, 0.1, 10, 1000] }
  - methods: [ewc]
    grid: { ewc.coefficient: [1, 100, 10000, 1e6] }
  - methods: [mas]
    grid: { mas.coefficient: [0.01, 1, 100] }
  - methods: [vcl]
    grid: { vcl.coefficient: [1e-7, 1e-5, 1e-3, 0.1] }
  - methods: [hat]
    grid: { hat.coefficient: [3e-5, 0.001, 0.03] }
