import AnovaVerify.Rule
namespace AnovaVerify.BallWeight

def byIndicator (d ball : Nat) : Rule Nat := fun proof => do
  let z ← proof.get "zeros" .nat
  require (ball < z ∧ z ≤ d) "no point outside the ball has that many zeros"
  return 2 ^ z

end AnovaVerify.BallWeight
