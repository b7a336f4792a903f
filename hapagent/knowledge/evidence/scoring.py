"""What speaks for and against a reading as the document's own nominal value. `weights` says how much."""

import math
import re

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.context import context_features
from hapagent.knowledge.evidence.names import WORDINGS
from hapagent.knowledge.evidence.readings import Reader, Reading
from hapagent.parameters.units import COUNT

NEAR, PARAGRAPH = 200, 1000  # characters


def _any_of(words: str) -> re.Pattern[str]:
    """A pattern for any of these whole words, which may be patterns themselves; `_` is a space."""
    return re.compile(rf"\b(?:{'|'.join(words.split()).replace('_', ' ')})(?!\w)", re.IGNORECASE)


_PLATFORM = "|".join(sorted(english.PLATFORMS))
_SET_UP = _any_of(
    r"""we_(?:\w+_)?(?:set|use|consider|assume|adopt|choose|chose|fix|take|select|employ|train|simulate|run)\w*
    we_(?:\w+_)?(?:generate|deploy|place|distribute|configure|initiali[sz]e|utili[sz]e)d? assume_that
    (?:simulation|experiment)s?_(?:are_|were_|is_)?(?:use[sd]?|run|conducted|performed|carried)
    (?:is|are|was|were)_(?:\w+ly_)?(?:set|fixed|assumed|chosen|considered|taken|selected|trained|equipped)
    (?:is|are|was|were|been)_(?:\w+ly_)?(?:configured|distributed|deployed|composed)
    are_(?:placed|located|scattered)
    (?:random|uniform)ly_(?:distributed|deployed|placed|located) a_total_of unless default baseline nominal
    our_(?:simulation|experiment|design|setup|system)s?
    (?:in|for)_(?:the|this|all)_(?:simulation|experiment)s?"""
)
_AT_HAND = _any_of(
    rf"""(?:the|our|this|each)_(?:\w+_)?(?:{_PLATFORM}|haps|hull|envelope|design)
    (?:the|our|this|each)_(?:\w+_)?(?:system|network|bs|array|upa|agent|training)
    each_(?:user|device|sensor|node|ue) airship blimp hull ^training each_experiment"""
)
_AT_LARGE = _any_of(rf"(?<!the_)(?<!all_)(?!(?-i:HAPS))(?:{_PLATFORM})s")
_DEFAULT = _any_of(
    """unless by_default default_values? throughout
    (?:following|subsequent|remaining)_(?:simulation|experiment)s"""
)
_PRONOUN = _any_of("^it ^its ^they ^their")
_ONE_CASE = _any_of(r"^when if(?!_no|_there_is_no) in_this_(?:case|figure|example) ^(?:at|with)_\S+_?=_?\d+$")
_IN_A_FIGURE = _any_of(r"(?<!shown_)in_Fig(?:ure|\.)_?\d+,")
_ON_A_FIGURE = re.compile(
    r"\bIn Fig|\bFig\S* ?[^ ]* (?:\w+ )?(?:show|illustrate|depict|plot|present|compare|demonstrate)s\b"
)
_CONDITION = _any_of("when whereas")
_RESULT = _any_of(
    r"""compare[sd]? (?<!no_)(?<!not_)\w+_than(?!_air) saves? achieves versus vs increas\w+ decreas\w+
    improv\w+ reduc\w+ outperform\w* converg\w+ observe\w* seen varie[sd] vary\w* instead would could
    variant plot\w* Figs? Figure_\d+ optimal optimum peaks needs too suppose asked"""
)
_EXAMPLE = _any_of(
    r"""e\.g\. for_comparison for_example for_instance such_as (?<!consider_a_)typical(?:ly)?
    usually generally often say commercial_air\w+ supports"""
)
_COUNTING = _any_of(
    r"train\w* collects? consists?_of compris\w+ contains? has there_are serves? runs?_for carries employs"
)
_PAST = _any_of(r"had was_an? operated flew in_(?:19|20)\d\d (?:19|20)\d\d\)")
_OTHER_WORK = _any_of(
    r"""et_al authors? (?:previous|prior|earlier|existing|related)_(?:work|stud|design)\w*
    (?-i:[A-Z])\w+(?:_airship)?_\[(?:\d+|ref)\],?_(?:is|was|has|had|measures|flies|flew)
    (?<!as_)(?<!given_)(?<!used_)in_(?:Ref\.?_)?\[(?:\d+|ref)\]"""
)
_KNOWN_CRAFT = _any_of(
    r"""airliners? (?-i:Zephyr|Helios|Pathfinder|HALE-D|HiSentinel\w*|Stratobus|Sunglider|HAWK30|Aquila)
    (?-i:PHASA-35|Loon|Sceye|ISIS|Solar_Impulse|Odysseus|Global_(?:Hawk|Observer))
    (?-i:Hindenburg|Airlander|Goodyear)"""
)
_TEST_ARTICLE = _any_of(r"sub.?scale scaled?.(?:down_)?model demonstrator wind.tunnel 1:\d+")
_ADOPTED = _any_of(r"we our following according same similar based as_\w+ed_in (?:adopted|taken)_from")
_LAW = _any_of(r"regulat\w+ legal\w* FAA FCC ITU(?!-) WRC EASA prohibit\w* by_law by_(?:TS|ETSI|EN)_\d+")
_CAPTION = re.compile(r"Fig(?:ure|\.)? ?(?:\d+(?:\.\d+)?[.:]|:) ", re.IGNORECASE)
_PANEL = re.compile(r"\([a-h]\) \S+ ?=")
_CITATION = re.compile(rf"(?!\[0){english.CITATION}")  # [0] stands for a note mark


