# FT's reference for a user's first runs, which --with-book puts beside them.
methods: [single-task]
sequences: [cw3]
preset: quick
seeds: [0, 1, 2]
