import AnovaVerify.Rules.Identifies.Reliable
namespace AnovaVerify.Identifies

def containsBall (sub : Checker) (F : Family) (points : List Nat) (errors : Nat) : Rule Unit :=
  fun proof => do
  let ball ← proof.get "ball" (.between 0 F.d)
  require (volume F.d (ball + 1) ≤ points.length) "the ball has more points than are listed"
  require (allAmong (heavy F.d (ball + 1)) (reliable points errors))
    "a point of the ball is not reliable"
  let weight ← proof.get "weight" (sub.lower (.ballWeight F.d ball))
  require (weight.Above F.mostApart) s!"the ball's weight is not above {F.mostApart}"

end AnovaVerify.Identifies
