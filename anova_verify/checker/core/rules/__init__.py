"""The rules that follow evidence which the search supplied, a module per question."""
