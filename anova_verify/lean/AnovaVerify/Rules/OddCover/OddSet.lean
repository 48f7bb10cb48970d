import AnovaVerify.Rule
namespace AnovaVerify.OddCover

def oddSet (d : Nat) (sets : Poly) : Rule Bound := fun proof => do
  let set ← proof.get "set" (.monomial d)
  require (set < 2 ^ d ∧ value sets set) "it covers an even number of the sets"
  return some (ones d set)

end AnovaVerify.OddCover
