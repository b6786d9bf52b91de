from dataclasses import dataclass, field
from enum import Enum


class Phase(Enum):
    LABELLED = "labelled"
    IN_TRANSIT = "in transit"
    DELIVERED = "delivered"
    LOST = "lost"


@dataclass
class Address:
    street: str
    city: str
    country: str


@dataclass
class Parcel:
    code: str
    to: Address
    grams: int
    phase: Phase = Phase.LABELLED
    fragile: bool = False
    scans: list[str] = field(default_factory=list)


def kilos(grams: int) -> float:
    """Grams in kilograms."""
    return grams / 1000
