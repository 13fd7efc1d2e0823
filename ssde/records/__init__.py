"""The run folder on disk. Imports neither JAX nor a simulator."""
