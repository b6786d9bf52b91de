from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import Enum

LITRES_PER_CAN = 8
FROST_CELSIUS = 2


class Light(Enum):
    SHADE = "shade"
    PARTIAL = "partial"
    SUN = "sun"


@dataclass
class Plant:
    species: str
    light: Light
    litres: float
    watered_on: date
    every_days: int = 3
    hardy: bool = False

    def is_thirsty(self, today: date) -> bool:
        """Whether it is time to water it."""
        return (today - self.watered_on).days >= self.every_days


@dataclass
class Bed:
    light: Light
    row_length: int
    plants: list[Plant] = field(default_factory=list)

    def sow(self, plant: Plant) -> None:
        """Add a plant. Raise ValueError if it wants another light than the bed has."""
        if plant.light != self.light:
            raise ValueError(f"{plant.species} needs {plant.light.value}")
        self.plants.append(plant)

    def water(self, today: date) -> float:
        """Water the thirsty plants today, and return the litres used."""
        total = 0.0
        for plant in self.plants:
            if plant.is_thirsty(today):
                plant.watered_on = today
                total += plant.litres
        return total

    def cans_needed(self, today: date) -> float:
        """The litres of the thirsty plants, counted in cans."""
        litres = sum(plant.litres for plant in self.plants if plant.is_thirsty(today))
        return litres / LITRES_PER_CAN

    def rows(self) -> list[list[Plant]]:
        """The plants split into rows of the bed's row length."""
        size = self.row_length
        return [self.plants[i : i + size] for i in range(0, len(self.plants), size)]

    def at_risk(self, celsius: float) -> list[str]:
        """At or below the frost temperature, the species that are not hardy. Otherwise nothing."""
        if celsius > FROST_CELSIUS:
            return []
        return [plant.species for plant in self.plants if not plant.hardy]

    def weed_out(self, species: str) -> int:
        """Remove every plant of a species and return how many went."""
        before = len(self.plants)
        self.plants = [plant for plant in self.plants if plant.species != species]
        return before - len(self.plants)

    def driest(self) -> Plant:
        """The plant that was watered longest ago."""
        return min(self.plants, key=lambda plant: plant.watered_on)

    def needs_visit(self, today: date) -> bool:
        """Whether at least one plant is thirsty."""
        return any(plant.is_thirsty(today) for plant in self.plants)

    def census(self) -> dict[str, int]:
        """Count the plants of each species."""
        counts: dict[str, int] = {}
        for plant in self.plants:
            counts[plant.species] = counts.get(plant.species, 0) + 1
        return counts


def next_watering(plant: Plant) -> date:
    """The date on which it must be watered again."""
    return plant.watered_on + timedelta(days=plant.every_days)


def sunny_species(beds: list[Bed]) -> set[str]:
    """All species that grow in the sunny beds."""
    return {plant.species for bed in beds if bed.light == Light.SUN for plant in bed.plants}


def first_dry_day(start: date, rainy: set[date]) -> date:
    """The first day after the start that is not rainy."""
    day = start + timedelta(days=1)
    while day in rainy:
        day += timedelta(days=1)
    return day


def stake_label(plant: Plant) -> str:
    """The capitalised species with the light's value in brackets."""
    return f"{plant.species.capitalize()} ({plant.light.value})"
