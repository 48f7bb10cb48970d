"""The thesis's claims, a module for each part of it."""
