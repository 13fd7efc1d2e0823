"""Layers, the actor's forward pass, input features and a stored policy, all without JAX."""
