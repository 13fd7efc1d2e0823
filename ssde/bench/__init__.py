"""Measurements of speed, each pair side by side on one core."""
