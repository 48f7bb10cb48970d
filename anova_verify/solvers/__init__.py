"""SAT with proofs, ILP and LP, each within a budget of counted work. None is trusted."""
