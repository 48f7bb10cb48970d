import AnovaVerify.Rules.Identifies.Reliable
import AnovaVerify.Rules.Queries.Answers
namespace AnovaVerify.Identifies

/-- Shows by the field `weight` that no difference vanishes on all the `chosen` points. -/
def noneVanishes (sub : Checker) (F : Family) (chosen : List Nat) : Rule Unit := fun proof => do
  let terms := (← F.standardTerms).toArray
  require (0 < terms.size) "the matrix has no column"
  limit "entries of a matrix" (terms.size * chosen.length) (2 ^ 28)
  let rows := chosen.map fun x => maskOf (covers x) terms
  let weight ← proof.get "weight" (sub.lower (.nullWeight { length := terms.size, rows }))
  require (weight.Above F.mostApart) s!"the null weight is not above {F.mostApart}"

def nullWeight (sub : Checker) (F : Family) (points : List Nat) (errors : Nat) : Rule Unit :=
  fun proof => do
  let chosen ← proof.get "points" (.points F.d)
  require (allAmong chosen (reliable points errors)) "a chosen point is not reliable"
  noneVanishes sub F chosen proof

end AnovaVerify.Identifies
