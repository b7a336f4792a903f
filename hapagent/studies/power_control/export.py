"""A learned policy as a lookup table: JSON, or a C header for a microcontroller."""

import json
from string import Template
from typing import Any

from hapagent.outputs import Output

_HEADER = Template("""\
/* A transmit-power policy, learned and written by hapagent. C99. */
#ifndef HAPAGENT_POLICY_H
#define HAPAGENT_POLICY_H

#include <stdint.h>

#define HAPAGENT_BATTERY_BANDS $bands
#define HAPAGENT_QUEUE_SIZE $queue_size

/* The radiated power of each level, in watts. Level 0 is silence. */
static const float hapagent_power_w[] = {$powers};

/* The lower edge of each band of battery energy, in joules. */
static const float hapagent_battery_from_j[HAPAGENT_BATTERY_BANDS] = {$edges};

static const uint8_t hapagent_levels[HAPAGENT_BATTERY_BANDS][HAPAGENT_QUEUE_SIZE + 1] = {
$levels
};

/* The level to send at, with this energy left and this many packets waiting. */
static inline uint8_t hapagent_level(float battery_j, uint32_t queue)
{
    uint32_t band = HAPAGENT_BATTERY_BANDS - 1;
    while (band > 0 && !(battery_j >= hapagent_battery_from_j[band]))
        band--;
    return hapagent_levels[band][queue < HAPAGENT_QUEUE_SIZE ? queue : HAPAGENT_QUEUE_SIZE];
}

#endif
""")


def export_policy(policy: dict[str, Any], output: Output) -> None:
    is_header = output.path.suffix.lower() == ".h"
    output.write(c_header(policy) if is_header else json.dumps(policy, indent=2) + "\n")


def c_header(policy: dict[str, Any]) -> str:
    def floats(values: list[float]) -> str:
        return ", ".join(f"{value:.8e}f" for value in values)

    return _HEADER.substitute(
        bands=len(policy["levels"]),
        queue_size=len(policy["levels"][0]) - 1,
        powers=floats(policy["power_w"]),
        edges=floats(policy["battery_from_j"]),
        levels="\n".join(f"    {{{', '.join(map(str, row))}}}," for row in policy["levels"]),
    )
