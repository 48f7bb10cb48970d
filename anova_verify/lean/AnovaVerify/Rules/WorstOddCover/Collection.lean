import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.WorstOddCover

def collection (sub : Checker) (d most : Nat) : Rule Nat := fun proof => do
  let sets ← proof.get "sets" (.polynomial d)
  require (IsPoly d sets ∧ sets ≠ [] ∧ sets.length ≤ most) s!"expected from 1 to {most} sets"
  proof.get "largest" (sub.upper (.oddCover d sets))

end AnovaVerify.WorstOddCover
