from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

VAT_RATE = Decimal("0.20")
PAYMENT_DAYS = 14
REBATES = {"gold": 10, "silver": 5}


@dataclass
class Charge:
    description: str
    hours: int
    rate: Decimal

    def cost(self) -> Decimal:
        """The hours times the rate."""
        return self.hours * self.rate


@dataclass
class Invoice:
    serial: int
    client: str
    issued: date
    tier: str | None = None
    paid_on: date | None = None
    charges: list[Charge] = field(default_factory=list)

    def net(self) -> Decimal:
        """The cost of all charges, before tax."""
        return sum((charge.cost() for charge in self.charges), Decimal(0))

    def gross(self) -> Decimal:
        """The net amount with VAT added."""
        return self.net() * (1 + VAT_RATE)

    def due_date(self) -> date:
        """When the payment period ends."""
        return self.issued + timedelta(days=PAYMENT_DAYS)

    def rebate(self) -> Decimal:
        """The tier's percentage of the net amount. No tier, or an unknown one, gives nothing."""
        if self.tier not in REBATES:
            return Decimal(0)
        return self.net() * REBATES[self.tier] / 100

    def settle(self, day: date) -> None:
        """Record the payment. Paying twice raises ValueError."""
        if self.paid_on is not None:
            raise ValueError("already paid")
        self.paid_on = day

    def reference(self) -> str:
        """The year of issue and the serial in five digits, such as "INV-2024-00017"."""
        return f"INV-{self.issued.year}-{self.serial:05d}"

    def is_late(self, today: date) -> bool:
        """Whether it is unpaid, and more than the payment period has gone by since its issue."""
        return self.paid_on is None and (today - self.issued).days > PAYMENT_DAYS

    def bill(self, description: str, hours: int, rate: Decimal) -> Charge:
        """Add a new charge and return it. The hours must be at least 1, or ValueError is raised."""
        if hours < 1:
            raise ValueError("hours must be at least 1")
        charge = Charge(description, hours, rate)
        self.charges.append(charge)
        return charge

    def dearest(self) -> Charge | None:
        """The charge that costs most, or None when there are none."""
        if not self.charges:
            return None
        return max(self.charges, key=lambda charge: charge.cost())

    def hours_billed(self) -> int:
        """Return the hours of all charges."""
        return sum(charge.hours for charge in self.charges)

    def export(self) -> dict[str, str]:
        """The "client", the ISO date as "issued", and the net amount as text under "total"."""
        return {"client": self.client, "issued": self.issued.isoformat(), "total": str(self.net())}


def owed_by_client(invoices: list[Invoice]) -> dict[str, Decimal]:
    """The net amounts of the unpaid invoices, added up for each client."""
    totals: dict[str, Decimal] = {}
    for invoice in invoices:
        if invoice.paid_on is None:
            totals[invoice.client] = totals.get(invoice.client, 0) + invoice.net()
    return totals


def unpaid_serials(invoices: list[Invoice]) -> list[int]:
    """The serials of the invoices that are not paid, oldest invoice first."""
    unpaid = [invoice for invoice in invoices if invoice.paid_on is None]
    unpaid.sort(key=lambda invoice: invoice.issued)
    return [invoice.serial for invoice in unpaid]


def days_to_pay(invoices: list[Invoice]) -> list[int]:
    """For each paid invoice, the days from its issue to its payment."""
    return [
        (invoice.paid_on - invoice.issued).days
        for invoice in invoices
        if invoice.paid_on is not None
    ]


def parse_price(text: str) -> Decimal:
    """Read a price such as "$1,200.50"."""
    return Decimal(text.replace("$", "").replace(",", ""))
