import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.Identifies

/-- The points that are listed more than `2 * errors` times, in rising order. -/
def reliable (points : List Nat) (errors : Nat) : List Nat :=
  if errors = 0 then rising points else (rising points).filter (2 * errors < points.count ·)

end AnovaVerify.Identifies
