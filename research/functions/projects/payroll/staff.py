from dataclasses import dataclass
from datetime import date
from enum import IntEnum


class Grade(IntEnum):
    JUNIOR = 1
    SENIOR = 2
    LEAD = 3


@dataclass
class Employee:
    badge: int
    name: str
    department: str
    hourly_rate: float
    hired_on: date
    grade: Grade = Grade.JUNIOR
    left_on: date | None = None

    @property
    def is_current(self) -> bool:
        """Whether they still work here."""
        return self.left_on is None
