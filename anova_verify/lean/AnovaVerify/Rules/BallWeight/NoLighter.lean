import AnovaVerify.Rule
namespace AnovaVerify.BallWeight

def noLighter (sub : Checker) (d ball : Nat) : Rule Bound := fun proof => do
  let bound ← proof.get "bound" (.atLeast 2)
  limit "variables of a function" d 16
  let inBall := (List.range (2 ^ d)).filter (zeros d · ≤ ball)
  proof.get "none" (sub.proved (.noFunction { d, sparsity := some (1, bound - 1), zeros := inBall }))
  return if bound ≤ 2 ^ d then some bound else none

end AnovaVerify.BallWeight
