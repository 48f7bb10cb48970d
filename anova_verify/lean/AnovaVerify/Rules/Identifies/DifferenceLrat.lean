import AnovaVerify.Rules.Queries.Lists
import AnovaVerify.Formula.Blocks
import AnovaVerify.Formula.Refute
/-! The rule `difference-lrat`. A solution is a difference that is 1 at too few of the points. -/
namespace AnovaVerify.Identifies
open Formula

def lightDifference (terms : List Nat) (most : Nat) (points : List Nat) (errors : Nat) :
    Build Poly Unit := do
  let term := let array := terms.toArray; (array.getD · 0)
  let places := List.range terms.length
  let c ← fresh terms.length fun f k => term k ∈ f
  let values ← each (fun x => parity ((places.filter (covers x <| term ·)).map c)) points
  clause (places.map c)
  count terms.length c 0 most
  count values.length (let array := values.toArray; (array.getD · no)) 0 (2 * errors)

def differenceLrat (F : Family) (points : List Nat) (errors : Nat) : Rule Unit := fun proof => do
  refute (lightDifference (← F.standardTerms) F.mostApart points errors) proof

end AnovaVerify.Identifies
