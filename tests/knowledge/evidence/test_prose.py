"""Sentences in the styles of papers, theses and READMEs, each with all that it states."""

import pytest

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.evidence import find_evidence
from hapagent.validators.grounding import check_grounding

TOPIC = "On an airship with propellers whose wireless antennas transmit, and on learning from episodes."


def dbm(level):
    return 10 ** (level / 10) / 1000


def evidence(text, file="paper.pdf", topic=TOPIC):
    document = Document(file, (Page(1, f"{topic}\n\n{text}"),))
    table = find_evidence(document).table
    assert [check_grounding(row, document).status for row in table] == ["pass"] * len(table.rows)
    return table


def states(text, expected, **options):
    assert evidence(text, **options).values() == pytest.approx(expected, rel=1e-4, abs=0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The carrier frequency is set to 28 GHz.", {"carrier_frequency": 28e9}),
        ("We set the altitude of the UAV to 120 m.", {"altitude": 120}),
        ("The altitude of the UAV is assumed to be fixed at H = 100 m.", {"altitude": 100}),
        ("In the simulations the bandwidth B is 20 MHz [14].", {"bandwidth": 20e6}),
        ("For simplicity, the bandwidth of the system is taken as 5 MHz.", {"bandwidth": 5e6}),
        ("The drone's flying height is 90 m.", {"altitude": 90}),
        ("The platform is held at an altitude of 65,000 ft.", {"altitude": 19812}),
        ("We consider a UAV that flies at a constant altitude H = 150 m.", {"altitude": 150}),
        ("The orbit height is 600 Km.", {"altitude": 600e3}),
        ("The cruise speed is 72km/h.", {"airspeed": 20}),
        ("Its design airspeed is 40 kn.", {"airspeed": 20.5778}),
        ("The noise power at each receiver is σ^2 = −110 dBm.", {"noise_power": dbm(-110)}),
        ("The variance of the AWGN is −96 dBm.", {"noise_power": dbm(-96)}),
        ("The noise power is 1e–14w.", {"noise_power": 1e-14}),
        ("The noise power is −174dBm/Hz.", {"noise_psd": dbm(-174)}),
        ("The power spectral density of the noise is N_0 = −169 dBm/Hz.", {"noise_psd": dbm(-169)}),
        ("The PSD of the additive white Gaussian noise (AWGN) is -170 dBm/Hz.", {"noise_psd": dbm(-170)}),
        ("Each receiver has a noise figure of 7 dB.", {"noise_figure": 7}),
        ("The Rician K-factor is 15 dB.", {"rician_k": 15}),
        ("We assume Ricean fading with a K factor of 6 dB.", {"rician_k": 6}),
        ("The transmission power of each sensor is 0.1w.", {"transmit_power": 0.1}),
        ("The transmit power budget at the BS is 43 dBm.", {"transmit_power": dbm(43)}),
        ("The transmit power is limited to 30 dBm.", {"transmit_power": 1}),
        ("The efficiency of the power amplifier is 35%.", {"pa_efficiency": 0.35}),
        ("The amplifier inefficiency is ξ = 2.5.", {"pa_efficiency": 0.4}),
        ("The motor efficiency is 0,85.", {"motor_efficiency": 0.85}),
        ("A propeller efficiency of 78 percent is assumed.", {"propeller_efficiency": 0.78}),
        ("The propulsive efficiency is assumed to be a constant, η = 0.7.", {"propeller_efficiency": 0.7}),
        ("The air density at 20 km is 0.0889 kg/m^3.", {"air_density": 0.0889}),
        ("The density of air is 1.225 kg m^-3.", {"air_density": 1.225}),
        ("The dynamic viscosity is 1.42 × 10⁻⁵ Pa s.", {"air_viscosity": 1.42e-5}),
        ("The envelope has a volume of 85,000 m³.", {"hull_volume": 85000}),
        ("The envelope volume is 12 500 cubic metres.", {"hull_volume": 12500}),
        ("The hull is 75 m long and 19.5 m in diameter.", {"hull_length": 75, "hull_diameter": 19.5}),
        ("The airship is 8 m in length.", {"hull_length": 8}),
        ("It has an overall length of 246 ft (75 m).", {"hull_length": 74.98}),
        ("We size an airship of length 220 m.", {"hull_length": 220}),
        ("The hull has a maximum diameter of 54 m.", {"hull_diameter": 54}),
        ("The learning rate is 3 × 10^-4.", {"learning_rate": 3e-4}),
        ("We use Adam with a learning rate of 1e-3.", {"learning_rate": 1e-3}),
        ("The Adam optimizer with learning rate 0.0005 is used.", {"learning_rate": 5e-4}),
        ("The reward discount factor γ is 0.9.", {"discount_factor": 0.9}),
        ("We train the agent for 10^5 episodes.", {"episodes": 1e5}),
        ("The agent is trained for four episodes.", {"episodes": 4}),
        ("The policy was trained over 20k episodes.", {"episodes": 2e4}),
        ("Training runs for a total of 3,000 episodes.", {"episodes": 3000}),
        ("The maximum number of episodes is 800.", {"episodes": 800}),
        ("We consider K = 12 single-antenna users.", {"num_users": 12}),
        ("There are 40 ground users uniformly distributed in the cell.", {"num_users": 40}),
        ("A total of 200 IoT devices are randomly deployed.", {"num_users": 200}),
        ("The number of UEs is 30.", {"num_users": 30}),
        ("The BS is equipped with M = 128 antennas.", {"num_antennas": 128}),
        ("The HAP is equipped with an 8 × 8 uniform planar array.", {"num_antennas": 64}),
        ("The UAV carries a 16-element ULA.", {"num_antennas": 16}),
        ("The number of transmit antennas at the BS is N_t = 32.", {"num_antennas": 32}),
        ("The system operates at 3.5 GHz.", {"carrier_frequency": 3.5e9}),
        ("We use the 2.4 GHz band.", {"carrier_frequency": 2.4e9}),
        ("We assume a 2.1-GHz carrier frequency.", {"carrier_frequency": 2.1e9}),
        ("We consider a 28 GHz mmWave channel.", {"carrier_frequency": 28e9}),
        ("The carrier frequency of the HAP, the UAV, and the BS is 4 GHz.", {"carrier_frequency": 4e9}),
        ("The altitude^3 is 75 m.", {"altitude": 75}),
        ("The hull holds 1 250 m^3 of helium.", {"hull_volume": 1250}),
        ("The noise power is − 90 dBm.", {"noise_power": 1e-12}),
        ("The UAV travels at 20 m/s.", {"airspeed": 20}),
        ("The single-sided noise spectral density is 10^-20.4 W/Hz.", {"noise_psd": 3.981e-21}),
        ("We choose 0.9 as the discount factor.", {"discount_factor": 0.9}),
        ("Training consists of 1000 episodes, each of which has 200 steps.", {"episodes": 1000}),
        ("The number of GUs and UAVs are set to 20 and 3.", {"num_users": 20}),
        ("Twenty users are randomly distributed.", {"num_users": 20}),
        ("The antenna number of the BS is 8.", {"num_antennas": 8}),
        ("Rician fading with K = 10 dB is assumed.", {"rician_k": 10}),
        ("The maximum forward velocity of the blimp was measured to be 1.2 m/s.", {"airspeed": 1.2}),
        ("| Length L/m | 100 |\n| Volume/m^3 | 30000 |", {"hull_length": 100, "hull_volume": 30000}),
        ("| UAV altitude | 100 m (default), 50–200 m |", {"altitude": 100}),
        ("| Altitude H = 100 m | Speed V = 10 m/s |", {"altitude": 100, "airspeed": 10}),
        ("| System frequency | 2 GHz |\n| Sub-channel bandwidth | 180 kHz |", {"carrier_frequency": 2e09}),
        ("The UAV hovers at 60 m.", {"altitude": 60}),
        ("The HAP is located 21 km above the ground.", {"altitude": 21e3}),
        ("The UAV flies at a fixed altitude of H meters. We set H = 100 m.", {"altitude": 100}),
        ("We denote its maximum speed as V_m. We set V_m = 50 m/s.", {"airspeed": 50}),
        (
            "The altitude of the UAV is 100 m, which complies with the FAA rule that it stays below 122 m.",
            {"altitude": 100},
        ),
        ("Each device transmits with a power of 100 mW.", {"transmit_power": 0.1}),
        ("We assume AWGN with variance σ^2 = −90 dBm.", {"noise_power": 1e-12}),
        ("The initial learning rate is 0.01, and it decays to 0.0001.", {"learning_rate": 0.01}),
        ("The model is trained for 500 episodes and tested for 100 episodes.", {"episodes": 500}),
        ("The network consists of one HAP, 4 UAVs and 30 IoT devices.", {"num_users": 30}),
        ("The BS has 64 antennas.", {"num_antennas": 64}),
        ("The number of BS antennas is 100 and the number of user antennas is 2.", {"num_antennas": 100}),
        (
            "The envelope measures 3.5 m in length and 1.2 m in diameter, with a volume of approximately "
            "2.6 m^3.",
            {"hull_length": 3.5, "hull_diameter": 1.2, "hull_volume": 2.6},
        ),
        (
            "Our airship is 9 metres long and holds 24 cubic metres of helium.",
            {"hull_length": 9, "hull_volume": 24},
        ),
        ("The envelope has a capacity of 120 m^3.", {"hull_volume": 120}),
        ("The airship cruises at 15 m/s at an altitude of 20 km.", {"airspeed": 15, "altitude": 20000}),
        ("The HAPS is deployed at 20 km.", {"altitude": 20000}),
        (
            "At the design altitude (20 km), the air density is 0.089 kg/m^3.",
            {"altitude": 20000, "air_density": 0.089},
        ),
        ("- v = 20 m/s (airspeed)", {"airspeed": 20}),
        ("- Top speed: up to 30 km/h", {"airspeed": 8.3333}),
        ("- Dimensions: 12 m (length) × 3 m (diameter)", {"hull_length": 12, "hull_diameter": 3}),
        (
            "We assume an 85% efficient motor and a 75% efficient propeller.",
            {"motor_efficiency": 0.85, "propeller_efficiency": 0.75},
        ),
        ("The power amplifier has an efficiency of 40%.", {"pa_efficiency": 0.4}),
        ("We use Ka-band (20 GHz) for the downlink.", {"carrier_frequency": 2e10}),
        ("The bandwidth of each channel is 180 kHz and the total bandwidth is 10 MHz.", {"bandwidth": 1e07}),
        (
            "The altitude is set to 100 m unless otherwise specified. In Fig. 3, we set H = 200 m.",
            {"altitude": 100},
        ),
        (
            "learning_rate = 0.01\n\ngamma = 0.98\n\nnum_episodes = 250",
            {"learning_rate": 0.01, "discount_factor": 0.98, "episodes": 250},
        ),
        (
            "- Length: 6.2 m\n- Max. diameter: 1.9 m\n- Volume (m^3): 11",
            {"hull_length": 6.2, "hull_diameter": 1.9, "hull_volume": 11},
        ),
        (
            "Carrier frequency 2 GHz Bandwidth (MHz) 10 Number of users K 24 Height of UAV 70 m",
            {"carrier_frequency": 2e9, "bandwidth": 1e7, "num_users": 24, "altitude": 70},
        ),
    ],
)
def test_a_stated_value_is_read_in_si(text, expected):
    states(text, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The length and diameter of the hull are 100 m and 25 m, respectively.",
            {"hull_length": 100, "hull_diameter": 25},
        ),
        ("The hull length and width are 90 and 22 m.", {"hull_length": 90, "hull_diameter": 22}),
        (
            "The learning rate and the discount factor are set to 0.01 and 0.9, respectively.",
            {"learning_rate": 0.01, "discount_factor": 0.9},
        ),
        (
            "We set the learning rate, batch size and discount factor to 0.001, 64 and 0.95.",
            {"learning_rate": 0.001, "discount_factor": 0.95},
        ),
        (
            "The carrier frequency and bandwidth are f_c = 2 GHz and B = 1 MHz, respectively.",
            {"carrier_frequency": 2e9, "bandwidth": 1e6},
        ),
        (
            "The bandwidth and the noise power are set as W = 2 MHz and N = −100 dBm.",
            {"bandwidth": 2e6, "noise_power": dbm(-100)},
        ),
        (
            "The motor and propeller efficiencies are 0.9 and 0.8, respectively.",
            {"motor_efficiency": 0.9, "propeller_efficiency": 0.8},
        ),
        (
            "The efficiencies of the propeller and the motor are 75% and 92%.",
            {"motor_efficiency": 0.92, "propeller_efficiency": 0.75},
        ),
        (
            "The numbers of users and antennas are 8 and 64, respectively.",
            {"num_users": 8, "num_antennas": 64},
        ),
        ("The heights of the UAV and the BS are 100 m and 25 m, respectively.", {"altitude": 100}),
        ("The learning rates of the actor and the critic are both 0.001.", {"learning_rate": 0.001}),
        (
            "The bandwidth is 1 MHz, the noise power −110 dBm, and the altitude 50 m.",
            {"bandwidth": 1e6, "noise_power": dbm(-110), "altitude": 50},
        ),
        ("We use a carrier of 5 GHz with 40 MHz of bandwidth.", {"carrier_frequency": 5e9, "bandwidth": 4e7}),
    ],
)
def test_listed_names_and_values_are_paired(text, expected):
    states(text, expected)


