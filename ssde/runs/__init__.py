"""What is the same for any kind of run: launching, signals, sweeps and SLURM."""
