import pytest

from zeck.support.checks import parse_whole_number


def test_numbers_as_people_type_them():
    for text in (
        "1000000",
        " 1e6 ",
        "1E+6",
        "1_000_000",
        "1,000,000",
        "1 000 000",
        "10**6",
        "1000000.0",
        "0.1e7",
    ):
        assert parse_whole_number(text) == 10**6
    assert parse_whole_number("1e100") == 10**100
    for text in ("", "2.5", "1,5", "1e-3", "ten", "nan", "inf", "1e99999999", "0", "-3", "True"):
        with pytest.raises(ValueError, match="whole number"):
            parse_whole_number(text)
    with pytest.raises(ValueError, match="decimals or thousands"):
        parse_whole_number("1.000")
