import Std.Data.HashMap.Basic
import AnovaVerify.Read.Packed
import AnovaVerify.Rules.Hitting.Cases
/-! A table's symmetries. -/
namespace AnovaVerify.Tables
open Hitting (permutes)

structure Symmetry where
  members : Array Nat
  queries : Array Nat

/-- Whether members that agree in `a` agree in `b`. -/
def agreeAlike (members : Nat) (a b : Nat → Nat) : Bool :=
  let seen := Std.HashMap.ofList ((List.range members).map fun m => (a m, b m))
  (List.range members).all fun m => seen[a m]! == b m

def Symmetry.check (T : Answers) (s : Symmetry) : Result Symmetry := do
  require (permutes T.members s.members ∧ permutes T.queries s.queries) "expected permutations"
  require (∀ q ∈ List.range T.queries,
    agreeAlike T.members (T.answer · q) fun m =>
      T.answer s.members[m]! s.queries[q]!) "it is no symmetry"
  return s

def Symmetry.read (T : Answers) : Reader Symmetry := fun json => do
  Symmetry.check T ⟨← json.get "members" .packedNats, ← json.get "queries" .packedNats⟩

end AnovaVerify.Tables
