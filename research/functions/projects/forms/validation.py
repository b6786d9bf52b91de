import re

MIN_PASSPHRASE = 12
NICKNAME_PATTERN = re.compile(r"[a-z][a-z0-9_]{2,15}")
RESERVED = {"root", "support"}
COUNTRY_CODES = {"de": "+49", "fr": "+33", "uk": "+44"}
MANDATORY = ("name", "phone")


class Invalid(ValueError):
    pass


def digits(text: str) -> str:
    """Only the digits of a text."""
    return "".join(character for character in text if character.isdigit())


def is_blank(text: str | None) -> bool:
    """Whether it is None or only white space."""
    return text is None or not text.strip()


def is_strong(passphrase: str) -> bool:
    """Whether it is long enough, and has a digit and a capital letter."""
    has_digit = any(character.isdigit() for character in passphrase)
    has_capital = any(character.isupper() for character in passphrase)
    return len(passphrase) >= MIN_PASSPHRASE and has_digit and has_capital


def is_nickname(text: str) -> bool:
    """Whether all of it matches the pattern and it is not reserved."""
    return NICKNAME_PATTERN.fullmatch(text) is not None and text not in RESERVED


def international(phone: str, country: str) -> str:
    """The country's code followed by the number's digits, less leading zeros."""
    return COUNTRY_CODES[country] + digits(phone).lstrip("0")


def blank_fields(form: dict[str, str]) -> list[str]:
    """The mandatory fields that are absent or blank."""
    return [name for name in MANDATORY if is_blank(form.get(name))]


def cleaned(form: dict[str, str]) -> dict[str, str]:
    """A copy with stripped values, and without the blank ones."""
    return {key: value.strip() for key, value in form.items() if not is_blank(value)}


def postcode(text: str) -> str:
    """Return the digits of a postcode. Raise Invalid unless there are exactly five."""
    code = digits(text)
    if len(code) != 5:
        raise Invalid(text)
    return code


def to_int(text: str, default: int = 0) -> int:
    """The text as a number, or the default if it is none."""
    try:
        return int(text)
    except ValueError:
        return default


def same_phone(first: str, second: str) -> bool:
    """Compare two phone numbers by their digits alone."""
    return digits(first) == digits(second)


def split_name(name: str) -> tuple[str, str]:
    """The first word and the rest, which may be empty."""
    first, _, rest = name.strip().partition(" ")
    return first, rest


def split_list(text: str) -> list[str]:
    """Split at commas, trim and lower each part, and drop the empty ones."""
    parts = [part.strip().lower() for part in text.split(",")]
    return [part for part in parts if part]


def free_nickname(wanted: str, taken: set[str]) -> str:
    """The wanted name if it is free, or else with the lowest number from 2 that makes it so."""
    name = wanted
    number = 2
    while name in taken:
        name = f"{wanted}{number}"
        number += 1
    return name


def obscure(name: str) -> str:
    """Keep the first and the last letter, with "--" between them."""
    return name[0] + "--" + name[-1]


def monogram(name: str) -> str:
    """The upper-case first letter of each word, each followed by a full stop."""
    return "".join(word[0].upper() + "." for word in name.split())


def dial_code(country: str) -> str:
    """Look up a country in any case, and raise Invalid if it is unknown."""
    country = country.lower()
    if country not in COUNTRY_CODES:
        raise Invalid(country)
    return COUNTRY_CODES[country]
