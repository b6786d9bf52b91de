from dataclasses import dataclass, field

MAX_HEALTH = 100
XP_PER_LEVEL = 250
CARRY_LIMIT = 40.0
RANKS = ["novice", "squire", "knight", "champion"]


class TooHeavy(Exception):
    pass


@dataclass
class Item:
    name: str
    weight: float
    price: int
    damage: int = 0


@dataclass
class Hero:
    name: str
    health: int = MAX_HEALTH
    xp: int = 0
    gold: int = 0
    weapon: Item | None = None
    bag: list[Item] = field(default_factory=list)

    def load(self) -> float:
        """The weight of the bag."""
        return sum(item.weight for item in self.bag)

    @property
    def is_alive(self) -> bool:
        """Whether any health is left."""
        return self.health > 0

    def heal(self, points: int) -> None:
        """Gain health, up to the maximum."""
        self.health = min(MAX_HEALTH, self.health + points)

    def hurt(self, points: int) -> bool:
        """Lose health, but not below zero. Return whether the hero is still alive."""
        self.health = max(0, self.health - points)
        return self.is_alive

    def level(self) -> int:
        """The level, which starts at 1 and rises with each full step of experience."""
        return self.xp // XP_PER_LEVEL + 1

    def rank(self) -> str:
        """One rank for each thousand points of experience, stopping at the last."""
        index = min(self.xp // 1000, len(RANKS) - 1)
        return RANKS[index]

    def pick_up(self, item: Item) -> None:
        """Put an item in the bag, or raise TooHeavy if the load would pass the limit."""
        if self.load() + item.weight > CARRY_LIMIT:
            raise TooHeavy(item.name)
        self.bag.append(item)

    def attack_power(self) -> int:
        """The weapon's damage, or 1 with bare hands."""
        if self.weapon is None:
            return 1
        return self.weapon.damage

    def buy(self, item: Item) -> bool:
        """Pay for the item and bag it. Without enough gold, do nothing and return False."""
        if self.gold < item.price:
            return False
        self.gold -= item.price
        self.bag.append(item)
        return True

    def sell(self, item: Item) -> None:
        """Take the item out of the bag for half its price, rounded down."""
        self.bag.remove(item)
        self.gold += item.price // 2

    def equip_best(self) -> None:
        """Make the bag's most damaging item the weapon. An empty bag changes nothing."""
        if self.bag:
            self.weapon = max(self.bag, key=lambda item: item.damage)

    def net_worth(self) -> int:
        """The gold plus the prices of everything in the bag."""
        return self.gold + sum(item.price for item in self.bag)

    def spare_capacity(self) -> float:
        """How much more weight can be carried."""
        return CARRY_LIMIT - self.load()


def survivors(party: list[Hero]) -> list[str]:
    """The names of the heroes who are alive."""
    return [hero.name for hero in party if hero.is_alive]


def share_loot(party: list[Hero], gold: int) -> int:
    """Give each hero an equal whole share, and return what is left over."""
    share, rest = divmod(gold, len(party))
    for hero in party:
        hero.gold += share
    return rest


def revive(party: list[Hero]) -> int:
    """Restore the dead to full health. Return how many there were."""
    count = 0
    for hero in party:
        if not hero.is_alive:
            hero.health = MAX_HEALTH
            count += 1
    return count
