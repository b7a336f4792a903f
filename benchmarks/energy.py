"""A year by the hour at 30 latitudes, against the stock pipeline's cold search."""

from benchmarks.stock import beside_stock

YEAR = ["solve", "wind", "--airspeed", "20", "--latitude", "0:72.5:2.5", "--json"]
COMMANDS = {
    "A year by the hour at 30 latitudes": [*YEAR, "--altitude", "20km"],
    "The same, down to users served": [*YEAR, "--altitude", "20km", "--radio"],
    "The same at 9 altitudes, without users": YEAR,
    "One day's sizing": ["solve", "energy", "--latitude", "38N", "--date", "21 December"],
}


if __name__ == "__main__":
    beside_stock(COMMANDS, __doc__)
