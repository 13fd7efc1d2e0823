# Does bfloat16 learn as well as float32? On tuning seeds.
methods: [single-task]
sequences: [triplet1-v1]
preset: quick
seeds: [100, 101, 102, 103, 104]
grid: { sac.precision: [float32, bfloat16] }
