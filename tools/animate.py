"""Film a whole run's final network for the front page: python -m tools.animate RUN"""

import sys
from pathlib import Path

from ssde.book.animation import film
from ssde.records.run import load_run

if __name__ == "__main__":
    film(load_run(sys.argv[1]), Path(__file__).parents[1] / "figures")
