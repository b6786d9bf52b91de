EMPTY = "."
MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


class Grid:
    def __init__(self, height: int, width: int) -> None:
        self.height = height
        self.width = width
        self.cells = [[EMPTY] * width for _ in range(height)]

    def inside(self, row: int, column: int) -> bool:
        """Whether a position is on the grid."""
        return 0 <= row < self.height and 0 <= column < self.width

    def place(self, row: int, column: int, mark: str) -> None:
        """Set a cell. Raise IndexError off the grid, and ValueError if the cell is not empty."""
        if not self.inside(row, column):
            raise IndexError((row, column))
        if self.cells[row][column] != EMPTY:
            raise ValueError("the cell is taken")
        self.cells[row][column] = mark

    def column_at(self, index: int) -> list[str]:
        """The cells of one column, from the top."""
        return [row[index] for row in self.cells]

    def is_filled(self) -> bool:
        """Whether no cell is empty."""
        return all(EMPTY not in row for row in self.cells)

    def marks(self, mark: str) -> int:
        """How many cells hold the mark."""
        return sum(row.count(mark) for row in self.cells)

    def drawing(self) -> str:
        """One line for each row, with spaces between the cells."""
        return "\n".join(" ".join(row) for row in self.cells)

    def around(self, row: int, column: int) -> list[tuple[int, int]]:
        """The positions one move away that are on the grid."""
        positions = [(row + down, column + right) for down, right in MOVES.values()]
        return [position for position in positions if self.inside(*position)]

    def at(self, row: int, column: int) -> str | None:
        """The content of a cell, or None off the grid."""
        if not self.inside(row, column):
            return None
        return self.cells[row][column]

    def mirror(self) -> None:
        """Reverse every row in place."""
        for row in self.cells:
            row.reverse()


def end_of_walk(steps: str) -> tuple[int, int]:
    """Where the moves lead from (0, 0)."""
    row = column = 0
    for step in steps:
        down, right = MOVES[step]
        row += down
        column += right
    return row, column


def transpose(matrix: list[list[int]]) -> list[list[int]]:
    """Turn rows into columns."""
    return [list(column) for column in zip(*matrix)]


def dot(left: list[float], right: list[float]) -> float:
    """The dot product. Raise ValueError if the lengths differ."""
    if len(left) != len(right):
        raise ValueError("the lengths differ")
    return sum(a * b for a, b in zip(left, right))
