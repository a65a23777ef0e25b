"""Builds a knowledge base from a Wikipedia dump, one module a stage."""
