from dataclasses import dataclass, field

ALLERGENS = {"peanut", "milk", "egg", "wheat"}
QUICK_MINUTES = 30
CALORIES_PER_GRAM = {"butter": 7.2, "sugar": 3.9, "wheat": 3.4}


@dataclass
class Ingredient:
    name: str
    grams: float
    vegan: bool = True


@dataclass
class Recipe:
    title: str
    servings: int
    prep_minutes: int
    cook_minutes: int
    ingredients: list[Ingredient] = field(default_factory=list)

    def total_minutes(self) -> int:
        """Preparation and cooking together."""
        return self.prep_minutes + self.cook_minutes

    def is_vegan(self) -> bool:
        """Whether every ingredient is vegan."""
        return all(ingredient.vegan for ingredient in self.ingredients)

    def has_allergen(self) -> bool:
        """Return True if any ingredient is a known allergen."""
        return any(ingredient.name in ALLERGENS for ingredient in self.ingredients)

    def put_in(self, name: str, grams: float) -> None:
        """Add an ingredient. If one of that name is there, raise its amount instead."""
        for ingredient in self.ingredients:
            if ingredient.name == name:
                ingredient.grams += grams
                return
        self.ingredients.append(Ingredient(name, grams))

    def calories(self) -> float:
        """The calories of the whole dish. Ingredients that are not in the table count for nothing."""
        return sum(
            ingredient.grams * CALORIES_PER_GRAM.get(ingredient.name, 0)
            for ingredient in self.ingredients
        )

    def portion_grams(self) -> float:
        """The weight of one serving."""
        total = sum(ingredient.grams for ingredient in self.ingredients)
        return total / self.servings

    def rescale(self, servings: int) -> None:
        """Change the number of servings, and every amount in proportion."""
        factor = servings / self.servings
        for ingredient in self.ingredients:
            ingredient.grams *= factor
        self.servings = servings

    def leave_out(self, name: str) -> None:
        """Remove the ingredient with this name."""
        self.ingredients = [
            ingredient for ingredient in self.ingredients if ingredient.name != name
        ]

    def lacking(self, pantry: dict[str, float]) -> list[str]:
        """The names of the ingredients of which the pantry has too little."""
        return [
            ingredient.name
            for ingredient in self.ingredients
            if pantry.get(ingredient.name, 0) < ingredient.grams
        ]

    def retitle(self, title: str) -> None:
        """Set the title, trimmed and in title case. Raise ValueError if nothing is left of it."""
        title = title.strip()
        if not title:
            raise ValueError("the title is empty")
        self.title = title.title()

    def main_ingredient(self) -> str:
        """The name of the heaviest ingredient."""
        heaviest = max(self.ingredients, key=lambda ingredient: ingredient.grams)
        return heaviest.name


def quick_recipes(recipes: list[Recipe]) -> list[Recipe]:
    """Those that take no longer than the limit for a quick meal, fastest first."""
    quick = [recipe for recipe in recipes if recipe.total_minutes() <= QUICK_MINUTES]
    return sorted(quick, key=lambda recipe: recipe.total_minutes())


def shopping_list(recipes: list[Recipe]) -> dict[str, float]:
    """The grams of each ingredient over all the recipes."""
    totals: dict[str, float] = {}
    for recipe in recipes:
        for ingredient in recipe.ingredients:
            totals[ingredient.name] = totals.get(ingredient.name, 0) + ingredient.grams
    return totals


def using(recipes: list[Recipe], name: str) -> list[str]:
    """Return the titles of the recipes that contain an ingredient."""
    return [
        recipe.title
        for recipe in recipes
        if any(ingredient.name == name for ingredient in recipe.ingredients)
    ]


def index_by_title(recipes: list[Recipe]) -> dict[str, Recipe]:
    """Map each lower-case title to its recipe."""
    return {recipe.title.lower(): recipe for recipe in recipes}
