# The coefficients on Continual World: the same search for each baseline, on all ten tasks and a seed that no result uses.
# The highest P wins, then the higher AUC. A grid grows until its best value is inside it.
# `quick` with these steps is `matched` without its coefficients. A winner goes into COEFFICIENTS in
# ssde/tasks/continual_world.py, before the method's runs of the study.
sequences: [cw10-v1]
preset: quick
seeds: [100]
references: false
set: { steps_per_task: 260000 }
groups:
  - methods: [clonex]
    grid: { clonex.coefficient: [0.01, 1, 100] }
  - methods: [l2]
    grid: { l2.coefficient: [0.001, 0.1, 10, 1000] }
  - methods: [ewc]
    grid: { ewc.coefficient: [1, 100, 10000, 1e6] }
  - methods: [mas]
    grid: { mas.coefficient: [0.01, 1, 100] }
  - methods: [vcl]
    grid: { vcl.coefficient: [1e-5, 1e-3, 0.1] }
  - methods: [hat]
    grid: { hat.coefficient: [3e-5, 0.001, 0.03] }
