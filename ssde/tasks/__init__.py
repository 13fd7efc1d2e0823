"""What is learned: sequences, descriptions and environments."""
