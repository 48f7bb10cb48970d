import AnovaVerify.Rules.Codes.Witness
/-! The rules `both-sides` and `logical-operator`. -/
namespace AnovaVerify.CssDistance
open Codes

/-- The operators that pass `checks` and are no product of `stabilisers`. -/
def side (length : Nat) (checks stabilisers : List Nat) : Code :=
  ⟨length, checks, false, .outside stabilisers⟩

def bothSides (sub : Checker) (x z : Code) : Rule Bound := fun proof => do
  match ← proof.get? "duality" (permutation z.length) with
  | some p =>
    let X ← Space.of x
    let Z ← Space.of z
    require (Z.maps X p ∧ X.maps Z p) "the duality does not exchange the sides"
    proof.get "X" (sub.lower (.nullWeight x))
  | none =>
    return Option.merge min (← proof.get "X" (sub.lower (.nullWeight x)))
      (← proof.get "Z" (sub.lower (.nullWeight z)))

def logicalOperator (x z : Code) : Rule Nat := fun proof => do
  match ← proof.get "side" .text with
  | "X" => nullVector x proof
  | "Z" => nullVector z proof
  | _ => reject "the side must be X or Z"

def lowerRules (sub : Checker) (length : Nat) (hx hz : List Nat) : Table Bound :=
  [("both-sides", bothSides sub (side length hz hx) (side length hx hz))]

def upperRules (_ : Checker) (length : Nat) (hx hz : List Nat) : Table Nat :=
  [("logical-operator", logicalOperator (side length hz hx) (side length hx hz))]

end AnovaVerify.CssDistance
