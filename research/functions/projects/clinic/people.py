from dataclasses import dataclass, field
from enum import Enum


class Triage(Enum):
    ROUTINE = 1
    SOON = 2
    EMERGENCY = 3


@dataclass
class Patient:
    surname: str
    weight_kg: float
    height_cm: float
    triage: Triage = Triage.ROUTINE
    allergies: list[str] = field(default_factory=list)
    doctor: str | None = None

    def bmi(self) -> float:
        """The body mass index."""
        return self.weight_kg / (self.height_cm / 100) ** 2


def to_celsius(fahrenheit: float) -> float:
    """Convert a temperature."""
    return (fahrenheit - 32) * 5 / 9