@pytest.mark.parametrize(
    "text",
    [
        "The simulations run on a 3.5 GHz CPU.",
        "The CPU frequency of each device is 1 GHz.",
        "The processor operates at 2.6 GHz.",
        "We use an Intel i7 with a frequency of 3.2 GHz.",
        "The maximum Doppler frequency is 10 Hz.",
        "The subcarrier bandwidth is 15 kHz.",
        "The speed of light is 3 × 10^8 m/s.",
        "The wind speed is 12 m/s.",
        "The tip speed of the rotor blade is 120 m/s.",
        "Users move with a speed of 1.5 m/s.",
        "The BS has a height of 25 m.",
        "The users are 1.5 m above the ground.",
        "We consider a rectangular area with a length of 500 m and a width of 300 m.",
        "Each propeller is 3 m in diameter.",
        "The hull radius is 17 m.",
        "The tether length is 300 m.",
        "The density of helium is 0.1786 kg/m^3.",
        "The kinematic viscosity is 1.5 × 10^-5 m^2/s.",
        "Regulations set a maximum altitude of 120 m.",
        "In [7], the altitude is 100 m.",
        "Smith et al. designed an airship with a length of 250 m.",
        "The ship in [4] has a length of 250 m.",
        "HAPs typically fly at an altitude of 20 km.",
        "The altitude varies from 50 m to 300 m.",
        "The altitude is between 17 and 22 km.",
        "HAPs fly at altitudes of 17–22 km.",
        "The model holds for altitudes from sea level to 40 km.",
        "The altitude must be below 150 m.",
        "The minimum and maximum altitudes are 50 m and 150 m, respectively.",
        "The transmit power is set to 10, 20 and 30 dBm.",
        "The transmit power P ∈ {0.1, 0.5, 1} W is chosen by the agent.",
        "The transmit power is increased by 3 W.",
        "The altitude error is 2 m.",
        "The jamming transmit power is 40 dBm.",
        "The circuit power is 5 W.",
        "The discount factor γ ∈ (0, 1] weighs the future.",
        "The discount factor 0 < γ < 1 weighs the future.",
        "The learning rate decay is 0.99.",
        "The learning rate is 1/t.",
        "The reward converges after 300 episodes.",
        "The episode length is 200.",
        "The number of steps per episode is 100.",
        "Results are averaged over 100 test episodes.",
        "Each user is equipped with 2 antennas.",
        "The number of antennas per user is 2.",
        "The RIS has 100 elements.",
        "We consider 5 user groups.",
        "The scheme covers approximately 175 nodes.",
        "The hidden layer has 64 nodes.",
        "By 2020 users had moved on.",
        "The Rician factor is 10.",
        "The noise power is −174 dBm.",
        "The spectral efficiency of the bandwidth is 3 bps/Hz.",
        "The actor learning rate is 0.0001 and the critic learning rate is 0.001.",
        "The results are averaged over 200 episodes.",
        "The exploration rate is annealed over 800 episodes.",
        "Each UAV can serve at most 5 users.",
        "Each cluster has 2 users.",
        "The maximum frequency of the edge server is 5 GHz.",
        "The Hindenburg had a length of 245 m.",
        "The speed of each vehicle is 60 km/h.",
        "In [7], the altitude is set to 100 m.",
        "User 3",
        "# Propellers\n\n- Diameter: 0.4 m",
        "Gondola:\n\n- Length: 1.2 m",
        "The spar has a length of 2 m.",
        "The airship has a 3 m long mast.",
        "The transmit power is \ufffd10 dBm.",
        "The learning rate is 0.5 \ufffd 10^-3.",
        "We use eight strips 62 cm long.",
        "Lee et al. built a small one. It has a length of 16 m.",
        "The transmit power is 3 W higher than before.",
        "Condor [4] has a length of 115 m, a diameter of 34 m and a volume of 62,000 m^3.",
        "# Related work\n\nIts length is 152 m, its diameter is 48 m and its volume is 150,000 m^3.",
        "- Legal altitude limit: 120 m",
        "The wind speed at an altitude of 10 m is 5 m/s.",
        "At 30 km altitude the air is too thin.",
        "Commercial aircraft cruise at an altitude of 10 km.",
        "The ITU has allocated 600 MHz of bandwidth to HAPS.",
        "LTE supports a bandwidth of 20 MHz.",
        "The microcontroller operates at 64 MHz.",
        "The optimal altitude is found to be 312 m.",
        "The rate peaks at an altitude of 140 m.",
        "The interference plus noise power is −90 dBm.",
        "The learning rate is halved every 100 episodes.",
        "A learning rate of 0.1 is too large and diverges.",
        "There will be 50 billion IoT devices by 2030.",
        "The mesh has 50,000 elements.",
        "Suppose the speed is 100 m/s.",
        "| Platform | Altitude |\n| Zephyr | 21 km |\n| Loon | 18 km |",
        "| Minimum altitude | 50 m |\n| Maximum altitude | 150 m |",
        "| Maximum number of users per UAV | 5 |",
        "| Episodes to converge | 120 |",
        "# References\n\nA. Writer, Channels at a carrier frequency of 28 GHz, 2019.",
    ],
)
def test_what_is_not_the_papers_own_parameter_is_left_out(text):
    states(text, {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Here h denotes the flight altitude. We set h = 80 m.", {"altitude": 80}),
        ("Let δ be the discount factor. The settings are θ = 0.05 and δ = 0.85.", {"discount_factor": 0.85}),
        ("The UAV serves M users. We set M = 6.", {"num_users": 6}),
        ("The transmit power, denoted by p_u, is constant. We set p_u = 20 dBm.", {"transmit_power": 0.1}),
        (
            "α and β are the learning rate and the discount factor. We use α = 0.2, β = 0.8.",
            {"learning_rate": 0.2, "discount_factor": 0.8},
        ),
        ("γ ∈ [0, 1) is the discount factor. We set γ to 0.99.", {"discount_factor": 0.99}),
        ("It serves ground terminals (GTs). We consider 14 GTs.", {"num_users": 14}),
        (
            "We set f_c = 2 GHz, P_max = 38 dBm and σ^2 = −114 dBm.",
            {"carrier_frequency": 2e9, "transmit_power": dbm(38), "noise_power": dbm(-114)},
        ),
        ("The learning rate α_t is constant. We set α = 0.4.", {"learning_rate": 0.4}),
        ("We show the effect of the discount factor, γ, later. We set γ = 0.6.", {"discount_factor": 0.6}),
        (
            "n is the additive noise with zero mean and variance δ^2. We set δ^2 = −80 dBm.",
            {"noise_power": 1e-11},
        ),
        ("Denote by p_k the transmit power of user k. We set p_k = 0.1 W.", {"transmit_power": 0.1}),
        ("with P being the transmit power. We set P = 1 W.", {"transmit_power": 1}),
        ("The parameter γ, called the discount factor, matters. We set γ = 0.7.", {"discount_factor": 0.7}),
        ("The discount factor 0 < γ < 1 matters. We set γ = 0.7.", {"discount_factor": 0.7}),
        ("We consider an M-antenna BS. We set M = 16.", {"num_antennas": 16}),
        (
            "D = hull diameter, m\n\nL = hull length, m\n\nThe baseline has L = 100 m and D = 25 m.",
            {"hull_length": 100, "hull_diameter": 25},
        ),
        ("We set α = 0.3, γ = 0.9 and h = 20 m.", {}),
        ("α is the learning rate.\n\nHere α is the path loss exponent. We set α = 0.5.", {}),
        ("f_c is the CPU frequency. We set f_c = 2 GHz.", {}),
        ("P_max denotes the peak propulsion power. We set P_max = 300 W.", {}),
        ("h is the altitude. The rotor radius h = 500 m is fixed.", {}),
        ("K is the number of users. The sum runs over k = 1, 2, ..., K, and 2/K = 4.", {}),
    ],
)
def test_a_symbol_means_what_the_paper_says(text, expected):
    states(text, expected)


