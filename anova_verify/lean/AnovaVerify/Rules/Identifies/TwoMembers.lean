import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.Identifies

def twoMembers (F : Family) (points : List Nat) (errors : Nat) : Rule Unit := fun proof => do
  let f ← proof.get "first" (.member F)
  let g ← proof.get "second" (.member F)
  require (f ≠ g) "the members are the same"
  require ((points.countP fun x => value f x != value g x) ≤ 2 * errors)
    "the points tell the members apart"

end AnovaVerify.Identifies
