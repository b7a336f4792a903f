"""One link's budget, from the transmitter's power to a rate."""

import numpy as np

from hapagent.models.propagation import has_rain, total
from hapagent.models.relation import relation, stated
from hapagent.models.terminals import UPLINK, array_at, known
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import Floats
from hapagent.solvers.physics import BOLTZMANN, decibels, from_decibels
from hapagent.solvers.radio.outage import rician_outage
from hapagent.validators.limit import Limit

REFERENCE_TEMPERATURE = 290.0  # K, of noise figures
RAIN_TEMPERATURE = 275.0  # K (ITU-R P.618, section 3)
#: The SNR [dB] below which NR carries nothing, and those above which it gains nothing, down and up.
LOWEST_SNR, HIGHEST_SNR = -10.0, (30.0, 22.0)

_RADIATES = Limit(
    "the radio has power",
    lambda transmit_power: transmit_power > 0,
    "Nothing is left to radiate once the other loads and the radio's circuits are fed. Raise the supply, or "
    "lower the wind.",
)
_ARRIVES = Limit(
    "some signal arrives",
    lambda path_loss: np.logical_not(path_loss > 2500),  # beyond it, the power in watts underflows
    "The path loses {path_loss:value}, so no signal arrives. Change the frequency, or raise the elevation.",
)
_COUNTED_ONCE = Limit(
    "receiver noise counts once",
    lambda noise_figure: noise_figure < 0,
    "{noise_temperature} is the whole system's, so it already holds {noise_figure}. Leave one out, or give "
    "the temperature as --antenna-temperature.",
)


def _rain_in_the_beam(table: Table, options: Options) -> bool:
    return has_rain(table, options) and not options["uplink"] and known("antenna_temperature")(table, options)


@relation("EIRP = density × B", when=stated("eirp_density"))
def eirp(eirp_density: Floats, bandwidth: Floats) -> Floats:
    return eirp_density * bandwidth


@relation(
    "EIRP = P G_t / L_t",
    gives="eirp",
    needs={"array_gain": array_at(uplink=False)},
    options=(UPLINK,),
    limits=(_RADIATES,),
)
def _eirp_of_power(
    transmit_power: Floats,
    transmit_gain: Floats,
    array_gain: Floats | None = None,
    transmit_loss: Floats | None = None,
) -> Floats:
    return np.maximum(transmit_power, 0) * from_decibels(
        total(transmit_gain, array_gain) - total(transmit_loss)
    )


@relation("")
def eirp_density(eirp: Floats, bandwidth: Floats) -> Floats:
    return eirp / bandwidth


@relation("C = EIRP G_r / (L L_other)", needs={"array_gain": array_at(uplink=True)}, limits=(_ARRIVES,))
def received_power(
    eirp: Floats,
    path_loss: Floats,
    other_losses: Floats,
    receive_gain: Floats,
    array_gain: Floats | None = None,
) -> Floats:
    return eirp * from_decibels(total(receive_gain, array_gain) - path_loss - other_losses)


@relation("T_rx = T_0 (F − 1),  T_0 = 290 K")
def receiver_temperature(noise_figure: Floats) -> Floats:
    return REFERENCE_TEMPERATURE * (from_decibels(noise_figure) - 1)


@relation(
    "T = T_antenna + T_rx; rain warms a cold antenna toward 275 K", needs={"rain_loss": _rain_in_the_beam}
)
def noise_temperature(
    antenna_temperature: Floats, receiver_temperature: Floats, rain_loss: Floats | None = None
) -> Floats:
    warming = np.maximum(RAIN_TEMPERATURE - antenna_temperature, 0) * (1 - from_decibels(-total(rain_loss)))
    return antenna_temperature + warming + receiver_temperature


def _by_temperature(table: Table, options: Options) -> bool:
    temperatures = known("noise_temperature", "antenna_temperature", "receiver_temperature")
    return temperatures(table, options) and "noise_psd" not in table


