"""Cold commands against the stock pipeline's cold search."""

import argparse

from benchmarks.stock import HAPAGENT, add_stock_arguments, stock_cold_search, time_command

COMMANDS = (
    ("ask", "propulsion at 20 km"),
    ("ask", "how are hull drag and propeller efficiency validated?"),
    ("search", "Rician factor of the downlink"),
    ("solve", "propulsion", "--altitude", "20km", "--airspeed", "25"),
    ("solve", "budget", "--platform-power", "25kW", "--airspeed", "18"),
    ("solve", "q3e"),
    ("solve", "energy", "--latitude", "38", "--date", "21 December"),
    ("solve", "power-control"),
    ("solve", "spectrum"),
    ("--help",),
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_stock_arguments(parser)
    parser.add_argument("--workspace", required=True, help="a workspace that holds the same documents")
    arguments = parser.parse_args()
    stock = stock_cold_search(arguments)
    print("| Cold command | Seconds | MB | Faster than the stock search |\n|---|---|---|---|")
    print(f"| stock search | {stock.seconds:.2f} | {stock.megabytes:.0f} | |")
    for command in COMMANDS:
        ours = time_command([HAPAGENT, *command], env={"HAPAGENT_WORKSPACE": arguments.workspace})
        ratio = stock.seconds / ours.seconds
        print(f"| `{' '.join(command)}` | {ours.seconds:.2f} | {ours.megabytes:.0f} | {ratio:.1f}x |")


if __name__ == "__main__":
    main()
