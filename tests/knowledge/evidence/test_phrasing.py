"""The same few facts, put in the many ways that papers and notes put them."""

import pytest

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.evidence import find_evidence
from hapagent.validators.grounding import check_grounding

TOPIC = "On an airship with propellers whose wireless antennas transmit, and on learning from episodes."
THERMAL = 3.981e-21  # W/Hz, which is -174 dBm/Hz


def states(text, expected):
    document = Document("paper.pdf", (Page(1, f"{TOPIC}\n\n{text}"),))
    table = find_evidence(document).table
    assert table.values() == pytest.approx(expected, rel=1e-3, abs=0)
    assert all(check_grounding(row, document).status == "pass" for row in table)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The height at which the drone hovers is 70 m.", {"altitude": 70}),
        ("The bandwidth that each link can use is 4 MHz.", {"bandwidth": 4e6}),
        ("The learning rate for both the actor and the critic is 0.002.", {"learning_rate": 0.002}),
        ("The speed of the tethered relay UAV is 12 m/s.", {"airspeed": 12}),
        ("The speed of the drone cannot exceed V_max = 18 m/s.", {"airspeed": 18}),
        ("Each UAV cruises at a maximum speed of 54 km/h.", {"airspeed": 15}),
        ("We assume a constant efficiency of 0.7 for the propellers.", {"propeller_efficiency": 0.7}),
        ("The motors run at 88% efficiency.", {"motor_efficiency": 0.88}),
        ("Each sensor transmits readings at a fixed power of 50 mW.", {"transmit_power": 0.05}),
        ("The noise power is the same, i.e., σ_k^2 = −80 dBm.", {"noise_power": 1e-11}),
        ("In Fig. 2, we consider L = 40 users.", {"num_users": 40}),
        ("We place 3 LEOs over an area of 2 km × 2 km with an altitude of 700 km.", {"altitude": 7e5}),
        ("The noise term is assumed constant, −174 dBm/Hz.", {"noise_psd": THERMAL}),
        ("We serve M = 5 users over K = 8 subcarriers.", {"num_users": 5}),
        ("We use a 5 MHz bandwidth at 3 GHz.", {"bandwidth": 5e6, "carrier_frequency": 3e9}),
        ("We use a 0.2 learning rate.", {"learning_rate": 0.2}),
        ("Simulations used 700 training episodes of 50 steps each.", {"episodes": 700}),
        ("We consider M = 96 BS antennas.", {"num_antennas": 96}),
        ("We consider a 4 × 8 Uniform Planar Array.", {"num_antennas": 32}),
        ("It serves smart IoT devices (IoTDs). The number of IoTDs is fifteen.", {"num_users": 15}),
        ("The airship is 98 ft (30 m) long.", {"hull_length": 29.87}),
        ("The HAP has an altitude of 19 km, and the UAV flies at 90 m.", {"altitude": 19e3}),
        ("bandwidth_khz = 250\n\ntx_power_dbm = 20", {"bandwidth": 25e4, "transmit_power": 0.1}),
        ("| Carrier frequency fc | 3 GHz |", {"carrier_frequency": 3e9}),
        ("| HAPS power | 30 dBm |", {"transmit_power": 1}),
        ("| Antenna elements | 4×4 = 16 |", {"num_antennas": 16}),
        ("| Learning rate | 0.003 |\n| Encoder learning rate | 0.001 |", {"learning_rate": 0.003}),
        ("| Battery [kWh] | 2 |\n| Solar array [m^2] | 40 |", {"battery_energy": 7.2e6, "array_area": 40}),
        ("| Air density | 1.2 |", {"air_density": 1.2}),
        ("| ξ | −174 dBm/Hz |", {"noise_psd": THERMAL}),
        ("| Fading | Rician, K = 6 dB |", {"rician_k": 6}),
        ("| Training length | 900 episodes |", {"episodes": 900}),
        ("| Learning rates (actor/critic) | 0.002/0.002 |", {"learning_rate": 0.002}),
        ("| Part | Efficiency |\n| Motor | 0.9 |\n| Battery | 0.97 |", {"motor_efficiency": 0.9}),
        ("| Rotor velocity of the UAV | 4 m/s |\n| Maximum speed | 25 m/s |", {"airspeed": 25}),
        (
            "| Ship | Length (m) | Volume (m^3) |\n| Earlier | 80 | 9000 |\n| This work | 30 | 700 |",
            {"hull_length": 30, "hull_volume": 700},
        ),
    ],
)
def test_a_value_is_read_however_it_is_put(text, expected):
    states(text, expected)