@relation("N = k T B", when=_by_temperature, estimate=True)
@relation(
    "N = k T B",
    when=lambda table, options: table.from_user("noise_temperature") and table.from_user("noise_figure"),
    needs={"noise_figure": stated("noise_figure")},
    limits=(_COUNTED_ONCE,),
    estimate=True,
)
def noise_power(noise_temperature: Floats, bandwidth: Floats) -> Floats:
    return BOLTZMANN * noise_temperature * bandwidth


@relation("G/T = G_r / T", needs={"array_gain": array_at(uplink=True)})
def g_over_t(receive_gain: Floats, noise_temperature: Floats, array_gain: Floats | None = None) -> Floats:
    return total(receive_gain, array_gain) - decibels(noise_temperature)


@relation("C/N_0 = EIRP (G/T) / (L L_other k)", when=stated("g_over_t"))
def cn0(eirp: Floats, path_loss: Floats, other_losses: Floats, g_over_t: Floats) -> Floats:
    return decibels(eirp / BOLTZMANN) - path_loss - other_losses + g_over_t


@relation("C/N_0 = SNR B", gives="cn0")
def _cn0_of_snr(snr: Floats, bandwidth: Floats) -> Floats:
    return snr + decibels(bandwidth)


@relation("SNR = (C/N_0) / B", when=stated("g_over_t", "cn0"))
def snr(cn0: Floats, bandwidth: Floats) -> Floats:
    return cn0 - decibels(bandwidth)


@relation("SNR = C / N", gives="snr")
def _snr_of_powers(received_power: Floats, noise_power: Floats) -> Floats:
    return decibels(received_power / noise_power)


@relation("E_b/N_0 = (C/N_0) / R")
def eb_n0(cn0: Floats, user_rate: Floats) -> Floats:
    return cn0 - decibels(user_rate)


@relation("γ_th = 2^(R/B) − 1", note="Shannon's limit for the rate", estimate=True)
def snr_threshold(user_rate: Floats, bandwidth: Floats) -> Floats:
    nats = user_rate / bandwidth * np.log(2)
    return 10 * nats / np.log(10) + decibels(-np.expm1(-nats))  # 2^(R/B) itself may overflow


@relation("margin = C / sensitivity", when=stated("sensitivity"))
def link_margin(received_power: Floats, sensitivity: Floats) -> Floats:
    return decibels(received_power / sensitivity)


@relation("margin = SNR / γ_th", gives="link_margin")
def _margin_of_snr(snr: Floats, snr_threshold: Floats) -> Floats:
    return snr - snr_threshold


@relation("sensitivity = N γ_th")
def sensitivity(noise_power: Floats, snr_threshold: Floats) -> Floats:
    return noise_power * from_decibels(snr_threshold)


@relation("L_max = EIRP G_r / (L_other sensitivity)", needs={"array_gain": array_at(uplink=True)})
def max_path_loss(
    eirp: Floats,
    other_losses: Floats,
    receive_gain: Floats,
    sensitivity: Floats,
    array_gain: Floats | None = None,
) -> Floats:
    return decibels(eirp / sensitivity) + total(receive_gain, array_gain) - other_losses


@relation("P_out = 1 − Q_1(√(2K), √(2 (K + 1) / margin))")
def outage_probability(link_margin: Floats, rician_k: Floats) -> Floats:
    return rician_outage(from_decibels(link_margin), from_decibels(rician_k))


@relation("η = log2(1 + SNR)")
def spectral_efficiency(snr: Floats) -> Floats:
    return np.log1p(from_decibels(snr)) / np.log(2)


@relation("R = B η", "Shannon 1948")
def shannon_rate(spectral_efficiency: Floats, bandwidth: Floats) -> Floats:
    return spectral_efficiency * bandwidth


@relation(
    "R_NR = α B log2(1 + SNR), from −10 dB up to 30 dB, or 22 dB on the uplink",
    "3GPP TR 36.942, annex A, with the SNR limits of the SHARC simulator",
    options=(UPLINK,),
)
def practical_rate(snr: Floats, bandwidth: Floats, shannon_fraction: Floats, uplink: bool) -> Floats:
    efficiency = spectral_efficiency(np.minimum(snr, HIGHEST_SNR[uplink])) * (snr >= LOWEST_SNR)
    return shannon_fraction * bandwidth * efficiency
