"""The rules that follow evidence which the search supplied."""
