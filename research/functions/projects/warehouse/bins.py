from dataclasses import dataclass
from datetime import date

REORDER_BELOW = 10
PALLET_UNITS = 48


class Shortage(Exception):
    pass


@dataclass
class Part:
    number: str
    supplier: str
    unit_cost: float
    on_hand: int = 0
    reserved: int = 0
    best_before: date | None = None

    @property
    def available(self) -> int:
        """The units that are not reserved."""
        return self.on_hand - self.reserved


class Warehouse:
    def __init__(self) -> None:
        self.parts: dict[str, Part] = {}

    def reserve(self, number: str, units: int) -> None:
        """Reserve units of a part, or raise Shortage if fewer are available."""
        part = self.parts[number]
        if part.available < units:
            raise Shortage(number)
        part.reserved += units

    def receive(self, number: str, units: int) -> int:
        """Add delivered units and return how many are now on hand. An unknown part raises KeyError."""
        part = self.parts[number]
        part.on_hand += units
        return part.on_hand

    def stock_value(self) -> float:
        """What everything on hand cost."""
        return sum(part.on_hand * part.unit_cost for part in self.parts.values())

    def to_reorder(self) -> list[Part]:
        """The parts with fewer available units than the reorder level, scarcest first."""
        low = [part for part in self.parts.values() if part.available < REORDER_BELOW]
        return sorted(low, key=lambda part: part.available)

    def can_supply(self, wanted: dict[str, int]) -> bool:
        """Whether every wanted part is known and has that many units available."""
        for number, units in wanted.items():
            if number not in self.parts or self.parts[number].available < units:
                return False
        return True

    def units_of(self, number: str) -> int:
        """The available units of a part, and 0 for one that is unknown."""
        part = self.parts.get(number)
        if part is None:
            return 0
        return part.available

    def spoiled(self, today: date) -> list[str]:
        """The numbers of the parts that are past their date. Parts without a date never are."""
        return [
            part.number
            for part in self.parts.values()
            if part.best_before is not None and part.best_before < today
        ]

    def drop_supplier(self, supplier: str) -> None:
        """Remove all parts of a supplier."""
        self.parts = {
            number: part for number, part in self.parts.items() if part.supplier != supplier
        }

    def suppliers(self) -> list[str]:
        """Return the distinct suppliers in alphabetical order."""
        return sorted({part.supplier for part in self.parts.values()})

    def full_pallets(self) -> int:
        """How many whole pallets all units on hand would fill."""
        units = sum(part.on_hand for part in self.parts.values())
        return units // PALLET_UNITS

    def mark_down(self, percent: float) -> None:
        """Lower every unit cost by a percentage, rounding to two decimals."""
        for part in self.parts.values():
            part.unit_cost = round(part.unit_cost * (1 - percent / 100), 2)

    def cheapest_from(self, supplier: str) -> Part | None:
        """The supplier's part with the lowest unit cost, or None."""
        parts = [part for part in self.parts.values() if part.supplier == supplier]
        if not parts:
            return None
        return min(parts, key=lambda part: part.unit_cost)

    def dispatch(self, number: str, units: int) -> None:
        """Take units off the shelf. Raise Shortage, and change nothing, if too few are on hand."""
        part = self.parts[number]
        if units > part.on_hand:
            raise Shortage(number)
        part.on_hand -= units


def part_from_dict(data: dict[str, str]) -> Part:
    """Build a part from "number", "supplier" and "cost". "stock" is optional and defaults to 0."""
    return Part(data["number"], data["supplier"], float(data["cost"]), int(data.get("stock", 0)))
