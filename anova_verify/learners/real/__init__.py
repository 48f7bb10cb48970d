"""Learners of real-valued functions."""
