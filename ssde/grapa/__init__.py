"""GRAPA: continual image classification in a network of fixed size. It shares no code with the RL loop."""
