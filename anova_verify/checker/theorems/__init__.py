"""Rules that evaluate a closed form, which docs/rules/ proves."""
