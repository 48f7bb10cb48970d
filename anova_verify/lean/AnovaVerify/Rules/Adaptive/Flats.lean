import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.Adaptive

def flats (F : Family) (allowed : Option (List Nat)) : Rule Nat := fun _ => do
  require (allowed = none) "it does not handle allowed points"
  let j := ceilLog F.most
  return F.d - j + volume F.d (j + 1)

end AnovaVerify.Adaptive
