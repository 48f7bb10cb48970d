import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.Adaptive

def mustAskBall (F : Family) : Rule Bound := fun _ => do
  require (F.termCount = 2 ^ F.d) "not every monomial is allowed"
  let ball := if 1 ≤ F.most then volume F.d (digits (F.most + 1)) else 0
  let beyond := if 4 ≤ F.most then volume F.d 3 + (F.d - 2) else 0
  return some (max ball beyond)

end AnovaVerify.Adaptive
