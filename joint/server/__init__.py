"""The HTTP server: JSON, TAGME's web API and NIF."""
