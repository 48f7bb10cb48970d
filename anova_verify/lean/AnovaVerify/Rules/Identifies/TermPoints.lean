import AnovaVerify.Rules.Identifies.Reliable
namespace AnovaVerify.Identifies

def termPoints (F : Family) (points : List Nat) (errors : Nat) : Rule Unit := fun proof => do
  let bit ← proof.get "bit" (.below 2)
  require (bit = 1 ∨ F.monomials = none) "the bit must be 1 where monomials are listed"
  require (F.termCount ≤ points.length) "there are more monomials than points"
  let wanted := if bit = 1 then F.terms else F.terms.map (· ^^^ (2 ^ F.d - 1))
  require (allAmong wanted (reliable points errors)) "the point of a monomial is not reliable"

end AnovaVerify.Identifies
