"""The second checker: a Lake project, proved sound, and what builds and runs it."""
