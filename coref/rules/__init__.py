"""A rule-based resolver: sieves applied from the most precise to the least (Lee et al. 2013)."""

from coref.rules.sieves import resolve_by_rules

__all__ = ["resolve_by_rules"]
