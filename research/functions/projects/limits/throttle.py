from collections.abc import Callable

WINDOW_SECONDS = 60
MAX_FAILURES = 3
EXEMPT = {"127.0.0.1"}


class Throttled(Exception):
    pass


class Limiter:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.calls: dict[str, list[float]] = {}
        self.failures: dict[str, int] = {}
        self.blocked: set[str] = set()
        self.listeners: list[Callable[[str], None]] = []

    def recent_calls(self, client: str, now: float) -> list[float]:
        """The times of a client's calls within the window."""
        return [at for at in self.calls.get(client, []) if now - at < WINDOW_SECONDS]

    def note_call(self, client: str, now: float) -> None:
        """Remember the time of a call."""
        self.calls.setdefault(client, []).append(now)

    def remaining(self, client: str, now: float) -> int:
        """How many more calls the client may make now. It is never negative."""
        return max(0, self.limit - len(self.recent_calls(client, now)))

    def allows(self, client: str, now: float) -> bool:
        """Exempt clients always pass, blocked ones never, and others while under the limit."""
        if client in EXEMPT:
            return True
        if client in self.blocked:
            return False
        return len(self.recent_calls(client, now)) < self.limit

    def note_failure(self, client: str) -> None:
        """Count a failure, and block the client when it reaches the maximum."""
        self.failures[client] = self.failures.get(client, 0) + 1
        if self.failures[client] >= MAX_FAILURES:
            self.blocked.add(client)

    def pardon(self, client: str) -> None:
        """Unblock a client and forget its failures. It need not have any."""
        self.blocked.discard(client)
        self.failures.pop(client, None)

    def guard(self, client: str) -> None:
        """Raise Throttled if the client is blocked."""
        if client in self.blocked:
            raise Throttled(client)

    def subscribe(self, listener: Callable[[str], None]) -> None:
        """Register a listener, but only once."""
        if listener not in self.listeners:
            self.listeners.append(listener)

    def announce(self, client: str) -> int:
        """Call every listener with the client, and return how many were called."""
        for listener in self.listeners:
            listener(client)
        return len(self.listeners)

    def forget_quiet(self, now: float) -> None:
        """Drop the clients that have no recent call."""
        self.calls = {
            client: times for client, times in self.calls.items() if self.recent_calls(client, now)
        }

    def busiest(self) -> str | None:
        """The client with the most calls, or None if there are no clients."""
        if not self.calls:
            return None
        return max(self.calls, key=lambda client: len(self.calls[client]))

    def call_counts(self) -> dict[str, int]:
        """Map each client to its number of calls."""
        return {client: len(times) for client, times in self.calls.items()}
