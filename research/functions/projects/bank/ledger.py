from dataclasses import dataclass
from datetime import date
from enum import Enum

OVERDRAFT_LIMIT = 200.0
INTEREST_RATE = 0.03


class InsufficientFunds(Exception):
    pass


class Kind(Enum):
    DEPOSIT = "deposit"
    WITHDRAWAL = "withdrawal"
    FEE = "fee"


@dataclass
class Entry:
    day: date
    kind: Kind
    amount: float
    memo: str = ""


def money(amount: float) -> str:
    """Format an amount as in $1,234.50."""
    return f"${amount:,.2f}"


class Account:
    def __init__(self, holder: str, balance: float = 0.0) -> None:
        self.holder = holder
        self.balance = balance
        self.frozen = False
        self.entries: list[Entry] = []

    def deposit(self, amount: float, day: date) -> None:
        """Add the amount to the balance and log a deposit. Raise ValueError if it is not positive."""
        if amount <= 0:
            raise ValueError("the amount must be positive")
        self.balance += amount
        self.entries.append(Entry(day, Kind.DEPOSIT, amount))

    def withdraw(self, amount: float) -> float:
        """Take money out and return the new balance.

        Raises:
            InsufficientFunds: If the balance would fall below the overdraft limit.
        """
        if self.balance - amount < -OVERDRAFT_LIMIT:
            raise InsufficientFunds(f"cannot withdraw {amount}")
        self.balance -= amount
        return self.balance

    def fees_paid(self) -> float:
        """The sum of all fees."""
        return sum(entry.amount for entry in self.entries if entry.kind == Kind.FEE)

    def yearly_interest(self) -> float:
        """A year's interest on the balance, rounded to cents. An overdrawn account earns nothing."""
        if self.balance < 0:
            return 0.0
        return round(self.balance * INTEREST_RATE, 2)

    def summary(self) -> str:
        """Return the holder, a colon and the formatted balance."""
        return f"{self.holder}: {money(self.balance)}"

    def in_month(self, year: int, month: int) -> list[Entry]:
        """The entries of one month, oldest first."""
        entries = [
            entry for entry in self.entries if entry.day.year == year and entry.day.month == month
        ]
        return sorted(entries, key=lambda entry: entry.day)

    def search(self, word: str) -> list[Entry]:
        """Return the entries whose memo contains the word, ignoring case."""
        return [entry for entry in self.entries if word.lower() in entry.memo.lower()]

    def largest_withdrawal(self) -> Entry | None:
        """The biggest withdrawal, or None if there has been none."""
        withdrawals = [entry for entry in self.entries if entry.kind == Kind.WITHDRAWAL]
        if not withdrawals:
            return None
        return max(withdrawals, key=lambda entry: entry.amount)

    def is_usable(self) -> bool:
        """True unless the account is frozen."""
        return not self.frozen

    def monthly_deposits(self) -> dict[int, float]:
        """The total deposited in each month, keyed by the month's number."""
        totals: dict[int, float] = {}
        for entry in self.entries:
            if entry.kind == Kind.DEPOSIT:
                totals[entry.day.month] = totals.get(entry.day.month, 0) + entry.amount
        return totals


def transfer(source: Account, target: Account, amount: float) -> None:
    """Move money between accounts, or raise InsufficientFunds if the source has less than that."""
    if source.balance < amount:
        raise InsufficientFunds(source.holder)
    source.balance -= amount
    target.balance += amount


def entry_as_dict(entry: Entry) -> dict[str, object]:
    """The keys "day" (in ISO format), "kind" (its value) and "amount"."""
    return {"day": entry.day.isoformat(), "kind": entry.kind.value, "amount": entry.amount}


def parse_entry(row: str) -> Entry:
    """Read a row such as "2023-04-01,fee,2.50"."""
    day, kind, amount = row.split(",")
    return Entry(date.fromisoformat(day), Kind(kind), float(amount))


def freeze_overdrawn(accounts: list[Account]) -> list[str]:
    """Freeze every account with a negative balance, and return their holders."""
    holders = []
    for account in accounts:
        if account.balance < 0:
            account.frozen = True
            holders.append(account.holder)
    return holders
