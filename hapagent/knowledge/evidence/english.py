"""The English that reading needs, whatever the parameter. A parameter's own words are in the catalogue."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: A citation, as the readers give it.
CITATION = r"\[(?:\d[\d, –-]*|ref)\]"

DETERMINERS = _words("a an the each every all its their our this these those both any one")
PREPOSITIONS = _words("of for at in on per between from by over across under within to during along above")
COPULAS = _words("is are was were be been being equals remains stays")
CAPS = _words("limited capped restricted constrained bounded")
ASSIGNING = COPULAS | CAPS | _words("= : ≈ set fixed equal to as")
#: What may stand between a name and its value: "is assumed to be fixed at about".
LINKS = (
    COPULAS
    | CAPS
    | _words(
        """= : ≈ ≃ ~ ≜ , ( [ — – - → of to as at by equal set fixed assumed chosen taken given selected
        kept held considered configured defined specified initialized initialised estimated about
        approximately approx roughly around nearly respectively also then thus here there now all both will
        would can shall has have a an constant uniformly initially i.e. namely only just empirically
        simply still maintained measured found calculated computed determined supposed same identical equally
        individually commonly normally first further starts defaults comes amounts stands modeled modelled
        obtained expected designed rated unchanged preset predefined setted tuned takes"""
    )
)
VERBS = _words(
    """set sets setting assume assumes assuming consider considers considering use uses using used
    choose chose take takes fix let has have having had employ employs adopt adopts adopting suppose
    select keep gives give yields requires require provides provide achieves reaches shows show include
    includes including denote denotes represent represents serves serve serving contains comprises
    features measures carries apply"""
)
#: Words that no name runs across.
BREAKS = (
    COPULAS
    | VERBS
    | _words(
        """and or but with yet whether while whereas where when if that which whose who we it they
        there as so than since because then thus hence therefore also i.e. e.g. respectively namely
        here can will may not"""
    )
)
#: Words that may trail a name without changing it: "transmit power level".
LIGHT = _words(
    """value values level parameter setting constraint limit budget used considered employed adopted
    available overall class capability requirement specification resource"""
)
#: Words that leave any name what it is.
NEUTRAL = LIGHT | _words(
    """total nominal default fixed constant same common equal identical given assumed design designed
    baseline reference rated operating operational operation system simulation simulated network model
    chosen selected maximum allowed allowable permissible available number overall approximate
    estimated actual final optimal optimized optimum proposed resulting corresponding steady consistent
    uniform certain specific particular desired required intended preset predefined each meter metre
    vehicle prototype autonomous true mission flight flying target operate run entire whole main single
    individual respective allocated assigned shared supplied environment scenario experiment study paper"""
)
#: "The effect of the learning rate" is about the learning rate, as "the power of the noise" is not.
TRANSPARENT = _words(
    "effect impact influence choice case consist function term hull envelope spheroid ellipsoid"
)
#: Who flies. Their names leave a name what it is, and the first set is whom hapagent is for.
HIGH_PLATFORMS = _words("hap airship blimp aerostat dirigible ship platform")
PLATFORMS = HIGH_PLATFORMS | _words(
    """uav aav uas drone quadrotor quadcopter multirotor aircraft airplane plane satellite cubesat
    spacecraft leo abs dbs aerial unmanned"""
)
#: A platform may be one of these too, as a "UAV user" is. It cannot be its own rotor.
ROLES = _words("bs user device sensor node terminal vehicle antenna relay ris irs")
#: Words that make any name another quantity's: "altitude error", "bandwidth step".
DERIVED = _words(
    """change difference error increase decrease increment step variation deviation range ratio
    resolution accuracy margin gain loss reduction spacing interval tolerance offset additional extra
    normalized normalised relative fraction uncertainty excess
    threshold legal regulatory"""
)
#: Nouns for quantities. A value that one of them names is not in need of a name.
PURE_NUMBERS = _words(
    "exponent probability coefficient factor ratio index efficiency number set matrix vector"
)
LENGTHS = _words("radius distance range span wingspan chord spacing thickness depth wavelength")
MEASURES = (
    PURE_NUMBERS
    | LENGTHS
    | _words(
        """gain loss mass weight area time duration snr sinr rate temperature capacity size angle
        energy pressure latency delay period force lift interference"""
    )
)
#: Those of them that an author might use for a parameter, as in "step size" or "vertical distance".
VAGUE_MEASURES = PURE_NUMBERS | _words("size rate range distance capacity weight")
COUNTING = _words("number total maximum training")
#: Nouns that are counted, and that own quantities.
THINGS = _words("user ue device node sensor terminal receiver antenna element episode channel blade vehicle")
ACTORS = PLATFORMS | THINGS | {"bs"}
SHORT_NOUNS = ACTORS | _words("lr nf pa uplink downlink bandwidth transmit receive number")
SYNONYMS = {
    spelling: word
    for word, spellings in {
        "transmit": "tx transmission transmitting transmitted emission emitted sending transmittal",
        "power": "pwr",
        "noise": "noisy",
        "maximum": "max maximal peak largest highest top",
        "minimum": "min minimal lowest smallest",
        "number": "no num count amount quantity",
        "user": "ue gu gus gue vue cue cu mu ut subscriber",
        "device": "ud gd md wd td smd iotd",
        "node": "gn sn",
        "speed": "velocity",
        "center": "centre",
        "cruise": "cruising",
        "hap": "haps hapss",
        "bs": "bss gbs gnb enb",
        "rician": "rice ricean",
        "frequency": "freq frequencies",
        "efficiency": "efficiencies efficient",
        "density": "densities",
        "spectral": "spectrum",
        "discount": "discounting discounted",
        "diameter": "dia",
        "antenna": "antennae",
        "uplink": "ul",
        "downlink": "dl",
        "bandwidth": "bw bandwith",
        "receive": "rx receiving",
    }.items()
    for spelling in spellings.split()
}
