import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.OneShot

def querySet (sub : Checker) (F : Family) (allowed : Option (List Nat)) (errors : Nat) : Rule Nat :=
  fun proof => do
  let points ← proof.get "points" (.points F.d)
  require (distinct points) "a point is listed twice"
  require (allUsable F.d allowed points) "a point is not allowed"
  proof.get "identifies" (sub.proved (.identifies F points errors))
  return points.length

end AnovaVerify.OneShot