def test_a_lost_superscript_is_restored_where_only_one_reading_makes_sense():
    text = "The viscosity is 1.4216 × 10-5 Pa·s, the learning rate is 10-4 and the bandwidth is 2 × 107 Hz."
    states(text, {"air_viscosity": 1.4216e-5, "learning_rate": 1e-4, "bandwidth": 2e7}, file="paper.txt")


def test_105_in_plain_text_is_left_out_but_in_a_pdf_is_105():
    states("We train for 105 episodes.", {}, file="paper.txt")
    states("We train for 105 episodes.", {"episodes": 105})


def test_a_length_is_a_hulls_only_in_a_document_on_airships():
    states("The length is 12 m.", {}, topic="This note is on a fixed-wing aircraft.")


def test_a_maximum_stands_in_only_where_no_nominal_value_is_stated():
    assert evidence("The maximum speed is 30 m/s.").row("airspeed").note == "maximum"
    states("The maximum speed is 30 m/s. The cruise speed is 18 m/s.", {"airspeed": 18})


def test_the_set_up_outranks_the_introduction_and_the_results():
    text = (
        "# Introduction\n\nSee [1], [2] and [3]. The usual altitude is 22 km.\n\n"
        "# Simulation\n\nUnless stated, the altitude is 19 km. When the altitude is 24 km, the rate drops."
    )
    states(text, {"altitude": 19e3})