@pytest.mark.parametrize(
    ("definition", "row", "expected"),
    [
        ("The drone stays at a constant altitude of z.", "z | 60 m", {"altitude": 60}),
        ("The altitude of UAV m is denoted by z.", "z | 60 m", {"altitude": 60}),
        ("We write z to denote the altitude.", "z | 60 m", {"altitude": 60}),
        ("Here z is a constant that represents the altitude.", "z | 60 m", {"altitude": 60}),
        ("Here q_k is the transmit power of user k.", "q | 2 W", {"transmit_power": 2}),
        ("Here q and g(t) are the transmit power and the gain.", "q | 2 W", {"transmit_power": 2}),
        ("Here w~CN(0,δ^2) is the white Gaussian noise.", "δ^2 | −70 dBm", {"noise_power": 1e-10}),
        ("The set of users is U = {1, …, J}.", "J | 14", {"num_users": 14}),
        ("Let U = {1, …, J} denote the set of sensor nodes.", "J | 14", {"num_users": 14}),
        ("Here β is the learning rate governing how fast it adapts.", "β | 0.3", {"learning_rate": 0.3}),
        ("Let U = {1, …, J} denote the set of UAVs.", "J | 14", {}),
        ("Here q_c is the circuit power and q is the transmit power.", "q_c | 2 W", {}),
    ],
)
def test_a_table_of_symbols_is_read_by_the_definitions(definition, row, expected):
    states(f"{definition}\n\n| Symbol | Value |\n| {row} |", expected)


def test_listed_symbols_take_listed_values():
    text = "Here η is the learning rate and δ is the discount factor. We set (η, δ) = (0.2, 0.8)."
    states(text, {"learning_rate": 0.2, "discount_factor": 0.8})


def test_the_set_up_outranks_one_figures_setting():
    text = (
        "The transmit power is set to 1 W.\n\nFig. 3 shows the rate. Here the transmit power is set to 4 W."
    )
    states(text, {"transmit_power": 1})


@pytest.mark.parametrize(
    "text",
    [
        "The array has N_x = N_y = 8 elements.",
        "Each subchannel has a bandwidth of 180 kHz.",
        "The frequency of the UAV's processor is 3 GHz.",
        "The number of UAVs that serve users is 4.",
        "The transmit power to the UAV and the LEO is set to P_a = 1 W and P_b = 2 W, respectively.",
        "The jammer has a power of 30 dBm.",
        "The satellite at 900 km from the user is visible.",
        "The 28 GHz spectrum is free.",
        "We set S = −40 dBm/Hz.",
        "| UAV power | 170 W |",
        "| Satellite nodes | 72 |",
        "| Symbol | Meaning | Page |\n| M | Number of antennas | 6 |",
        "For example, if the discount factor is set to 0.2, the agent is short-sighted.",
        "| Fuel cell specific energy | 400 Wh/kg |",
        "| Air density | 0.0765 |",
        "| Target update | 100 episodes |",
        "| Height of the jamming UAV | 80 m |",
        "| Learning rate α/β | 0.001/0.01 |",
    ],
)
def test_a_look_alike_is_left_out(text):
    states(text, {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The altitude is kept at a constant level of 80 m.", {"altitude": 80}),
        ("The relay speed is limited to v_max = 12 m/s.", {"airspeed": 12}),
        ("We set α = 0.02 for the learning rate.", {"learning_rate": 0.02}),
        ("We assume that later rewards are discounted with a factor of 0.8.", {"discount_factor": 0.8}),
        ("The BS is equipped with N_x × N_y = 4 × 8 antennas.", {"num_antennas": 32}),
        ("The number of users is |U| = 14.", {"num_users": 14}),
        ("Hull volume (with 2 ballonets): 900 m^3", {"hull_volume": 900}),
        ("The hull has a length and diameter of 60 m and 15 m.", {"hull_length": 60, "hull_diameter": 15}),
        ("The UAV sends its data to K = 9 users, including K_1 = 3 indoor users.", {"num_users": 9}),
        (
            "| Transmit power of the gateway | 2 W |\n| Maximum transmit power of the HAP | 20 W |",
            {"transmit_power": 20},
        ),
        (
            "| UAV height | 150 m |\n\nWe consider a benchmark with one HAP (HAP height = 3 km).",
            {"altitude": 150},
        ),
        (
            "The carrier frequency, bandwidth, mass of drones or sensors, and noise power are "
            "5 GHz, 4 MHz, 3 kg, and -90 dBm, respectively.",
            {"carrier_frequency": 5e9, "bandwidth": 4e6, "noise_power": 1e-12},
        ),
        ("The heights of the GBSs and the UAV are 30 m and 90 m, respectively.", {"altitude": 90}),
        ("| Power amplifier (PA) efficiency | 45% |", {"pa_efficiency": 0.45}),
        ("| Transmit antennas | 16 |\n| Receive antennas | 2 |", {"num_antennas": 16}),
        ("| Transmit power of each UAV and jammer | 2 W |", {"transmit_power": 2}),
        ("| Noise power, σ^2 |  |\n|  | -60 dBm |", {"noise_power": 1e-9}),
        ("The UAV hovers at Z meters.\n\n| Z | 45 m |", {"altitude": 45}),
        ("Let Z (in meters) denote the altitude.\n\n| Z | 45 m |", {"altitude": 45}),
        ("The users are indexed by {1, …, J}.\n\n| J | 7 |", {"num_users": 7}),
        ("All users share the frequency band B.\n\n| B | 6 MHz |", {"bandwidth": 6e6}),
        ("| σ_k^2(∀k) | -80 dBm | The noise power at each user |", {"noise_power": 1e-11}),
        ("| Bandwidth | 15 MHz/link |", {"bandwidth": 15e6}),
        ("A UAV circles at a fixed height Z and is slow. We set Z = 120 m.", {"altitude": 120}),
        ("Motor / propeller efficiency: 0.9 / 0.8", {"motor_efficiency": 0.9, "propeller_efficiency": 0.8}),
        ("Payload: 12 kg, 200 W", {"payload_mass": 12, "payload_power": 200}),
        ("| Cruise speed | 18 m/s |\n| Top speed | 25 m/s |", {"airspeed": 18}),
        ("| Item | Earlier | Current |\n| Bandwidth | 5 MHz | 10 MHz |", {"bandwidth": 1e7}),
        ("The HAP has an N_x × N_y planar array. We set N_x = N_y = 6.", {"num_antennas": 36}),
        ("The HAP has M_h × M_v antennas. We set M_h = 4 and M_v = 8.", {"num_antennas": 32}),
        ("The hull length is 90 m. We flew a subscale model. It had a length of 9 m.", {"hull_length": 90}),
        ("| Tx antenna gain | 5 dBi |", {"transmit_gain": 5}),
        (
            "We set the antenna gains of the transmitter and the receiver G_t = G_r = 2 dB.",
            {"transmit_gain": 2, "receive_gain": 2},
        ),
        (
            "| Hull length | l | 140 | m |\n| Bandwidth | B | 20 MHz^1 |",
            {"hull_length": 140, "bandwidth": 2e7},
        ),
        ("| System bandwidth | 8 MHz |\n| Data channel bandwidth | 2 MHz |", {"bandwidth": 8e6}),
    ],
)
def test_the_papers_own_value_is_told_from_its_neighbours(text, expected):
    states(text, expected)


