import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.WorstOddCover

def coveredInBall (sub : Checker) (d most : Nat) : Rule Bound := fun proof => do
  let ball ← proof.get "ball" (.between 0 d)
  let weight ← proof.get "weight" (sub.lower (.ballWeight d ball))
  require (weight.Above most) s!"the ball's weight is not above {most}"
  return some (d - ball)

end AnovaVerify.WorstOddCover
