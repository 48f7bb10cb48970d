import AnovaVerify.Rule
namespace AnovaVerify.BallWeight

def reedMuller (d ball : Nat) : Rule Bound := fun _ =>
  pure (if ball < d then some (2 ^ (ball + 1)) else none)

end AnovaVerify.BallWeight