def is_anothers(reading: Reading, reader: Reader) -> bool:
    """Whether the sentence reports other people's work or a regulation."""
    if reading.label.form == "table":
        return False
    (start, end), text = reading.statement.scope, reader.texts[reading.page]
    aside = text.find(", which ", reading.label.end, end)
    before = _antecedent(reading, text)
    sentence = before + text[start : end if aside < 0 else aside]
    crafts, title = _KNOWN_CRAFT.findall(before + text[start : reading.label.end]), reader.texts[0][:NEAR]
    cited = _OTHER_WORK.search(sentence) or _CITATION.match(sentence)
    reported = cited or any(craft not in title.partition("\n")[0] for craft in crafts)
    return bool(
        (reported and not _ADOPTED.search(sentence))
        or (_LAW.search(sentence) and not _SET_UP.search(sentence))
    )


def _antecedent(reading: Reading, text: str) -> str:
    """The text before a sentence that opens with a pronoun."""
    start, end = reading.statement.scope
    return text[max(reading.block[0], start - NEAR) : start] if _PRONOUN.match(text[start:end]) else ""


def features(reading: Reading, reader: Reader, around: list[Reading]) -> tuple[str, ...]:
    """around: the named readings before and after it on its page"""
    statement, usual = reading.statement, reading.naming.parameter.usual
    near = [
        each
        for each in around
        if each.block == reading.block or abs(each.statement.quantity.start - statement.quantity.start) < NEAR
    ]
    is_prose = reading.label.form != "table"
    in_background = is_prose and reader.sections.at(reading.page, reading.block[0]).sort == "background"
    owners = reading.naming.words & english.ACTORS or {reading.subject} & english.PLATFORMS
    before = reader.texts[reading.page][statement.scope[0] : statement.quantity.start]
    in_sentence = (each for each in near if each.statement.scope == statement.scope)
    namesakes = [each for each in in_sentence if each.name == reading.name and each.value != reading.value]
    holds = {
        **(context_features(reading, reader) if reading.tie == "context" else _naming(reading, reader, near)),
        **(_sentence_features(reading, reader) if is_prose else {}),
        f"a {statement.doubt}": statement.doubt in ("list", "range", "bound", "change"),
        "maximum": is_maximum(reading),
        "an upper bound": is_maximum(reading) and WORDINGS[reading.name].maximum == "bound",
        "another craft's": bool(owners & english.PLATFORMS) and english.HIGH_PLATFORMS.isdisjoint(owners),
        "unusual": usual is not None and not usual[0] <= reading.value <= usual[1],
        "unnamed, beside a named one": reading.tie == "context" and bool(namesakes),
        "an aside": before.rfind("(") > before.rfind(")") and (reading.tie == "context" or bool(namesakes)),
        "among other parameters": len({each.name for each in near}) >= 3 and not in_background,
        "the high platform's": not english.HIGH_PLATFORMS.isdisjoint(owners),
        "the current design's": bool(reading.design) and not statement.doubt,
    }
    return tuple(feature for feature, present in holds.items() if present)