@pytest.mark.parametrize(
    "text",
    [
        "The rotor has U_tip = 200 m/s and v_0 = 7.2 m/s.",
        "The speed and heading of the UAV are limited to [10 m/s, 40 m/s] and [0, π], respectively.",
        "We use learning rates of α_c = 0.01 and α_a = 0.001 for the critic and the actor.",
        "| Optical link |  |\n| Bandwidth | 2 GHz |",
        "| Number of antennas along the width | 12 |",
        "The RIS is an N_x × N_y planar array. We set N_x = N_y = 6.",
        "It serves users with an N_x × N_y grid. We set N_x = N_y = 6.",
        "The Zephyr flew for weeks. Its cells have a specific energy of 450 Wh/kg.",
        "Handsets are limited to a maximum transmit power of 23 dBm by TS 36.101.",
        "A customer has asked for a payload power of 1 kW.",
        "| Tx antenna gain | 24 dBi |",
        "| Receive antenna gain of the HAP | 23 dBi |",
        "| Transmit power | 20 dBm |\n|  | 30 dBm |",
        "The amplifier efficiency is 1: Initialize the networks",
        "We set v_z^max = 4 m/s.",
        "We set ρ = 1.2 for the popularity of files.",
        "The array has N antennas. We simulate N = 900 time slots.",
        "We train for 40 × M + 7 episodes.",
        "The users follow a random walk [31] with speed v = 2 m/s.",
        "We assume 88% efficiency for the gearbox of the motor and 70% for the rest.",
        "α is the learning rate.\n\nFig. 2: α = 0.3, γ = 0.5\n\nFig. 3: α = 0.3, γ = 0.7",
        "Overall dimensions:\n\nHeight: 9 m",
        "| Propeller layout | 2 units, 1.5 m in diameter |",
    ],
)
def test_a_neighbours_value_is_not_taken(text):
    states(text, {})


def test_a_known_crafts_value_is_a_document_on_that_crafts_own():
    text = "# The Stratobus airship\n\nStratobus has a hull length of 115 m."
    row = find_evidence(Document("paper.pdf", (Page(1, text),))).table.row("hull_length")
    assert (row.value, row.source.quote) == (115, "Stratobus has a hull length of 115 m")
