import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.OneShot

def byNullCode (sub : Checker) (F : Family) (errors : Nat) : Rule Bound := fun proof => do
  let m ← proof.get "length" .nat
  let n ← proof.get "queries" .nat
  require (1 ≤ F.most ∧ n < m ∧ m ≤ F.termCount) "expected fewer queries than a length that the family has"
  limit "columns or ones" (max m F.mostApart) (2 ^ 21)
  proof.get "proof" (sub.proved (.noCode m (m - n) (F.mostApart + 1) none))
  return some (n + 1 + 2 * errors)

end AnovaVerify.OneShot
