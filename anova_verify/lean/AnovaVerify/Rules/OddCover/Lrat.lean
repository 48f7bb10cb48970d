import AnovaVerify.Formula.Blocks
import AnovaVerify.Formula.Order
import AnovaVerify.Formula.Refute
/-! The rule `lrat` for `odd-cover`. A solution is an odd-covering set of over `bound` elements. -/
namespace AnovaVerify.OddCover
open Formula
open List (range)

def formula (d : Nat) (sets : List Nat) (bound : Nat) : Build Nat Unit := do
  let set := let array := sets.toArray; (array.getD · 0)
  let inside ← fresh d Nat.testBit
  let covered ← fresh sets.length fun x k => (variablesOf d (set k)).all x.testBit
  let listed := (range sets.length).map fun k => (k, variablesOf d (set k))
  clauses <| (range (d + 1)).flatMap fun size =>
    let run := listed.filter (·.2.length = size)
    run.flatMap (fun (k, elements) => elements.map fun i => [neg (covered k), inside i]) ++
    run.map fun (k, elements) => covered k :: elements.map fun i => neg (inside i)
  clause [← parityOf sets.length covered]
  if bound < d then count d (fun i => neg (inside i)) 0 (d - bound - 1) else clause []

def lrat (d : Nat) (sets : Poly) : Rule Nat := fun proof => do
  let bound ← proof.get "bound" (.between 0 d)
  require (sets ≠ []) "the collection is empty, so no set qualifies"
  require (sets.all (· < 2 ^ d)) "a set has an element past the last"
  refute (formula d (standardOrder d sets) bound) proof
  return bound

end AnovaVerify.OddCover
