from dataclasses import dataclass, field
from datetime import datetime, timedelta

FULL_PRICE = 12.0
CHILD_UNDER = 14
SENIOR_FROM = 65
REDUCTION = 0.25
ADVERT_MINUTES = 20
ROWS = "ABCDEFGH"


class SoldOut(Exception):
    pass


@dataclass
class Film:
    title: str
    minutes: int
    min_age: int = 0


@dataclass
class Showing:
    film: Film
    starts: datetime
    capacity: int
    tickets: dict[int, str] = field(default_factory=dict)  # From seat to buyer.

    def seats_left(self) -> int:
        """The seats that are not sold."""
        return self.capacity - len(self.tickets)

    def ends(self) -> datetime:
        """When it is over, after the adverts and the film."""
        return self.starts + timedelta(minutes=ADVERT_MINUTES + self.film.minutes)

    def book(self, seat: int, buyer: str) -> None:
        """Sell a seat. Raise SoldOut if none is left, and ValueError if this one is taken."""
        if self.seats_left() == 0:
            raise SoldOut(self.film.title)
        if seat in self.tickets:
            raise ValueError(f"seat {seat} is taken")
        self.tickets[seat] = buyer

    def first_free(self) -> int | None:
        """The lowest unsold seat, counting from 1, or None."""
        for seat in range(1, self.capacity + 1):
            if seat not in self.tickets:
                return seat
        return None

    def admits(self, age: int) -> bool:
        """Whether someone is old enough for the film."""
        return age >= self.film.min_age

    def refund(self, buyer: str) -> list[int]:
        """Free all seats of a buyer, and return them in order."""
        seats = sorted(seat for seat, name in self.tickets.items() if name == buyer)
        for seat in seats:
            del self.tickets[seat]
        return seats

    def takings(self) -> float:
        """What the sold tickets bring in at the full price."""
        return len(self.tickets) * FULL_PRICE

    def listing(self) -> str:
        """The start as hours and minutes, then the title: "20:15 Alien"."""
        return f"{self.starts.strftime('%H:%M')} {self.film.title}"

    def has_started(self, now: datetime) -> bool:
        """Return True from the start time on."""
        return now >= self.starts


def ticket_price(age: int) -> float:
    """Children and seniors get the reduction, and everyone else pays in full."""
    if age < CHILD_UNDER or age >= SENIOR_FROM:
        return FULL_PRICE * (1 - REDUCTION)
    return FULL_PRICE


def seat_name(index: int, per_row: int) -> str:
    """The row's letter and the place in the row from 1, so that index 0 is "A1"."""
    row, place = divmod(index, per_row)
    return f"{ROWS[row]}{place + 1}"


def bookable(showings: list[Showing], now: datetime) -> list[Showing]:
    """The future showings that still have seats, soonest first."""
    coming = [showing for showing in showings if showing.starts > now and showing.seats_left() > 0]
    return sorted(coming, key=lambda showing: showing.starts)


def audience_by_film(showings: list[Showing]) -> dict[str, int]:
    """The tickets sold for each title."""
    totals: dict[str, int] = {}
    for showing in showings:
        title = showing.film.title
        totals[title] = totals.get(title, 0) + len(showing.tickets)
    return totals


def emptiest(showings: list[Showing]) -> Showing:
    """The showing with the most seats left."""
    return max(showings, key=lambda showing: showing.seats_left())