def _naming(reading: Reading, reader: Reader, near: list[Reading]) -> dict[str, bool]:
    naming = reading.naming
    namesakes = [each.name for each in near if each.name in WORDINGS[reading.name].apart_from]
    return {
        reading.label.form: True,
        "qualified name": naming.fit == "qualified",
        "qualified definition": naming.fit == "qualified" and reading.tie == "definition",
        "loose name": naming.loose,
        "defined symbol": reading.tie == "definition",
        "customary symbol": reading.tie == "custom",
        "a total": "total" in naming.words,
        "for each": "each" in naming.words,
        "the receiver's": "receive" in naming.words and "receive" not in reading.name,
        "one of a series": any(_continues(reading, each, reader.texts[reading.page]) for each in near),
        "beside its namesakes": naming.loose
        and reading.tie == "name"
        and any(map(reader.is_on_topic, namesakes)),
        "off topic": naming.loose and not reader.is_on_topic(reading.name),
    }


def _continues(reading: Reading, other: Reading, text: str) -> bool:
    """The same words with another value, close by and outside a table, as in a figure's legend."""
    close = abs(other.statement.quantity.start - reading.statement.quantity.start) < NEAR // 2
    alike = other.label.text == reading.label.text and other.statement.scope != reading.statement.scope
    return (
        close
        and alike
        and not _SET_UP.search(text, *reading.statement.scope)
        and other.block != reading.block
        and other.design == reading.design
        and not other.statement.doubt
        and not math.isclose(other.value, reading.value, rel_tol=0.02)
    )


def _needs_an_owner(reading: Reading, text: str) -> bool:
    """Whether the value counts only if its sentence names an owner, as "2 m long" does."""
    label = reading.label
    if reading.tie == "idiom":
        return bool(WORDINGS[reading.name].owners)
    return (
        label.form == "mention"
        and text.endswith(("at ", "At "), 0, label.start)
        and not label.text.startswith("the")
        and len(reading.naming.words) == 1
    )


def _names_an_owner(reading: Reading, sentence: str) -> bool:
    on_topic = re.search(WORDINGS[reading.name].topic, sentence.lower())
    ours = reading.tie != "idiom" and (_SET_UP.search(sentence) or _AT_HAND.search(sentence))
    return bool(on_topic or ours or _PRONOUN.match(sentence))


def _sentence_features(reading: Reading, reader: Reader) -> dict[str, bool]:
    text, section = reader.texts[reading.page], reader.sections.at(reading.page, reading.block[0]).sort
    sentence = text[slice(*reading.statement.scope)]

    def says(*patterns: re.Pattern[str]) -> bool:
        return any(pattern.search(sentence) for pattern in patterns)

    lead_in, start = text[reading.statement.scope[0] : reading.label.end], reading.label.start
    in_a_caption = _CAPTION.match(text, reading.block[0]) or _PANEL.match(sentence)
    one_case = bool(_ONE_CASE.search(lead_in) or in_a_caption)
    on_a_figure = bool(_ON_A_FIGURE.search(text, max(reading.block[0], start - PARAGRAPH), start))
    is_result = bool(_RESULT.search(_IN_A_FIGURE.sub("", sentence)) or _CONDITION.search(lead_in))
    set_up = says(_SET_UP) and not one_case and not says(_IN_A_FIGURE)
    in_passing = reading.label.form == "mention"
    counted = in_passing and reading.naming.parameter.kind is COUNT and not set_up and reading.tie != "idiom"
    return {
        "the default": says(_DEFAULT),
        "no owner in sight": _needs_an_owner(reading, text) and not _names_an_owner(reading, sentence),
        "results section": section == "results" and not (on_a_figure or says(_DEFAULT)),
        "background section": section == "background" and not re.search(r"\b(?:[Ww]e|[Oo]ur)\b", sentence),
        "counted": counted,
        "counted in passing": counted and not says(_COUNTING),
        "about the system at hand": in_passing and says(_AT_HAND),
        "about such systems at large": in_passing and not counted and not set_up and says(_AT_LARGE),
        "cited or past": in_passing and not set_up and says(_CITATION, _PAST),
        "a case or a result": not set_up and (one_case or is_result),
        "one figure's": not (one_case or says(_DEFAULT)) and on_a_figure,
        "a test article's": bool(_TEST_ARTICLE.search(_antecedent(reading, text) + lead_in)),
        "in a caption": bool(in_a_caption),
        "an example": bool(_EXAMPLE.search(lead_in)),
    }


def is_maximum(reading: Reading) -> bool:
    capped = "maximum" in reading.naming.words or reading.statement.doubt == "cap"
    return capped and WORDINGS[reading.name].maximum != "same"
