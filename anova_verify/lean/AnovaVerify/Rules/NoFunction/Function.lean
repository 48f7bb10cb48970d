import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.NoFunction

instance (range : Option (Nat × Nat)) (n : Nat) : Decidable (Within range n) := by
  unfold Within; infer_instance

instance (p : Parity) (f : Poly) : Decidable (p.Holds f) := by unfold Parity.Holds; infer_instance

instance (c : Constraints) (f : Poly) : Decidable (c.Meets f) := by
  unfold Constraints.Meets; infer_instance

def function (c : Constraints) : Rule Unit := fun proof => do
  limit "variables of a function" c.d 16
  let f ← proof.get "terms" (.polynomial c.d)
  require (IsPoly c.d f ∧ c.Meets f) "the function does not meet the constraints"

end AnovaVerify.NoFunction
