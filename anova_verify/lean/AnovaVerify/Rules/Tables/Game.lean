import AnovaVerify.Rule
/-! The states of the adaptive game on a table, and the rule `counting`. -/
namespace AnovaVerify.Tables

/-- The members that are left, each with its lives. -/
abbrev State := List (Nat × Nat)

def start (T : Answers) (errors : Nat) : State := (List.range T.members).map (·, errors + 1)

def State.after (T : Answers) (state : State) (q symbol : Nat) : State :=
  state.filterMap fun (m, lives) =>
    if T.answer m q = symbol then some (m, lives) else if 1 < lives then some (m, lives - 1) else
      none

/-- Each query's symbols in ascending order, and the same with unused ones added up to `arity`. -/
structure Symbols where
  given : Array (List Nat)
  padded : Array (List Nat)
  arity : Nat

def Symbols.of (T : Answers) : Result Symbols := do
  let given := (Array.range T.queries).map fun q =>
    ((List.range T.members).map (T.answer · q)).mergeSort.eraseReps
  let arity := given.foldl (max · ·.length) 2
  let padded := given.map fun l => l ++ List.range' (l.getLastD 0 + 1) (arity - l.length)
  require (0 < arity ∧ ∀ q ∈ List.range T.queries,
    given[q]! ≠ [] ∧ distinct padded[q]! ∧ padded[q]!.length = arity ∧
      ∀ m ∈ List.range T.members, T.answer m q ∈ given[q]! ∧ T.answer m q ∈ padded[q]!)
    "the symbols are wrong"
  return { given, padded, arity }

/-- For 0 to `most` lives, the sequences of `n` answers that leave a member alive. -/
def volumes (arity most : Nat) : Nat → Array Nat
  | 0 => Array.ofFn (n := most + 1) fun lives => min lives.val 1
  | n + 1 =>
    let shorter := volumes arity most n
    Array.ofFn (n := most + 1) fun lives =>
      shorter[lives.val]! + (arity - 1) * shorter[lives.val - 1]!

/-- The least `n`, from the given one on, at which the members' sequences of answers can differ. -/
def State.counted (state : State) (arity most : Nat) : (tries n : Nat) → Nat
  | 0, n => n
  | tries + 1, n =>
    let volume := volumes arity most n
    if (state.map (volume[·.2]!)).sum ≤ arity ^ n then n else state.counted arity most tries (n + 1)

def counting (T : Answers) (errors : Nat) : Rule Bound := fun _ => do
  limit "wrong answers" errors 100
  return some ((start T errors).counted (← Symbols.of T).arity (errors + 1) (2 ^ 20) 0)

end AnovaVerify.Tables
