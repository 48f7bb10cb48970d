import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.OneShot

def monomialPoints (F : Family) (allowed : Option (List Nat)) (errors : Nat) : Rule Nat := fun _ => do
  require (allowed = none ∧ errors = 0) "it handles neither allowed points nor errors"
  return F.termCount

end AnovaVerify.OneShot
