import Std.Data.HashMap.Basic
import AnovaVerify.Rules.Hitting.Search
import AnovaVerify.Rules.Queries.Renaming
/-! A family's plans as a hitting set, for `forced-points`, `dual-weights` and `set-search`. -/
namespace AnovaVerify.OneShot

/-- The place of each point's image under a renaming of the variables. -/
def pointImages (F : Family) (allowed : Option (List Nat)) (points : Array Nat) :
    Reader (Array Nat) := fun json => do
  let names ← Codes.permutation F.d json
  let back := Hitting.inverse names
  checkSymmetry F allowed back
  let places := Std.HashMap.ofList points.toList.zipIdx
  let images := points.map fun x => places[rename F.d names x]!
  require (Hitting.permutes points.size images ∧
    ∀ q ∈ List.range points.size, rename F.d back points[images[q]!]! = points[q]!)
    "the symmetry changes the points"
  return images

def hitting (F : Family) (allowed : Option (List Nat)) (errors : Nat)
    (rule : Hitting.Problem → List (Array Nat) → Rule Nat) : Rule Bound := fun proof => do
  let points := (← usablePoints F.d allowed).toArray
  let differences ← readDifferences F proof
  limit "values of differences" (differences.length * points.size) (2 ^ 25)
  let rows := differences.map fun f => (List.range points.size).filter (value f points[·]!)
  let symmetries ← proof.get? "symmetries" (.eachOf (pointImages F allowed points))
  some <$> rule ⟨points.size, 1, 2 * errors + 1, rows.toArray⟩ (symmetries.getD []) proof

end AnovaVerify.OneShot
