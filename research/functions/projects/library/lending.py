from dataclasses import dataclass, field
from datetime import date, timedelta

from .books import Book, Genre, clean_isbn

LOAN_DAYS = 21
MAX_LOANS = 5
FINE_PER_DAY = 0.25


@dataclass
class Loan:
    book: Book
    member: str
    due: date
    returned: bool = False

    def days_late(self, today: date) -> int:
        """The days since it was due, or 0."""
        return max(0, (today - self.due).days)


@dataclass
class Library:
    books: dict[str, Book] = field(default_factory=dict)
    loans: list[Loan] = field(default_factory=list)

    def lookup(self, isbn: str) -> Book | None:
        """The book with this ISBN, which is cleaned first, or None."""
        return self.books.get(clean_isbn(isbn))

    def lend(self, book: Book, member: str, today: date) -> Loan:
        """Record and return a loan that is due after the usual period, and take one copy off the shelf."""
        loan = Loan(book, member, today + timedelta(days=LOAN_DAYS))
        self.loans.append(loan)
        book.copies -= 1
        return loan

    def may_borrow(self, member: str) -> bool:
        """Whether the member has fewer unreturned loans than the maximum."""
        active = [loan for loan in self.loans if loan.member == member and not loan.returned]
        return len(active) < MAX_LOANS

    def fine_for(self, member: str, today: date) -> float:
        """Return what a member owes for all the days that their loans are late."""
        days = sum(loan.days_late(today) for loan in self.loans if loan.member == member)
        return days * FINE_PER_DAY

    def poets(self) -> list[str]:
        """The authors of the poetry books, each once, in alphabetical order."""
        authors = {book.author for book in self.books.values() if book.genre == Genre.POETRY}
        return sorted(authors)

    def thickest(self) -> Book | None:
        """The book with the most pages, or None if the library is empty."""
        if not self.books:
            return None
        return max(self.books.values(), key=lambda book: book.pages)

    def forget_returned(self) -> int:
        """Drop the loans that were returned, and say how many there were."""
        kept = [loan for loan in self.loans if not loan.returned]
        dropped = len(self.loans) - len(kept)
        self.loans = kept
        return dropped

    def copies_by_genre(self) -> dict[Genre, int]:
        """Map each genre to its total number of copies."""
        totals: dict[Genre, int] = {}
        for book in self.books.values():
            totals[book.genre] = totals.get(book.genre, 0) + book.copies
        return totals

    def borrower_of(self, book: Book) -> str | None:
        """Return the member who has this book and has not returned it, or None."""
        for loan in self.loans:
            if loan.book == book and not loan.returned:
                return loan.member
        return None

    def shelve(self, book: Book) -> None:
        """Store the book under its cleaned ISBN. Raise ValueError if that is taken."""
        isbn = clean_isbn(book.isbn)
        if isbn in self.books:
            raise ValueError(f"{isbn} is taken")
        self.books[isbn] = book


def late_titles(loans: list[Loan], today: date) -> list[str]:
    """The titles of the books that are late, the latest first."""
    late = [loan for loan in loans if loan.days_late(today) > 0]
    late.sort(key=lambda loan: loan.days_late(today), reverse=True)
    return [loan.book.title for loan in late]


def give_back(loan: Loan) -> None:
    """Mark the loan as returned and put the copy back. Raise ValueError if it was returned already."""
    if loan.returned:
        raise ValueError("already returned")
    loan.returned = True
    loan.book.copies += 1


def citation(book: Book) -> str:
    """Format a book as "Author: Title (120 pages)"."""
    return f"{book.author}: {book.title} ({book.pages} pages)"


def renew(loan: Loan) -> date:
    """Push the due date back by another loan period and return the new date."""
    loan.due += timedelta(days=LOAN_DAYS)
    return loan.due
