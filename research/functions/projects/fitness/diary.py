from dataclasses import dataclass, field
from datetime import date

from .units import Sport, Workout

WEEKLY_GOAL_MINUTES = 150
METRES_PER_LAP = 400
BURN_PER_MINUTE = {Sport.RUN: 11, Sport.RIDE: 8, Sport.SWIM: 9}
PULSE_LIMITS = (40, 220)
ZONES = ["easy", "steady", "hard", "maximal"]


class BadReading(Exception):
    pass


@dataclass
class Diary:
    athlete: str
    workouts: list[Workout] = field(default_factory=list)

    def of_sport(self, sport: Sport) -> list[Workout]:
        """The workouts of one sport."""
        return [workout for workout in self.workouts if workout.sport == sport]

    def run_kilometres(self) -> float:
        """How far the athlete has run in all."""
        metres = sum(workout.metres for workout in self.of_sport(Sport.RUN))
        return metres / 1000

    def fastest_ride(self) -> Workout | None:
        """The ride with the highest speed, or None without rides."""
        rides = self.of_sport(Sport.RIDE)
        if not rides:
            return None
        return max(rides, key=lambda workout: workout.speed())

    def first_workout(self) -> Workout | None:
        """The one that started earliest, or None."""
        if not self.workouts:
            return None
        return min(self.workouts, key=lambda workout: workout.started)

    def minutes_by_date(self) -> dict[date, float]:
        """The minutes trained on each date."""
        totals: dict[date, float] = {}
        for workout in self.workouts:
            day = workout.started.date()
            totals[day] = totals.get(day, 0) + workout.minutes
        return totals

    def minutes_to_goal(self) -> float:
        """What is still missing of the weekly goal, or 0 once it is reached."""
        done = sum(workout.minutes for workout in self.workouts)
        return max(0, WEEKLY_GOAL_MINUTES - done)

    def mean_pulse(self) -> int:
        """The rounded average pulse, over the workouts that have one."""
        pulses = [workout.pulse for workout in self.workouts if workout.pulse is not None]
        return round(sum(pulses) / len(pulses))

    def enter(self, workout: Workout) -> None:
        """Add a workout. Raise BadReading if it has a pulse outside the limits."""
        low, high = PULSE_LIMITS
        if workout.pulse is not None and not low <= workout.pulse <= high:
            raise BadReading(workout.pulse)
        self.workouts.append(workout)

    def during(self, first: date, last: date) -> list[Workout]:
        """The workouts that started from the first to the last day, inclusive."""
        return [workout for workout in self.workouts if first <= workout.started.date() <= last]

    def burned(self) -> float:
        """The calories of all workouts, by their minutes and their sport's rate."""
        return sum(workout.minutes * BURN_PER_MINUTE[workout.sport] for workout in self.workouts)

    def active_days(self) -> int:
        """On how many different dates there was a workout."""
        return len({workout.started.date() for workout in self.workouts})

    def dry_speeds(self) -> list[float]:
        """The speeds of all workouts but the swims."""
        return [workout.speed() for workout in self.workouts if workout.sport != Sport.SWIM]


def laps(workout: Workout) -> float:
    """Its distance in laps."""
    return workout.metres / METRES_PER_LAP


def zone_for(effort: float) -> str:
    """The zone of an effort from 0 to 99. Each zone is 25 wide."""
    return ZONES[int(effort // 25)]


def keenest(diaries: list[Diary]) -> str:
    """The athlete with the most workouts."""
    best = max(diaries, key=lambda diary: len(diary.workouts))
    return best.athlete
