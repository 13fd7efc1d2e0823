# Does bfloat16 learn as well as float32? On tuning seeds.
methods: [single-task]
sequences: [triplet1-v1]
preset: quick
# The second five were added, once, after bfloat16 had fallen behind on the first five.
seeds: [100, 101, 102, 103, 104, 105, 106, 107, 108, 109]
grid: { sac.precision: [float32, bfloat16] }
