from dataclasses import dataclass

NAMED = {"black": "#000000", "white": "#ffffff", "teal": "#008080"}
DARK_BELOW = 128
HUES = ["red", "yellow", "green", "cyan", "blue", "magenta"]
POINTS_PER_INCH = 72
MM_PER_INCH = 25.4


def to_byte(value: float) -> int:
    """The nearest whole number from 0 to 255."""
    return max(0, min(255, round(value)))


@dataclass
class Colour:
    red: int
    green: int
    blue: int

    def brightness(self) -> float:
        """How light it looks, from 0 to 255."""
        return 0.299 * self.red + 0.587 * self.green + 0.114 * self.blue

    def to_hex(self) -> str:
        """Write it as "#rrggbb"."""
        return f"#{self.red:02x}{self.green:02x}{self.blue:02x}"

    @classmethod
    def from_hex(cls, text: str) -> "Colour":
        """Read "#rrggbb"."""
        return cls(int(text[1:3], 16), int(text[3:5], 16), int(text[5:7], 16))

    def is_dark(self) -> bool:
        """Whether its brightness is under the threshold."""
        return self.brightness() < DARK_BELOW

    def inverted(self) -> "Colour":
        """The opposite colour."""
        return Colour(255 - self.red, 255 - self.green, 255 - self.blue)

    def grey(self) -> "Colour":
        """A colour with its brightness, as a byte, in all three channels."""
        level = to_byte(self.brightness())
        return Colour(level, level, level)

    def ink(self) -> str:
        """The hex code of white on a dark colour, and of black on any other."""
        if self.brightness() < DARK_BELOW:
            return NAMED["white"]
        return NAMED["black"]


def hue_name(angle: float) -> str:
    """The nearest hue to an angle. They are 60 degrees apart, and wrap round."""
    index = round(angle / 60) % len(HUES)
    return HUES[index]


def resolve(name: str) -> str:
    """The hex code of a named colour, in any case. Anything else comes back unchanged."""
    return NAMED.get(name.lower(), name)


def name_of(code: str) -> str | None:
    """The name that has this hex code, if any."""
    for name, value in NAMED.items():
        if value == code:
            return name
    return None


def contrast(first: Colour, second: Colour) -> float:
    """The absolute difference in brightness."""
    return abs(first.brightness() - second.brightness())


def points_to_mm(points: float) -> float:
    """Convert printer's points to millimetres."""
    return points / POINTS_PER_INCH * MM_PER_INCH


def inches_to_points(inches: float) -> float:
    """Convert inches to points."""
    return inches * POINTS_PER_INCH


def opacity_byte(percent: float) -> int:
    """That percentage of 255, as a byte."""
    return to_byte(255 * percent / 100)


def dark_to_light(colours: list[Colour]) -> list[Colour]:
    """Sort colours by brightness."""
    return sorted(colours, key=lambda colour: colour.brightness())
