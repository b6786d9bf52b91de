from dataclasses import dataclass, field

PASS_MARK = 50
LETTERS = [(90, "A"), (75, "B"), (60, "C"), (50, "D")]


@dataclass
class Student:
    first_name: str
    last_name: str
    year: int
    marks: list[int] = field(default_factory=list)
    tutor: str | None = None

    def average(self) -> float:
        """The mean of the marks, or 0 if there are none."""
        return sum(self.marks) / len(self.marks) if self.marks else 0.0

    @property
    def full_name(self) -> str:
        """The first and the last name."""
        return f"{self.first_name} {self.last_name}"

    def add_mark(self, mark: int) -> None:
        """Record a mark. Raise ValueError unless it is between 0 and 100."""
        if mark < 0 or mark > 100:
            raise ValueError("a mark is between 0 and 100")
        self.marks.append(mark)

    def has_passed(self) -> bool:
        """Whether the average reaches the pass mark."""
        return self.average() >= PASS_MARK

    def best_marks(self, count: int) -> list[int]:
        """Return the `count` highest marks, highest first."""
        return sorted(self.marks, reverse=True)[:count]

    def login(self) -> str:
        """The first letter of the first name followed by the last name, all in lower case."""
        return (self.first_name[0] + self.last_name).lower()

    def drop_lowest(self) -> None:
        """Remove the lowest mark, if there is more than one."""
        if len(self.marks) > 1:
            self.marks.remove(min(self.marks))

    def spread(self) -> int:
        """The difference between the highest and the lowest mark, or 0 with no marks."""
        if not self.marks:
            return 0
        return max(self.marks) - min(self.marks)


def letter_for(mark: float) -> str:
    """Return the first letter whose threshold the mark reaches, and otherwise "F"."""
    for threshold, letter in LETTERS:
        if mark >= threshold:
            return letter
    return "F"


def failing(students: list[Student]) -> list[str]:
    """The full names of the students whose average is below the pass mark, sorted."""
    names = [student.full_name for student in students if student.average() < PASS_MARK]
    return sorted(names)


def top_student(students: list[Student]) -> Student:
    """Return the student with the best average."""
    return max(students, key=lambda student: student.average())


def by_year(students: list[Student]) -> dict[int, list[Student]]:
    """Group the students by their year."""
    groups: dict[int, list[Student]] = {}
    for student in students:
        groups.setdefault(student.year, []).append(student)
    return groups


def tutor_loads(students: list[Student]) -> dict[str, int]:
    """How many students each tutor has. Those without a tutor are left out."""
    counts: dict[str, int] = {}
    for student in students:
        if student.tutor is not None:
            counts[student.tutor] = counts.get(student.tutor, 0) + 1
    return counts


def class_average(students: list[Student]) -> float:
    """The mean of the students' averages, rounded to two decimals."""
    total = sum(student.average() for student in students)
    return round(total / len(students), 2)


def promote(students: list[Student]) -> int:
    """Move everyone whose average passes up one year, and return how many moved."""
    count = 0
    for student in students:
        if student.average() >= PASS_MARK:
            student.year += 1
            count += 1
    return count


def roll_call(students: list[Student]) -> list[Student]:
    """Sort the students by last name and then by first name."""
    return sorted(students, key=lambda student: (student.last_name, student.first_name))


def distinct_marks(students: list[Student]) -> list[int]:
    """Every mark that any student got, once each, from low to high."""
    marks = {mark for student in students for mark in student.marks}
    return sorted(marks)
