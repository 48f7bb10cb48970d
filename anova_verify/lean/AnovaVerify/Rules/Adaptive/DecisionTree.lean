import AnovaVerify.Read.Packed
import AnovaVerify.Rules.Queries.Answers
import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.Adaptive

/-- The node `i + 1` asks the point at the place `nodes[i]`, and its successors follow after `n` and
`2 * n` numbers. Sends the members with the answers in `table` from `node` to the leaf, where no two
may arrive together. Returns the most queries of a run, if that is within `room`. -/
def runTree (nodes : Array Nat) (n places : Nat) (room node : Nat) (table : Array Nat) : Result Nat := do
  if table.isEmpty then return 0
  if node = 0 then
    require (table.size = 1) "two members give the same answers"
    return 0
  let room + 1 := room | reject "a run is too long"
  let place := nodes[node - 1]!
  require (place < places) "a node asks a point that is not listed"
  let bit := 1 <<< place
  let afterZero ← runTree nodes n places room nodes[n + node - 1]! (table.filter (· &&& bit == 0))
  let afterOne ← runTree nodes n places room nodes[2 * n + node - 1]! (table.filter (· &&& bit != 0))
  return max afterZero afterOne + 1

def wellFormed (nodes : Array Nat) (n places : Nat) : Bool :=
  nodes.size == 3 * n &&
    n.all fun i _ => nodes[i]! < places && nodes[n + i]! ≤ i && nodes[2 * n + i]! ≤ i

def decisionTree (F : Family) (allowed : Option (List Nat)) : Rule Nat := fun proof => do
  let points ← proof.get "points" (.points F.d)
  require (allUsable F.d allowed points) "a point is not allowed"
  let nodes ← proof.get "nodes" .packedNats
  let n := nodes.size / 3
  require (wellFormed nodes n points.length) "the nodes are no tree on the points"
  F.limitMembers (2 ^ 25)
  limit "answers of members" (F.memberCount * points.length) (2 ^ 32)
  runTree nodes n points.length ((points.length + 7) / 8 * 8) n (F.answers points.toArray)

end AnovaVerify.Adaptive
