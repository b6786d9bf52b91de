from dataclasses import dataclass
from enum import Enum

KM_PER_MILE = 1.609


class Fuel(Enum):
    PETROL = "petrol"
    DIESEL = "diesel"
    ELECTRIC = "electric"


@dataclass
class Vehicle:
    plate: str
    fuel: Fuel
    seats: int
    odometer_km: float = 0
    serviced_at_km: float = 0
    driver: str | None = None


def to_miles(km: float) -> float:
    """Convert kilometres to miles."""
    return km / KM_PER_MILE


def tidy_plate(plate: str) -> str:
    """A plate in capitals and without spaces."""
    return plate.upper().replace(" ", "")
