"""From image files to the tasks of a sequence. It imports no JAX."""
