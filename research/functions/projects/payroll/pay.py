from .staff import Employee, Grade

WEEK_HOURS = 40
OVERTIME_FACTOR = 1.5
TAX_PERCENT = 22
BONUSES = {Grade.SENIOR: 500, Grade.LEAD: 1200}


def after_tax(gross: float) -> float:
    """What is left of an amount once tax is paid."""
    return gross * (100 - TAX_PERCENT) / 100


def weekly_pay(employee: Employee, hours: float) -> float:
    """The gross pay for a week. Hours beyond the normal week are paid at the overtime rate."""
    normal = min(hours, WEEK_HOURS)
    overtime = max(0, hours - WEEK_HOURS)
    return (normal + overtime * OVERTIME_FACTOR) * employee.hourly_rate


def net_bonus(employee: Employee) -> float:
    """The bonus of the employee's grade after tax. A grade with no bonus gets 0."""
    bonus = BONUSES.get(employee.grade, 0)
    return after_tax(bonus)


def tax_on(gross: float) -> int:
    """The tax on an amount, rounded to a whole number."""
    return round(gross * TAX_PERCENT / 100)


def give_raise(employee: Employee, percent: float) -> None:
    """Raise the hourly rate by a percentage."""
    employee.hourly_rate *= 1 + percent / 100


def headcount(staff: list[Employee]) -> dict[str, int]:
    """The number of current employees in each department."""
    counts: dict[str, int] = {}
    for employee in staff:
        if employee.is_current:
            counts[employee.department] = counts.get(employee.department, 0) + 1
    return counts


def longest_serving(staff: list[Employee]) -> Employee:
    """The current employee who was hired first."""
    current = [employee for employee in staff if employee.is_current]
    return min(current, key=lambda employee: employee.hired_on)


def newest_first(staff: list[Employee]) -> list[str]:
    """The names, starting with the most recent hire."""
    ordered = sorted(staff, key=lambda employee: employee.hired_on, reverse=True)
    return [employee.name for employee in ordered]


def left_in(staff: list[Employee], year: int) -> list[Employee]:
    """Those who left in a year. People who have not left are skipped."""
    return [
        employee
        for employee in staff
        if employee.left_on is not None and employee.left_on.year == year
    ]


def lead_badges(staff: list[Employee]) -> list[int]:
    """Return the badge numbers of the leads in ascending order."""
    badges = [employee.badge for employee in staff if employee.grade == Grade.LEAD]
    return sorted(badges)


def next_badge(staff: list[Employee]) -> int:
    """One more than the highest badge, or 1 for the first employee."""
    return max((employee.badge for employee in staff), default=0) + 1


def by_badge(staff: list[Employee], badge: int) -> Employee:
    """Find an employee.

    :raises KeyError: if nobody has the badge.
    """
    for employee in staff:
        if employee.badge == badge:
            return employee
    raise KeyError(badge)


def mean_rate(staff: list[Employee], department: str) -> float | None:
    """The average hourly rate in a department, or None if it has nobody."""
    rates = [employee.hourly_rate for employee in staff if employee.department == department]
    if not rates:
        return None
    return sum(rates) / len(rates)


def is_experienced(employee: Employee) -> bool:
    """Whether the grade is senior or above."""
    return employee.grade >= Grade.SENIOR


def badge_label(employee: Employee) -> str:
    """Such as "E0042 Ada (senior)", with the grade's name in lower case."""
    return f"E{employee.badge:04d} {employee.name} ({employee.grade.name.lower()})"


def weekly_cost(staff: list[Employee]) -> float:
    """What a normal week of all current employees costs."""
    rates = sum(employee.hourly_rate for employee in staff if employee.is_current)
    return rates * WEEK_HOURS
