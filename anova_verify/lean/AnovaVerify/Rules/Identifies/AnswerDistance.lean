import AnovaVerify.Rules.Identifies.NullWeight
namespace AnovaVerify.Identifies

def answerDistance (sub : Checker) (F : Family) (points : List Nat) (errors : Nat) : Rule Unit :=
  fun proof => do
  let chosen ← proof.get "points" (.points F.d)
  require (allAmong chosen (rising points)) "a chosen point is not listed"
  noneVanishes sub F chosen proof
  let terms ← F.standardTerms
  let listed := points.toArray
  require (0 < listed.size) "no point is listed"
  limit "entries of a matrix" (terms.length * listed.size) (2 ^ 28)
  let code := { length := listed.size, rows := terms.map (answers listed [·]), generator := true }
  let distance ← proof.get "distance" (sub.lower (.nullWeight code))
  require (distance.Above (2 * errors)) s!"the distance is not above {2 * errors}"

end AnovaVerify.Identifies
