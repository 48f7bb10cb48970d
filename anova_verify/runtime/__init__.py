"""A run's context: limits, progress, jobs and the store."""
