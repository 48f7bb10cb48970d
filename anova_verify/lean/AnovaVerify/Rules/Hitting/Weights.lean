import AnovaVerify.Rules.Hitting.Cases
/-! The rules `forced-points` and `dual-weights`, for any hitting set. -/
namespace AnovaVerify.Hitting

/-- For each query, the sum of the weights of the listed rows that hold it. -/
def Problem.loads (P : Problem) (weighted : List (Nat × Nat)) : Array Nat :=
  weighted.foldl (init := .replicate P.width 0) fun loads (row, weight) =>
    P.rows[row]!.foldl (fun loads q => loads.modify q (· + weight)) loads

/-- Whether these rows, each with its weight, show that no plan of the case is below `bound`. -/
def Problem.outweighs (P : Problem) (c : Case) (bound scale : Nat) (weighted : List (Nat × Nat)) :
    Bool :=
  let loads := P.loads weighted
  weighted.all (·.1 < P.rows.size) &&
    scale * bound + total P.width (fun q => (loads[q]! - scale) * c.most[q]!) <
      scale + P.demand * (weighted.map (·.2)).sum + total P.width fun q =>
        (scale - loads[q]!) * c.least[q]!

def dualWeights (P : Problem) (symmetries : List (Array Nat)) : Rule Nat := fun proof => do
  let bound ← proof.get "bound" .nat
  let scale ← proof.get "scale" (.between 1 (2 ^ 20))
  P.byCases symmetries proof fun leaf c => do
    let rows ← leaf.get "rows" (.listOf (.below P.rows.size))
    let weights ← leaf.get "weights" (.listOf (.between 0 (2 ^ 36)))
    require (rows.length = weights.length ∧ rows.length ≤ P.rows.size)
      "expected a weight for each row"
    require (P.outweighs c bound scale (rows.zip weights)) "the weights do not prove the bound"
  return bound

def forcedPoints (P : Problem) : Result Nat := do
  require (∀ row ∈ P.rows, row.length * P.copies ≤ P.demand) "a row has too many queries"
  return total P.width fun q => if ∃ row ∈ P.rows, q ∈ row then P.copies else 0

end AnovaVerify.Hitting
