import AnovaVerify.Rules.Queries.Answers
import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.Identifies

/-- Whether at least `wanted` of the lowest `width` bits are ones. -/
def hasOnes : (width wanted x : Nat) → Bool
  | _, 0, _ => true
  | 0, _, _ => false
  | width + 1, wanted, x => hasOnes width (wanted - x % 2) (x / 2)

def allApart (width distance : Nat) : List Nat → Bool
  | [] => true
  | a :: rest => rest.all (fun b => hasOnes width distance (a ^^^ b)) && allApart width distance rest

def allPairs (F : Family) (points : List Nat) (errors : Nat) : Rule Unit := fun _ => do
  F.limitMembers (2 ^ 19)
  let table := (F.answers points.toArray).toList
  require (if errors = 0 then distinct table else allApart points.length (2 * errors + 1) table)
    "two members answer too much alike"

end AnovaVerify.Identifies
