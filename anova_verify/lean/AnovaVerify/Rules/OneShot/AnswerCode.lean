import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.OneShot

def byAnswerCode (sub : Checker) (F : Family) (errors : Nat) : Rule Bound := fun proof => do
  let n ← proof.get "queries" .nat
  require (1 ≤ F.mostApart) "the family has one member"
  limit "columns, dimensions or ones" (max n (max F.mostApart errors)) (2 ^ 21)
  proof.get "proof" (sub.proved (.noCode n F.mostApart (2 * errors + 1) none))
  return some (n + 1)

end AnovaVerify.OneShot
