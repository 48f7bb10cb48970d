"""CNF encodings, written once: the checker rebuilds them and the searches import them."""
