import AnovaVerify.Read.Statement
import AnovaVerify.Rules.Queries.Lists
/-! The rules `easier-question` and `harder-question`, which pass a bound between questions. -/
namespace AnovaVerify

/-- A question about the fewest queries, in either mode. -/
structure Asking where
  F : Family
  allowed : Option (List Nat)
  adaptive : Bool
  errors : Nat

def Asking.optimum (q : Asking) : Optimum :=
  if q.adaptive then .adaptive q.F q.allowed else .oneShot q.F q.allowed q.errors

def Reader.asking : Reader Asking := fun json => do
  match ← Reader.question json with
  | .inl (.oneShot F allowed errors) => pure ⟨F, allowed, false, errors⟩
  | .inl (.adaptive F allowed) => pure ⟨F, allowed, true, 0⟩
  | _ => reject "expected a question of the kind min-queries"

/-- Accepts if each monomial that `small` allows, `large` does. -/
def allowsAll (small large : Family) : Result Unit :=
  if large.monomials = none ∧ ∀ k ∈ large.degree, min (small.degree.getD small.d) small.d ≤ k
  then pure () else do
    require (∀ m ∈ ← small.standardTerms, large.Allows m) "a monomial is no longer allowed"

/-- The gap by which `easy` is easier than `hard`. -/
def gap (easy hard : Asking) : Result Nat := do
  require (easy.F.d ≤ hard.F.d ∧ easy.F.most ≤ hard.F.most ∧ easy.errors ≤ hard.errors)
    "the easier question has more variables, terms or wrong answers"
  allowsAll easy.F hard.F
  require (hard.adaptive → easy.adaptive) "the easier question must be adaptive too"
  require (∀ few ∈ easy.allowed, ∃ many ∈ hard.allowed, ∀ x ∈ many, x % 2 ^ easy.F.d ∈ few)
    "a point is not allowed in the easier question"
  require (easy.errors = 0 ∨ easy.F.d = hard.F.d) "points could coincide"
  return if !hard.adaptive ∧ 1 ≤ easy.F.most then 2 * (hard.errors - easy.errors) else 0

def easierQuestion (sub : Checker) (hard : Asking) : Rule Bound := fun proof => do
  let easy ← proof.get "question" .asking
  let more ← gap easy hard
  return (← proof.get "proof" (sub.lower easy.optimum)).map (· + more)

def harderQuestion (sub : Checker) (easy : Asking) : Rule Nat := fun proof => do
  let hard ← proof.get "question" .asking
  let less ← gap easy hard
  return (← proof.get "proof" (sub.upper hard.optimum)) - less

end AnovaVerify