@pytest.mark.parametrize(
    "text",
    [
        "The transmit power of the UAV is 1 W. The transmit power of the BS is 10 W.",
        "The transmit power of each user is 1 W. The maximum transmit power of the BS is 10 W.",
        "The transmit powers of the UAV and the BS are 1 W and 10 W, respectively.",
    ],
)
def test_equal_rivals_are_shown_and_not_settled(text):
    table = evidence(text)
    assert not table.rows
    assert sorted(row.value for row in table.candidates) == [1, 10]


def test_a_figures_legend_does_not_unsettle_a_stated_value():
    text = "The learning rate is set to 0.01.\n\nLearning rate = 0.1\n\nLearning rate = 0.001"
    states(text, {"learning_rate": 0.01})


def test_a_decimal_comma_before_a_unit_is_one_number():
    states(
        "The hull length is 4,5 m and the volume is 12,75 m^3.", {"hull_length": 4.5, "hull_volume": 12.75}
    )


def test_a_stated_default_outranks_a_later_setting():
    states("Unless noted, the number of users is 10. Later the number of users is 25.", {"num_users": 10})


def test_a_high_platforms_value_outranks_another_owners():
    states("The altitude of the UAV is 100 m. The altitude of the HAP is 20 km.", {"altitude": 20e3})


