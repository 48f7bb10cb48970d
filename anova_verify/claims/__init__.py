"""The claim type, its outcomes and their report. It imports nothing from `thesis`."""
