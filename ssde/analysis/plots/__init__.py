"""The book's figures. Each function takes plain data or groups of runs, and returns a Matplotlib figure."""
