"""English personal pronouns and what each says of its referent."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pronoun:
    family: str
    """The subject form: "she" for "her", "hers" and "herself"."""
    person: int
    gender: str | None
    number: str | None
    reflexive: bool
    possessive: bool
    """Whether the form can be possessive: "her" is here, though it is an object too."""


_FAMILIES = [
    (1, None, "singular", "i me myself", "my mine"),
    (1, None, "plural", "we us ourselves", "our ours"),
    (2, None, None, "you yourself yourselves thou thee ye", "your yours thy thine"),
    (3, "male", "singular", "he him himself", "his"),
    (3, "female", "singular", "she herself", "her hers"),
    (3, "neuter", "singular", "it itself", "its"),
    # No number: "they" also stands for one person, a team or a company.
    (3, None, None, "they them themselves themself", "their theirs"),
]

FAMILIES = tuple(forms.split()[0] for *_, forms, _ in _FAMILIES)
PRONOUNS = {
    form: Pronoun(forms.split()[0], person, gender, number, "sel" in form, form in owning.split())
    for person, gender, number, forms, owning in _FAMILIES
    for form in f"{forms} {owning}".split()
}


def pronoun_of(form: str) -> Pronoun | None:
    """None for other words, and for "US" and "IT", which are names far more often."""
    return None if form in ("US", "IT") else PRONOUNS.get(form.lower())
