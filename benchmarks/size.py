"""Sizing a vehicle, and a map of sizes, against the stock pipeline's cold search."""

import argparse

from benchmarks.stock import HAPAGENT, add_stock_arguments, stock_cold_search, time_command

AIRSHIP = ["solve", "size", "--payload-mass", "250"]
AIRCRAFT = ["solve", "size", "--vehicle", "aircraft", "--payload-mass", "5"]
MAP = ["--latitude", "-58:58:4", "--month", "1:12", "--json"]
COMMANDS = {
    "An airship for a year, with the range of its defaults": [*AIRSHIP, "--place", "Nairobi"],
    "An aircraft for a year, likewise": [*AIRCRAFT, "--place", "Nairobi", "--airspeed", "15"],
    "A map of airships, 30 latitudes by 12 months": [*AIRSHIP, *MAP],
    "The same of aircraft": [*AIRCRAFT, *MAP],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_stock_arguments(parser)
    stock = stock_cold_search(parser.parse_args()).seconds
    print("| From a cold start | Time | Of the stock search |\n|---|---|---|")
    print(f"| Stock pipeline, one search | {stock:.2f} s | 1 |")
    for label, arguments in COMMANDS.items():
        seconds = time_command([HAPAGENT, *arguments], repeats=3).seconds
        print(f"| {label} | {seconds:.2f} s | {seconds / stock:.2f} |")


if __name__ == "__main__":
    main()
