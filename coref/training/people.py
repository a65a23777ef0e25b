"""Invented people for training texts: given names from birth records, and titles."""

import random
import string
from dataclasses import dataclass
from pathlib import Path

from coref.gender import GENDERED_TITLES
from textcore.files import read_lines
from textcore.text.given_names import same_given_name

GivenNames = dict[str, list[str]]
"""By gender, the commonest first."""
OTHER_GENDER = {"male": "female", "female": "male"}

_ONE_SIDED = 0.96
_GENERATIONS = (("Sr.", "Jr."), ("Jr.", "Sr."), ("Senior", "Junior"), ("II", "III"))


@dataclass(frozen=True)
class Person:
    first_mention: str
    later_mention: str
    gender: str
    shows_gender: bool = True


def read_given_names(path: Path, count: int) -> GivenNames:
    """The commonest names of each gender, less those that both genders bear."""
    rows = [line.split("\t") for number, line in read_lines(path) if number > 1]
    births = sorted((-int(girls) - int(boys), name, int(girls)) for name, girls, boys in rows)
    return {
        "female": [name for total, name, girls in births if girls > -total * _ONE_SIDED][:count],
        "male": [n for total, n, girls in births if girls < -total * (1 - _ONE_SIDED)][:count],
    }


@dataclass(frozen=True)
class Casting:
    """Draws two people whom a reader tells apart, though their names or roles are alike."""

    given_names: GivenNames
    surnames: list[str]
    nouns: list[str]
    paired_nouns: list[tuple[str, str]]
    """Roles that texts set side by side, such as "buyers and sellers"."""
    rng: random.Random

    def pair(self) -> list[Person]:
        first = self.gender()
        genders = [first, first if self.rng.random() < 0.7 else OTHER_GENDER[first]]
        kinds = [self._by_given_name, self._by_full_name, self._relatives, self._by_role]
        [kind] = self.rng.choices([*kinds, self._by_role_and_name], [3, 3, 3, 3, 1])
        return self.rng.sample(kind(genders), 2)

    def with_short_name(self) -> Person:
        """One person, who comes again with a short form of the given name if it has one."""
        gender, surname = self.gender(), self.rng.choice(self.surnames)
        given, names = self.given_name(gender), self.given_names[gender]
        shorter = (each for each in names if len(each) < len(given))
        short = next((n for n in shorter if same_given_name(n.lower(), given.lower())), given)
        return Person(f"{given} {surname}", f"{short} {surname}", gender)

    def gender(self) -> str:
        return self.rng.choice(list(OTHER_GENDER))

    def given_name(self, gender: str) -> str:
        names = self.given_names[gender]
        return names[int(len(names) * self.rng.random() ** 3)]

    def title(self, gender: str) -> str:
        title = self.rng.choice(GENDERED_TITLES[:2] * 3 + GENDERED_TITLES)[gender == "female"]
        return title.capitalize() + "." * (title in ("mr", "ms", "mrs") and self.rng.random() < 0.5)

    def _given_names(self, genders: list[str]) -> list[str]:
        while len(set(names := [self.given_name(gender) for gender in genders])) < len(genders):
            pass
        return names

    def _by_given_name(self, genders: list[str]) -> list[Person]:
        return [Person(n, n, g) for n, g in zip(self._given_names(genders), genders, strict=True)]

    def _by_full_name(self, genders: list[str]) -> list[Person]:
        people = []
        for given, surname, gender in zip(
            self._given_names(genders), self.rng.sample(self.surnames, 2), genders, strict=True
        ):
            full, titled = f"{given} {surname}", f"{self.title(gender)} {surname}"
            mentions = [(full, surname), (full, given), (full, titled), (given, given)]
            people.append(Person(*self.rng.choice(mentions), gender))
        return people

    def _relatives(self, genders: list[str]) -> list[Person]:
        surname, given = self.rng.choice(self.surnames), self._given_names(genders)
        full = [f"{name} {surname}" for name in given]
        later = self.rng.choice([given, full])
        if genders[0] != genders[1]:
            later = [f"{self.title(gender)} {surname}" for gender in genders]
            full = [self.rng.choice(pair) for pair in zip(full, later, strict=True)]
        elif self.rng.random() < 0.2:
            initials = self.rng.sample(string.ascii_uppercase.replace("I", ""), 2)
            full = later = [f"{given[0]} {initial}. {surname}" for initial in initials]
        elif self.rng.random() < 0.2:
            full = later = [f"{full[0]} {suffix}" for suffix in self.rng.choice(_GENERATIONS)]
        return list(map(Person, full, later, genders))

    def _by_role(self, genders: list[str]) -> list[Person]:
        nouns = self.rng.choice(
            [self.rng.choice(self.paired_nouns), self.rng.sample(self.nouns, 2)]
        )
        roles = [f"the {noun}" for noun in nouns]
        return [Person(role, role, g, False) for role, g in zip(roles, genders, strict=True)]

    def _by_role_and_name(self, genders: list[str]) -> list[Person]:
        noun, names = self.rng.choice(self.nouns), self._given_names(genders)
        return [Person(f"{noun} {n}", n, g) for n, g in zip(names, genders, strict=True)]
