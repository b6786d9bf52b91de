from collections import defaultdict
from dataclasses import dataclass
from datetime import date

EXCHANGE = {"EUR": 1.0, "USD": 0.9, "GBP": 1.2}
RECEIPT_FROM = 25
TIP_PERCENT = 15


def in_euros(amount: float, currency: str) -> float:
    """Convert an amount."""
    return amount * EXCHANGE[currency]


@dataclass
class Expense:
    payer: str
    category: str
    amount: float
    spent_on: date
    currency: str = "EUR"


class Budget:
    def __init__(self, limits: dict[str, float]) -> None:
        self.limits = limits
        self.expenses: list[Expense] = []

    def spent(self, category: str) -> float:
        """What went on one category."""
        return sum(expense.amount for expense in self.expenses if expense.category == category)

    def left(self, category: str) -> float:
        """The category's limit less what was spent on it."""
        return self.limits[category] - self.spent(category)

    def overspent(self) -> list[str]:
        """The categories that are over their limit, sorted."""
        categories = [
            category for category, limit in self.limits.items() if self.spent(category) > limit
        ]
        return sorted(categories)

    def total_euros(self) -> float:
        """All expenses converted to euros, rounded to cents."""
        total = sum(in_euros(expense.amount, expense.currency) for expense in self.expenses)
        return round(total, 2)

    def book(self, expense: Expense) -> None:
        """Add an expense. Raise KeyError if its category has no limit."""
        if expense.category not in self.limits:
            raise KeyError(expense.category)
        self.expenses.append(expense)

    def per_payer(self) -> dict[str, float]:
        """Return how much each person paid."""
        totals: dict[str, float] = defaultdict(float)
        for expense in self.expenses:
            totals[expense.payer] += expense.amount
        return dict(totals)

    def per_month(self) -> dict[str, float]:
        """The amounts summed by month, with keys like "2024-03"."""
        totals: dict[str, float] = {}
        for expense in self.expenses:
            month = expense.spent_on.strftime("%Y-%m")
            totals[month] = totals.get(month, 0) + expense.amount
        return totals

    def undo(self) -> Expense:
        """Remove and return the last expense. Raise IndexError if there is none."""
        if not self.expenses:
            raise IndexError("nothing to undo")
        return self.expenses.pop()

    def rename_category(self, old: str, new: str) -> None:
        """Move the limit and all expenses from the old name to the new."""
        self.limits[new] = self.limits.pop(old)
        for expense in self.expenses:
            if expense.category == old:
                expense.category = new

    def costliest(self, n: int) -> list[Expense]:
        """The n largest expenses, in descending order."""
        return sorted(self.expenses, key=lambda expense: expense.amount, reverse=True)[:n]


def needs_receipt(expense: Expense) -> bool:
    """Whether its value in euros is at least the amount from which receipts are kept."""
    return in_euros(expense.amount, expense.currency) >= RECEIPT_FROM


def with_tip(bill: float) -> float:
    """The bill plus the usual tip, rounded to two places."""
    return round(bill + bill * TIP_PERCENT / 100, 2)


def split_evenly(cents: int, people: int) -> list[int]:
    """Divide cents into whole shares. The first people pay one more if it does not come out even."""
    share, rest = divmod(cents, people)
    return [share + 1 if i < rest else share for i in range(people)]


def compound(principal: float, rate: float, years: int) -> float:
    """What the principal grows to at a yearly rate such as 0.05."""
    return principal * (1 + rate) ** years


def on_weekdays(expenses: list[Expense]) -> list[Expense]:
    """The expenses from Monday to Friday."""
    return [expense for expense in expenses if expense.spent_on.weekday() < 5]
