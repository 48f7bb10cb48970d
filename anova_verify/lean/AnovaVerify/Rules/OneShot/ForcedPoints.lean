import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.OneShot

def forcedPoints (F : Family) (allowed : Option (List Nat)) (errors : Nat) : Rule Bound :=
  fun proof => do
  let usable ← usablePoints F.d allowed
  let differences ← readDifferences F proof
  limit "values of differences" (differences.length * usable.length) (2 ^ 25)
  require (∀ f ∈ differences, usable.countP (value f) ≤ 2 * errors + 1)
    "a difference is 1 on too many points"
  return some (usable.countP fun x => differences.any (value · x))

end AnovaVerify.OneShot
