"""The names of the clustering methods and annotation schemes. Light, so that --help can list them."""

METHODS = ("entity", "ranking", "best-first", "closest-first", "rules")
SCHEMES = ("ontonotes", "gum", "litbank", "tne")
