import AnovaVerify.Rules.Columns.Generated
namespace AnovaVerify.OneShot

open Columns in
def codeSearch (F : Family) (errors : Nat) : Rule Bound := fun proof => do
  let n ← proof.get "queries" (.atLeast 1)
  limit "rows in a column search" n 20
  limit "columns in a column search" F.termCount 4096
  require (0 < F.termCount ∧ DistinctTerms F F.terms) "no monomial is allowed"
  require (tooMany F n F.terms || generatedImpossible F n F.terms none) "there is such a code"
  return some (n + 1 + 2 * errors)

end AnovaVerify.OneShot
