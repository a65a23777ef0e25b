"""The gender that a title or a noun states outright."""

_MALE = """mr sir lord king prince emperor duke pope man boy father dad son brother husband uncle
    nephew grandfather grandson boyfriend gentleman guy widower spokesman businessman"""
_FEMALE = """mrs ms miss madam lady dame queen princess empress duchess woman girl mother mom mum
    daughter sister wife aunt niece grandmother granddaughter girlfriend widow actress spokeswoman
    businesswoman chairwoman"""
_GENDERS = dict.fromkeys(_MALE.split(), "male") | dict.fromkeys(_FEMALE.split(), "female")


def stated_gender(form: str) -> str | None:
    """`form` is in lower case."""
    return _GENDERS.get(form.rstrip("."))
