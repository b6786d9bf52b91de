from dataclasses import dataclass
from enum import Enum


class Genre(Enum):
    NOVEL = "novel"
    POETRY = "poetry"
    SCIENCE = "science"


@dataclass
class Book:
    isbn: str
    title: str
    author: str
    genre: Genre
    pages: int
    copies: int = 1


def clean_isbn(text: str) -> str:
    """An ISBN without hyphens and spaces."""
    return text.replace("-", "").replace(" ", "")
