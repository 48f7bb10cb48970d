import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.OneShot

def forcedBall (F : Family) : Rule Bound := fun _ => do
  require (F.termCount = 2 ^ F.d) "not every monomial is allowed"
  return some (volume F.d (digits F.mostApart))

end AnovaVerify.OneShot
