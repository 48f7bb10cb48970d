"""The members of a family that fit any points and answers: none, one, or several."""
