# The same small search for each baseline that has a coefficient, on a seed that no result uses.
sequences: [cw3]
preset: quick
seeds: [100]
references: false
groups:
  - methods: [l2]
    grid: { l2.coefficient: [0.001, 0.1, 10] }
  - methods: [ewc]
    grid: { ewc.coefficient: [0.01, 1, 100] }
  - methods: [mas]
    grid: { mas.coefficient: [0.01, 1, 100] }
  - methods: [vcl]
    grid: { vcl.coefficient: [1e-5, 1e-3, 0.1] }
  - methods: [hat]
    grid: { hat.coefficient: [0.001, 0.03, 1] }
  - methods: [clonex]
    grid: { clonex.coefficient: [0.01, 1, 100] }
