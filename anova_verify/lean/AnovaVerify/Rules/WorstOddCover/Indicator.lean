import AnovaVerify.Rule
namespace AnovaVerify.WorstOddCover

def byIndicator (d most : Nat) : Rule Nat := fun proof => do
  let z ← proof.get "zeros" .nat
  require (z ≤ d) "no point has that many zeros"
  require (2 ^ z ≤ most) s!"the indicator has more than {most} terms"
  return d - z

end AnovaVerify.WorstOddCover
