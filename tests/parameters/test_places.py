import pytest

from hapagent.errors import Refusal
from hapagent.parameters.places import find_place, places_named


@pytest.mark.parametrize(
    ("name", "latitude", "longitude"),
    [
        ("Tokyo", 35.7, 139.7),
        ("東京", 35.7, 139.7),
        ("LONDON", 51.5, -0.1),
        ("London, Ontario", 43.0, -81.2),
        ("sao paulo", -23.5, -46.6),
        ("São Paulo, Brazil", -23.5, -46.6),
        ("Tromso", 69.6, 19.0),
        ("München", 48.1, 11.6),
        ("Bombay", 19.1, 72.9),
        ("New York", 40.7, -74.0),
        ("Washington, D.C.", 38.9, -77.0),
        ("Roswell, New Mexico", 33.4, -104.5),
        ("roswell nm usa", 33.4, -104.5),
        ("Saint Petersburg", 59.9, 30.3),
        ("st. petersburg FL", 27.8, -82.7),
        ("Washington", 38.9, -77.0),
        ("Buenos Aires", -34.6, -58.4),
        ("Singapore", 1.3, 103.8),
        ("Cambridge UK", 52.2, 0.1),
    ],
)
def test_a_place_is_found_whatever_its_case_accents_or_language(name, latitude, longitude):
    place = find_place(name)
    assert (place.latitude, place.longitude) == pytest.approx((latitude, longitude), abs=0.15)


def test_a_country_stands_at_its_centre_of_population_and_has_an_area():
    kenya = find_place("kenya")
    assert abs(kenya.latitude) < 2 and "centre of population" in kenya.name
    assert kenya.area == pytest.approx(580e9, rel=0.01)
    assert abs(find_place("Fiji").longitude) > 177


def test_a_name_that_like_places_share_is_refused_with_each_of_them():
    with pytest.raises(Refusal, match=r"Georgia.*New Mexico|New Mexico.*Georgia"):
        find_place("Roswell")


@pytest.mark.parametrize("name", ["", "|", "Xyzzyville", "Tokyo, France", "a " * 5000])
def test_an_unknown_place_is_refused(name):
    assert not places_named(name)
    with pytest.raises(Refusal, match="No place is known"):
        find_place(name)
