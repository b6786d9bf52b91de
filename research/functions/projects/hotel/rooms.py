from dataclasses import dataclass, field
from datetime import date
from enum import Enum

CLEANING_FEE = 30
LONG_STAY_NIGHTS = 7
RATES = {"single": 80, "double": 120, "suite": 250}


class State(Enum):
    REQUESTED = 1
    CONFIRMED = 2
    CHECKED_IN = 3
    CANCELLED = 4


@dataclass
class Booking:
    guest: str
    room_type: str
    arrival: date
    departure: date
    state: State = State.REQUESTED
    extras: dict[str, int] = field(default_factory=dict)

    @property
    def nights(self) -> int:
        """How many nights the guest stays."""
        return (self.departure - self.arrival).days

    def room_cost(self) -> int:
        """The nightly rate of the room's type times the nights, plus the cleaning fee."""
        return RATES[self.room_type] * self.nights + CLEANING_FEE

    def check_in(self) -> None:
        """Check the guest in. Raise RuntimeError unless the booking is confirmed."""
        if self.state != State.CONFIRMED:
            raise RuntimeError("the booking is not confirmed")
        self.state = State.CHECKED_IN

    def is_active(self) -> bool:
        """Whether it has not been cancelled."""
        return self.state != State.CANCELLED

    def overlaps(self, other: "Booking") -> bool:
        """Whether the two stays share a night."""
        return self.arrival < other.departure and other.arrival < self.departure

    def cleaning_charge(self) -> int:
        """Nothing for a long stay, and otherwise the cleaning fee."""
        if self.nights >= LONG_STAY_NIGHTS:
            return 0
        return CLEANING_FEE

    def charge(self, item: str, price: int) -> None:
        """Add the price to what is owed for this extra."""
        self.extras[item] = self.extras.get(item, 0) + price

    def extras_total(self) -> int:
        """Return the cost of all extras."""
        return sum(self.extras.values())

    def covers(self, day: date) -> bool:
        """Whether the day is from the arrival up to, but not including, the departure."""
        return self.arrival <= day < self.departure

    def confirm(self) -> bool:
        """Confirm a requested booking and return True. Any other is left alone, and gives False."""
        if self.state != State.REQUESTED:
            return False
        self.state = State.CONFIRMED
        return True

    def change_room(self, room_type: str) -> None:
        """Switch to another type of room, given in any case. An unknown type raises ValueError."""
        room_type = room_type.lower()
        if room_type not in RATES:
            raise ValueError(f"unknown room type {room_type}")
        self.room_type = room_type


def arrivals(bookings: list[Booking], day: date) -> list[str]:
    """The guests of the confirmed bookings that arrive on a day, sorted by name."""
    guests = [
        booking.guest
        for booking in bookings
        if booking.state == State.CONFIRMED and booking.arrival == day
    ]
    return sorted(guests)


def nights_by_guest(bookings: list[Booking]) -> dict[str, int]:
    """The nights that each guest has booked, not counting cancelled bookings."""
    totals: dict[str, int] = {}
    for booking in bookings:
        if booking.state != State.CANCELLED:
            totals[booking.guest] = totals.get(booking.guest, 0) + booking.nights
    return totals


def affordable_types(budget: int) -> list[str]:
    """The room types whose rate is within the budget, cheapest first."""
    types = [room_type for room_type, rate in RATES.items() if rate <= budget]
    return sorted(types, key=lambda room_type: RATES[room_type])


def next_arrival(bookings: list[Booking], today: date) -> Booking | None:
    """The booking that arrives soonest after today, or None."""
    coming = [booking for booking in bookings if booking.arrival > today]
    if not coming:
        return None
    return min(coming, key=lambda booking: booking.arrival)
