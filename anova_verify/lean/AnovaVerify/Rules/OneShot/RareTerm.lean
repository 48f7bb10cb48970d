import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.OneShot

def rareTerm (F : Family) (errors : Nat) : Rule Bound := fun proof => do
  let [term] ← proof.get "terms" (.polynomial F.d) | reject "expected one monomial"
  require (F.Member [term]) "the monomial is no member of the family"
  require (2 ^ zeros F.d term ≤ 2 * errors) "the monomial is 1 on too many points"
  return none

end AnovaVerify.OneShot
