"""Words that carry no condition of their own."""

_PLAIN = """
a about above against all also am an and any are around as at be best between by calculate can compare compute
could curve day design do does each estimate find flight fly flying for from get give given hap haps has have
how i if in input inputs is it its keep let many matter matters max maximum me min minimum most much my need
needed needs of on optimal or our over please policy power range require required requirement run should show
solve stratospheric study take tell than that the their them then there this to under us use using versus vs
want we what whats when which will with would you
"""
_FILLER = """
able achieve actually affect after again ahead allow along already answer anything approximately assume
assuming available back beat because been before being better big board both but cannot carry change check
choice close compared consume cost deliver depend did doing done draw during eat efficient else enough even
ever every far fast fastest few first give go going good got guess handle happen heavy help her here high hold
instead into just know large last learn least leave left less let like little ll long look lot low made make
manage may might more must necessary never not now number off ok okay once only other otherwise out overall
own per platform plot possible provide put quick quickly rate re reach really result roughly same say see
serve set share she ship simulate sit size small so some stay step still such sufficient support suppose sure
sweep take thank these thing think those through too total try turn up value vary ve versus very was way well
were where whether while whole work worth yes yet your
"""

#: Usual in a request for a computation. A question with several other words may be about the literature.
PLAIN_WORDS = frozenset(_PLAIN.split())
#: Not worth telling the user that they were passed over.
FILLER_WORDS = PLAIN_WORDS | frozenset(_FILLER.split())
