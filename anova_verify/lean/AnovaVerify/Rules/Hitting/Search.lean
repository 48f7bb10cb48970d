import AnovaVerify.Rules.Hitting.Weights
/-!
The rule `set-search`: branch and bound, with the test of `dual-weights` at each leaf. Nothing is
proved of how the weights and the branches are chosen.
-/
namespace AnovaVerify.Hitting

def meetings (times : Array Nat) (row : List Nat) : Nat := row.foldl (· + times[·]!) 0

/-- Ask the heaviest free queries until the plan has `left` more. Returns how often each query is
then asked, and the load of the last. -/
def heaviestPlan (width : Nat) (c : Case) (left : Nat) (loads : Array Nat) :
    Array Nat × Nat := Id.run do
  let mut (times, scale) := (c.least, 0)
  for _ in [0 : left] do
    let heavier (q : Nat) (best : Nat) :=
      if times[q]! < c.most[q]! && loads[q]! > loads.getD best 0 then q else best
    let best := width.fold (fun q _ => heavier q) width
    scale := loads.getD best 0
    times := times.modify best (· + 1)
  return (times, scale)

/-- Make heavier the rows that the heaviest plan misses, and lighter those that it meets too often,
until that plan falls short. Returns the weights, their scale, and the loads. -/
def Problem.tune (P : Problem) (c : Case) (left : Nat) :
    (rounds : Nat) → List (Nat × Nat) → List (Nat × Nat) × Nat × Array Nat
  | rounds, weighted =>
    let loads := P.loads weighted
    let (times, scale) := heaviestPlan P.width c left loads
    let sum := (weighted.map (·.2)).sum
    match rounds with
    | 0 => (weighted, scale, loads)
    | rounds + 1 =>
      if total P.width (fun q => loads[q]! * times[q]!) < P.demand * sum then (weighted, scale,
        loads)
      else P.tune c left rounds <| weighted.map fun (row, weight) =>
        (row, 1 + weight * 2 ^ 30 / sum * (5 * P.demand) /
          (4 * P.demand + meetings times P.rows[row]!))

/-- The weighted rows and the scale to try on a case, and the query to split on if they fail. -/
def Problem.attempt (P : Problem) (c : Case) (left : Nat) (weighted : List (Nat × Nat)) :
    List (Nat × Nat) × Nat × Option Nat :=
  match weighted.filter fun (row, _) => meetings c.least P.rows[row]! < P.demand with
  | [] => ([], 0, none)
  | first :: others =>
    let tighter (best : Nat × Nat) (row : Nat) :=
      let room := meetings c.most P.rows[row]!
      if room < best.2 then (row, room) else best
    let (row, room) := others.foldl (tighter · ·.1) (first.1, meetings c.most P.rows[first.1]!)
    if room < P.demand then ([(row, 1)], 0, none)
    else
      let (tuned, scale, loads) := P.tune c left 3 (first :: others)
      let free := P.rows[row]!.filter fun q => c.least[q]! < c.most[q]!
      (tuned, scale, free.maxOn? (loads[·]!))

/-- Whether no plan of the case is below `bound`. -/
def Problem.search (P : Problem) (bound : Nat) : (depth : Nat) → Case → List (Nat × Nat) → Bool
  | 0, _, _ => false
  | depth + 1, c, weighted =>
    let asked := total P.width (c.least[·]!)
    bound ≤ asked ||
      let (tuned, scale, query) := P.attempt c (bound - 1 - asked) weighted
      P.outweighs c bound scale tuned || query.any fun q =>
        P.search bound depth (c.raise P.width q) tuned &&
          P.search bound depth (c.freeze P.width (· == q)) tuned

def setSearch (P : Problem) (symmetries : List (Array Nat)) : Rule Nat := fun proof => do
  let bound ← proof.get "bound" (.atLeast 1)
  let weighted := (List.range P.rows.size).map fun row => (row, 2 ^ 20 / P.rows[row]!.length + 1)
  P.byCases symmetries proof fun _ c =>
    require (P.search bound (P.width * P.copies + 1) c weighted) "a smaller plan meets every row"
  return bound

end AnovaVerify.Hitting
