import math
from dataclasses import dataclass

TOLERANCE = 1e-9


@dataclass(frozen=True)
class Point:
    x: float
    y: float


def distance(a: Point, b: Point) -> float:
    """The length of the straight line between two points."""
    return math.hypot(a.x - b.x, a.y - b.y)


@dataclass
class Rectangle:
    corner: Point
    width: float
    height: float

    def area(self) -> float:
        """Its width times its height."""
        return self.width * self.height

    def perimeter(self) -> float:
        """Return the length of its four sides."""
        return 2 * (self.width + self.height)

    def centre(self) -> Point:
        """The point in its middle."""
        return Point(self.corner.x + self.width / 2, self.corner.y + self.height / 2)

    def is_square(self) -> bool:
        """Whether its sides differ by less than the tolerance."""
        return abs(self.width - self.height) < TOLERANCE

    def scaled(self, factor: float) -> "Rectangle":
        """A new rectangle at the same corner, with both sides multiplied by the factor."""
        return Rectangle(self.corner, self.width * factor, self.height * factor)

    def holds(self, point: Point) -> bool:
        """Whether the point lies inside it or on its edge."""
        inside_x = self.corner.x <= point.x <= self.corner.x + self.width
        inside_y = self.corner.y <= point.y <= self.corner.y + self.height
        return inside_x and inside_y

    def rotate(self) -> None:
        """Swap its width and height."""
        self.width, self.height = self.height, self.width


def path_length(points: list[Point]) -> float:
    """The sum of the distances between consecutive points."""
    return sum(distance(points[i], points[i + 1]) for i in range(len(points) - 1))


def nearest(target: Point, points: list[Point]) -> Point:
    """Return the point closest to the target. Raise ValueError if there are no points."""
    if not points:
        raise ValueError("no points")
    return min(points, key=lambda point: distance(target, point))


def within(origin: Point, radius: float, points: list[Point]) -> list[Point]:
    """The points that are at most `radius` from the origin."""
    return [point for point in points if distance(origin, point) <= radius]


def centroid(points: list[Point]) -> Point:
    """The average of the points."""
    x = sum(point.x for point in points) / len(points)
    y = sum(point.y for point in points) / len(points)
    return Point(x, y)


def total_area(rectangles: list[Rectangle]) -> float:
    """Add up the areas."""
    return sum(rectangle.area() for rectangle in rectangles)


def largest_first(rectangles: list[Rectangle]) -> list[Rectangle]:
    """Return the rectangles ordered by area, from large to small."""
    return sorted(rectangles, key=lambda rectangle: rectangle.area(), reverse=True)


def circle_area(diameter: float) -> float:
    """The area of a circle with this diameter."""
    radius = diameter / 2
    return math.pi * radius**2


def parse_point(text: str) -> Point:
    """Read a point that is written as "1.5, 2"."""
    x, y = text.split(",")
    return Point(float(x), float(y))
