"""Rules for which the checker runs an enumeration itself."""
