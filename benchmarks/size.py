"""Sizing a vehicle, and a map of sizes, against the stock pipeline's cold search."""

from benchmarks.stock import beside_stock

AIRSHIP = ["solve", "size", "--payload-mass", "250"]
AIRCRAFT = ["solve", "size", "--vehicle", "aircraft", "--payload-mass", "5"]
MAP = ["--latitude", "-58:58:4", "--month", "1:12", "--json"]
COMMANDS = {
    "An airship for a year, with the range of its defaults": [*AIRSHIP, "--place", "Nairobi"],
    "An aircraft for a year, likewise": [*AIRCRAFT, "--place", "Nairobi", "--airspeed", "15"],
    "A map of airships, 30 latitudes by 12 months": [*AIRSHIP, *MAP],
    "The same of aircraft": [*AIRCRAFT, *MAP],
}


if __name__ == "__main__":
    beside_stock(COMMANDS, __doc__)
