import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.OneShot

/-- The first `n` from `start` on whose cube has room for a ball of answers for each member. -/
def firstRoom (members errors : Nat) : (tries start : Nat) → Result Nat
  | 0, _ => lacks "limit" "too many wrong answers to count"
  | tries + 1, n =>
    if members * volume n (errors + 1) ≤ 2 ^ n then pure n else firstRoom members errors tries (n + 1)

/-- ⌈log₂⌉ of the number of members, which is not computed where it is a power of two. -/
def memberBits (F : Family) : Result Nat := do
  if F.most = F.termCount then return F.termCount
  limit "terms of a member" F.most (2 ^ 16)
  return ceilLog F.memberCount

def counting (F : Family) (errors : Nat) : Rule Bound := fun _ => do
  let bits ← memberBits F
  if errors = 0 then return some bits
  limit "wrong answers" errors 1000
  limit "bits of the number of members" bits (2 ^ 24)
  some <$> firstRoom F.memberCount errors (2 ^ 20) bits

end AnovaVerify.OneShot
