"""The loop over tasks, its evaluation and checkpoints, and sweeps of many runs."""
