from dataclasses import dataclass
from datetime import datetime
from enum import Enum


class Sport(Enum):
    RUN = "run"
    RIDE = "ride"
    SWIM = "swim"


@dataclass
class Workout:
    started: datetime
    sport: Sport
    metres: float
    minutes: float
    pulse: int | None = None

    def speed(self) -> float:
        """Its kilometres an hour."""
        return self.metres / 1000 / (self.minutes / 60)
