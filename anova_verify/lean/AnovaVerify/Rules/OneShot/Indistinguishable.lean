import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.OneShot

def indistinguishable (sub : Checker) (F : Family) (allowed : Option (List Nat)) (errors : Nat) :
    Rule Bound := fun proof => do
  let usable ← usablePoints F.d allowed
  proof.get "identifies" (sub.refuted (.identifies F usable errors))
  return none

end AnovaVerify.OneShot
