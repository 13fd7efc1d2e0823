# The budget of the `matched` preset: that at which independent agents end CW10-v1 between 0.74 and 0.80.
methods: [single-task]
sequences: [cw10-v1]
preset: laptop
seeds: [100, 101, 102, 103, 104]
set:
  evaluation.episodes: 5
  evaluation.final_episodes: 30
groups:
  - grid: { steps_per_task: [104000] }
  # Begun before the budget above had all its seeds, and stopped once that was found to fit.
  - grid: { steps_per_task: [132000] }
    seeds: [100]
