import math

from .model import Address, Parcel, Phase, kilos

HOME_COUNTRY = "NL"
PRICE_PER_KILO = 150
ABROAD_SURCHARGE = 700
HEAVY_KILOS = 20


class WrongPhase(Exception):
    pass


def is_abroad(address: Address) -> bool:
    """Whether it lies outside the home country."""
    return address.country != HOME_COUNTRY


def postage(parcel: Parcel) -> int:
    """The price for each started kilogram, plus the surcharge if it goes abroad."""
    price = math.ceil(kilos(parcel.grams)) * PRICE_PER_KILO
    if is_abroad(parcel.to):
        price += ABROAD_SURCHARGE
    return price


def is_heavy(parcel: Parcel) -> bool:
    """Whether it weighs more than the limit, which is in kilograms."""
    return kilos(parcel.grams) > HEAVY_KILOS


def deliver(parcel: Parcel) -> None:
    """Mark it delivered. Only a parcel in transit can be, and any other raises WrongPhase."""
    if parcel.phase != Phase.IN_TRANSIT:
        raise WrongPhase(parcel.code)
    parcel.phase = Phase.DELIVERED


def declare_lost(parcel: Parcel) -> None:
    """Mark it lost, or raise WrongPhase if it has been delivered."""
    if parcel.phase == Phase.DELIVERED:
        raise WrongPhase(parcel.code)
    parcel.phase = Phase.LOST


def scan_at(parcel: Parcel, depot: str) -> None:
    """Log the depot and set the parcel in transit."""
    parcel.scans.append(depot)
    parcel.phase = Phase.IN_TRANSIT


def last_seen_at(parcel: Parcel) -> str | None:
    """The depot of its last scan, or None before the first."""
    if not parcel.scans:
        return None
    return parcel.scans[-1]


def is_finished(parcel: Parcel) -> bool:
    """Whether it is either delivered or lost."""
    return parcel.phase in (Phase.DELIVERED, Phase.LOST)


def codes_by_city(parcels: list[Parcel]) -> dict[str, list[str]]:
    """The codes of the parcels for each city."""
    groups: dict[str, list[str]] = {}
    for parcel in parcels:
        groups.setdefault(parcel.to.city, []).append(parcel.code)
    return groups


def for_customs(parcels: list[Parcel]) -> list[Parcel]:
    """Return the parcels that go abroad and are not lost."""
    return [parcel for parcel in parcels if is_abroad(parcel.to) and parcel.phase != Phase.LOST]


def van_load(parcels: list[Parcel]) -> float:
    """The kilograms of the parcels in transit."""
    grams = sum(parcel.grams for parcel in parcels if parcel.phase == Phase.IN_TRANSIT)
    return kilos(grams)


def sticker(address: Address) -> str:
    """The street, the city in capitals and the country, on three lines."""
    return f"{address.street}\n{address.city.upper()}\n{address.country}"


def loading_order(parcels: list[Parcel]) -> list[Parcel]:
    """The sturdy parcels only, heaviest first."""
    sturdy = [parcel for parcel in parcels if not parcel.fragile]
    return sorted(sturdy, key=lambda parcel: parcel.grams, reverse=True)


def phase_counts(parcels: list[Parcel]) -> dict[str, int]:
    """How many parcels are in each phase, keyed by the phase's value."""
    counts: dict[str, int] = {}
    for parcel in parcels:
        counts[parcel.phase.value] = counts.get(parcel.phase.value, 0) + 1
    return counts


def visited_depots(parcels: list[Parcel]) -> list[str]:
    """All depots that scanned any of the parcels, sorted and without duplicates."""
    depots = {depot for parcel in parcels for depot in parcel.scans}
    return sorted(depots)
