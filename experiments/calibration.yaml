# The budget of the `matched` preset: that at which independent agents end CW10-v1 between 0.74 and 0.80.
methods: [single-task]
sequences: [cw10-v1]
preset: full
seeds: [100, 101, 102, 103, 104]
grid: { steps_per_task: [260000] }
