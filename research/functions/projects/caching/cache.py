from dataclasses import dataclass

DEFAULT_TTL = 300


@dataclass
class Slot:
    value: str
    stored_at: float
    ttl: float = DEFAULT_TTL

    def is_stale(self, now: float) -> bool:
        """Whether its time to live is over."""
        return now - self.stored_at > self.ttl


class Cache:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.slots: dict[str, Slot] = {}
        self.hits = 0
        self.misses = 0

    def put(self, key: str, value: str, now: float) -> None:
        """Store a value with the default time to live."""
        self.slots[key] = Slot(value, now)

    def peek(self, key: str, now: float) -> str | None:
        """Return the value under a key, or None if it is absent or stale."""
        slot = self.slots.get(key)
        if slot is None or slot.is_stale(now):
            return None
        return slot.value

    def sweep(self, now: float) -> int:
        """Delete the stale slots and return their number."""
        stale = [key for key, slot in self.slots.items() if slot.is_stale(now)]
        for key in stale:
            del self.slots[key]
        return len(stale)

    def hit_rate(self) -> float:
        """The percentage of lookups that were hits, or 0 before the first."""
        total = self.hits + self.misses
        if total == 0:
            return 0.0
        return self.hits / total * 100

    def is_full(self) -> bool:
        """Whether it holds as many slots as its capacity."""
        return len(self.slots) >= self.capacity

    def evict_oldest(self) -> str:
        """Remove the slot that was stored first, and return its key."""
        oldest = min(self.slots, key=lambda key: self.slots[key].stored_at)
        del self.slots[oldest]
        return oldest

    def fresh_keys(self, now: float) -> list[str]:
        """The keys that are not stale, sorted."""
        keys = [key for key, slot in self.slots.items() if not slot.is_stale(now)]
        return sorted(keys)

    def reset(self) -> None:
        """Empty the cache and zero both counters."""
        self.slots.clear()
        self.hits = 0
        self.misses = 0

    def touch(self, key: str, now: float) -> None:
        """Restart a slot's lifetime. An unknown key is ignored."""
        if key in self.slots:
            self.slots[key].stored_at = now

    def invalidate(self, prefix: str) -> None:
        """Drop all keys that begin with the prefix."""
        self.slots = {key: slot for key, slot in self.slots.items() if not key.startswith(prefix)}

    def seconds_left(self, key: str, now: float) -> float:
        """How long a slot will still live, but not below zero."""
        slot = self.slots[key]
        return max(0, slot.stored_at + slot.ttl - now)

    def counted_lookup(self, key: str) -> str | None:
        """The value of a key, counting a hit. For an absent key count a miss and return None."""
        if key not in self.slots:
            self.misses += 1
            return None
        self.hits += 1
        return self.slots[key].value

    def stats(self) -> dict[str, int]:
        """A dictionary with the "size", the "hits" and the "misses"."""
        return {"size": len(self.slots), "hits": self.hits, "misses": self.misses}
