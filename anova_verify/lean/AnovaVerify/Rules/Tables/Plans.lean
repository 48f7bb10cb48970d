import AnovaVerify.Rules.Tables.Symmetry
/-! The rules `query-set` and `indistinguishable`, and a table's plans as a hitting set. -/
namespace AnovaVerify.Tables

def querySet (sub : Checker) (T : Answers) (errors : Nat) (repeats : Bool) :
    Rule Nat := fun proof => do
  let asked ← proof.get "queries" (.listOf .nat)
  require (∀ q ∈ asked, q < T.queries) "a query is unknown"
  require (repeats ∨ distinct asked) "a query is listed twice"
  proof.get "identifies" (sub.proved (.tableIdentifies T asked errors))
  return asked.length

def indistinguishable (sub : Checker) (T : Answers) (errors : Nat) : Rule Bound := fun proof => do
  proof.get "identifies" (sub.refuted (.tableIdentifies T (List.range T.queries) errors))
  return none

/-- Gives a rule the supports of the proof's `pairs`, and the maps of the queries by its
symmetries. -/
def hitting (T : Answers) (errors : Nat) (repeats : Bool)
    (rule : Hitting.Problem → List (Array Nat) → Rule Nat) : Rule Bound := fun proof => do
  let members ← proof.get "pairs" .packedNats
  let pairs := (members.take (members.size / 2)).zip (members.drop (members.size / 2))
  require (members.size % 2 = 0 ∧ ∀ pair ∈ pairs, pair.1 < T.members ∧ pair.2 < T.members ∧
    pair.1 ≠ pair.2)
    "expected pairs of different members"
  limit "answers of pairs" (pairs.size * T.queries) (2 ^ 26)
  let rows :=
    pairs.map fun pair => (List.range T.queries).filter fun q =>
      T.answer pair.1 q != T.answer pair.2 q
  let symmetries ← proof.get? "symmetries" (.eachOf (Symmetry.read T))
  some <$> rule ⟨T.queries, if repeats then 2 * errors + 1 else 1, 2 * errors + 1, rows⟩
    ((symmetries.getD []).map (·.queries)) proof

end AnovaVerify.Tables
