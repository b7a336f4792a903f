"""Parameters that any radio link has."""

from hapagent.parameters.parameter import Parameter, Wording
from hapagent.parameters.units import COUNT, FRACTION, FREQUENCY, GAIN, POWER, POWER_DENSITY

_NOISE = (
    "receiver receive received user bs device additive white gaussian thermal awgn average channel power "
    "sided environmental ambient background"
)

PARAMETERS = (
    Parameter(
        "carrier_frequency",
        "Carrier frequency",
        FREQUENCY,
        (1e6, 1e13),
        (1e8, 1e11),
        "radio",
        aliases=(
            "carrier frequency",
            "center frequency",
            "centre frequency",
            "operating frequency",
            "frequency",
        ),
        symbols=("f_c",),
        cues=("carrier", "band"),
        wording=Wording(
            names="central frequency|working frequency|transmit frequency|frequency of operation|"
            "rf frequency|frequency band",
            loose="frequency|carrier|band",
            owners="radio link antenna",
            strangers="cpu processor server intel amd core gpu computer pc",
            beside="signal communication downlink uplink ka ku mmwave ism band channel wave radio",
            others="clock doppler sampling computing computation update subcarrier resonance",
            before=r"(?:operat\w+|work\w+|cent(?:e?red)|transmi\w+|links?|communicat\w+|"
            r"band(?:width)?|channel) (?:at|on|in(?: the)?)",
            after=r"(?:(?:mmwave|mimo|radio|wireless|ism) )+(?:channel|link|system|band)\b",
            plausible=(3e7, 1e13),
            unmistakable=(4e8, 1e12),
        ),
    ),
    Parameter(
        "bandwidth",
        "System bandwidth",
        FREQUENCY,
        (1, 1e11),
        group="radio",
        aliases=("bandwidth", "system bandwidth", "channel bandwidth"),
        symbols=("B", "B_w", "W"),
        cues=("wide", "spectrum", "channel"),
        wording=Wording(
            names="bandwidth capacity|available spectrum|total spectrum|channel width",
            symbols="BW",
            strangers="subcarrier subchannel subband rb prb optical fso",
            beside="communication signal transmit spectrum link uplink downlink wireless",
            others="block coherence doppler guard memory control loop backhaul fronthaul",
            before="occup(?:y|ies)|spectrum of",
            after=r"wide (?:channel|band)|of spectrum|"
            r"(?<=[Mk]Hz )(?:spectrum|channel\b(?! spac))|(?:is|are) shared",
            plausible=(1e3, 1e11),
            unmistakable=(1e6, 1e10),
            maximum="same",
        ),
    ),
    Parameter(
        "num_antennas",
        "Number of antenna elements",
        COUNT,
        (1, 1e6),
        group="radio",
        aliases=("number of antennas", "antennas", "antenna elements"),
        symbols=("N_t",),
        cues=("array", "elements", "antenna", "element"),
        wording=Wording(
            names="array elements|array size|antenna array size|antenna array|planar array|linear array|"
            "upa|ula|ura|upa size|ula size|antenna configuration",
            loose="elements|array",
            owners="bs transmitter",
            strangers="user device eavesdropper eve jammer ris irs surface",
            beside="transmit uniform",
            others="reflecting reflective row column horizontal vertical width length axis side dimension",
            after=r"(?:antenna|element) (?:[\w-]+ ){0,3}?(?:array|ula|upa|bs|base station|uav|haps?)\b",
            topic="antenna|array|ula|upa",
            plausible=(2, 1e6),
            maximum="same",
        ),
    ),
    Parameter(
        "num_users",
        "Number of users",
        COUNT,
        (0, 1e9),
        group="radio",
        aliases=("number of users", "users"),
        symbols=("K",),
        cues=("user", "terminals", "ue", "ues", "subscribers"),
        wording=Wording(
            names="iot devices|ground devices|mobile devices|wireless devices|ground nodes|sensor nodes|"
            "iot nodes|ground terminals|energy receivers|mobile stations",
            loose="devices|nodes|terminals|receivers|sensors|clients|vehicles",
            strangers="layer input output cluster group beam",
            beside="ground iot mobile wireless smart terrestrial single antenna active legitimate "
            "randomly uniformly distributed static stationary vehicular end terminal user sensing sensor",
            others="row each edge scheduled eavesdropping covered",
            topic="wireless|communicat|radio|iot|uplink|downlink",
            plausible=(2, 1e9),
            maximum="same",
        ),
    ),
    Parameter(
        "transmit_power",
        "Radiated power, or its cap",
        POWER,
        (1e-9, 1e6),
        group="radio",
        aliases=("transmit power", "transmission power", "tx power"),
        symbols=("P_t", "P_max"),
        cues=("rf", "radiate", "radiated", "transmit"),
        wording=Wording(
            names="radiated power|transmitter power|rf power|uplink power|downlink power|"
            "offloading power|uploading power|broadcast power",
            loose="power budget|maximum power",
            in_decibels="power|output power|P",
            symbols="P_tx P_tr",
            strangers="jammer interferer eavesdropper motor engine panel solar battery optical fso laser",
            beside="bs user device sensor node terminal iot source radio downlink uplink",
            others="jamming leaked leakage interference pilot circuit noise consumption",
            before=r"(?:transmit(?:s|ting)?|broadcasts?)(?: \w+){0,2} (?:at|with|using)"
            r"(?:(?: \w+){0,3} power(?: level)?(?: of)?)?|radiates|transmits",
            topic="transmit",
            plausible=(1e-5, 1e6),
        ),
    ),
    Parameter(
        "comm_power",
        "Cap on the radio's whole electrical power",
        POWER,
        (0, 1e7),
        group="radio",
        aliases=("communication power",),
        symbols=("P_com",),
        cues=("radio", "comms", "comm", "communications"),
    ),
    Parameter(
        "noise_power",
        "Noise power over the bandwidth",
        POWER,
        (1e-25, 1e-1),
        group="radio",
        aliases=("noise power", "noise variance", "noise floor"),
        symbols=("σ^2", "N_0"),
        cues=("noise",),
        depends_on=("bandwidth", "noise_psd", "noise_figure"),
        wording=Wording(
            names="noise power spectral density|noise level|awgn power|awgn variance|thermal noise|"
            "background noise|gaussian noise|white noise|noise intensity",
            loose="noise|awgn",
            symbols="σ σ_*^2 P_n P_noise",
            beside=_NOISE,
            others="interference",
            plausible=(1e-19, 1e-3),
        ),
    ),
    Parameter(
        "noise_psd",
        "Noise power spectral density",
        POWER_DENSITY,
        (1e-25, 1e-6),
        group="radio",
        aliases=("noise power spectral density", "noise spectral density", "noise psd", "noise density"),
        symbols=("N_0",),
        cues=("noise",),
        wording=Wording(
            names="noise power|noise|awgn|noise variance|noise level|noise floor|noise spectrum|"
            "awgn density|awgn psd|awgn power",
            loose="power spectral density|psd|spectral density",
            symbols="*",
            others="transmit interference jamming signal eirp",
            before=r"noise\b\D{0,45}",
            plausible=(1e-25, 1e-9),
            beside=_NOISE,
        ),
    ),
    Parameter(
        "noise_figure",
        "Noise figure of the receiver",
        GAIN,
        (0, 60),
        (0, 15),
        "radio",
        aliases=("noise figure",),
        symbols=("NF",),
        cues=("nf",),
        wording=Wording(
            names="noise factor|nf",
        ),
    ),
    Parameter(
        "rician_k",
        "Rician K-factor",
        GAIN,
        (-40, 60),
        group="radio",
        aliases=("rician factor", "rician k-factor", "rician k factor", "k-factor", "rice factor"),
        symbols=("κ", "K"),
        cues=("rician", "k"),
        wording=Wording(
            names="rician k|rician parameter|rician coefficient",
            beside="fading channel link",
            before=r"rician(?: fading)?(?: channels?)?(?: with|,)?(?= \(?[Kκ] ?=)",
            topic="rician",
        ),
    ),
    Parameter(
        "pa_efficiency",
        "Efficiency of the power amplifier, 1/ξ",
        FRACTION,
        (0.01, 1),
        (0.1, 0.8),
        "radio",
        aliases=("power amplifier efficiency", "amplifier efficiency", "pa efficiency"),
        cues=("amplifier", "amplifiers", "pa"),
        wording=Wording(
            names="drain efficiency|hpa efficiency|amplifier efficiency factor|"
            "amplifier efficiency coefficient",
            reciprocals="amplifier inefficiency|pa inefficiency|amplifier inefficiency factor|"
            "amplifier inefficiency coefficient|reciprocal of amplifier efficiency|"
            "inverse of amplifier efficiency",
        ),
    ),
)
