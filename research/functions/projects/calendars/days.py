import calendar
from datetime import date, datetime, timedelta

DAY_NAMES = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
STAMP_FORMAT = "%d/%m/%Y %H:%M"
CLOSED_DAYS = {date(2025, 12, 25), date(2025, 12, 26)}
OPENING_HOUR = 9
CLOSING_HOUR = 17
ADULT_AGE = 18


def is_trading_day(day: date) -> bool:
    """Whether the office opens on this day."""
    return day.weekday() < 5 and day not in CLOSED_DAYS


def age_on(born: date, day: date) -> int:
    """A person's age in whole years."""
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def day_name(day: date) -> str:
    """The short name of its weekday."""
    return DAY_NAMES[day.weekday()]


def start_of_week(day: date) -> date:
    """Return the Monday on or before the day."""
    return day - timedelta(days=day.weekday())


def last_trading_day_before(day: date) -> date:
    """The latest trading day that is earlier than this one."""
    day -= timedelta(days=1)
    while not is_trading_day(day):
        day -= timedelta(days=1)
    return day


def date_range(first: date, last: date) -> list[date]:
    """All days from the first to the last, both included."""
    return [first + timedelta(days=offset) for offset in range((last - first).days + 1)]


def count_trading_days(start: date, end: date) -> int:
    """Count the trading days from start up to, but without, end."""
    count = 0
    while start < end:
        if is_trading_day(start):
            count += 1
        start += timedelta(days=1)
    return count


def is_open_at(moment: datetime) -> bool:
    """Whether it is a trading day, and the hour is within the opening hours."""
    return is_trading_day(moment.date()) and OPENING_HOUR <= moment.hour < CLOSING_HOUR


def parse_stamp(text: str) -> datetime | None:
    """Parse a time in the stamp format, or return None if it does not fit."""
    try:
        return datetime.strptime(text, STAMP_FORMAT)
    except ValueError:
        return None


def show_stamp(moment: datetime) -> str:
    """Write a time in the stamp format."""
    return moment.strftime(STAMP_FORMAT)


def is_adult(born: date, today: date) -> bool:
    """Whether someone has come of age."""
    return age_on(born, today) >= ADULT_AGE


def quarter(day: date) -> int:
    """The quarter of the year, from 1 to 4."""
    return (day.month - 1) // 3 + 1


def end_of_month(day: date) -> date:
    """The last day of the same month."""
    last = calendar.monthrange(day.year, day.month)[1]
    return day.replace(day=last)


def minutes_between(start: datetime, end: datetime) -> int:
    """The whole minutes from one time to another."""
    return int((end - start).total_seconds() // 60)


def events_per_day(moments: list[datetime]) -> dict[date, int]:
    """How many of the moments fall on each calendar date."""
    counts: dict[date, int] = {}
    for moment in moments:
        day = moment.date()
        counts[day] = counts.get(day, 0) + 1
    return counts


def format_duration(minutes: int) -> str:
    """Give "2h 05m", or only "45m" for less than an hour."""
    hours, rest = divmod(minutes, 60)
    if hours == 0:
        return f"{rest}m"
    return f"{hours}h {rest:02d}m"


def days_until(deadline: date, today: date) -> int:
    """The days that are left, and never less than zero."""
    return max(0, (deadline - today).days)