def test_sea_level_air_is_not_the_air_of_a_high_flight():
    states("The altitude is 20 km. The air density at sea level is 1.225 kg/m^3.", {"altitude": 20e3})
    states(
        "The altitude is 90 m. The sea-level air density is 1.225 kg/m^3.",
        {"altitude": 90, "air_density": 1.225},
    )


def test_a_row_cites_its_page_and_words_and_says_if_they_were_recognised():
    pages = (Page(1, TOPIC), Page(2, "As before, the length l = 140 m, and so on.", ocr_spans=((0, 40),)))
    row = find_evidence(Document("ship.pdf", pages)).table.row("hull_length")
    assert (str(row.source), row.source.quote, row.note) == ("ship.pdf p. 2", "the length l = 140 m", "OCR")


def test_a_note_mark_after_an_arrays_sides_leaves_their_product():
    states("The HAP is equipped with 8 × 8^[1] antennas.", {"num_antennas": 64})


def test_kilometres_followed_by_metres_are_not_read_as_the_kilometres_alone():
    states("The altitude is 20 km 500 m.", {})


def test_a_few_episodes_under_a_letter_may_be_millions_but_users_are_not():
    table = evidence("| Episodes (M) | 2 |\n| Number of users (K) | 9 |")
    assert (table.values(), [row.value for row in table.candidates]) == ({"num_users": 9}, [2, 2e6])
