import AnovaVerify.Formula.Blocks
import AnovaVerify.Formula.Refute
import AnovaVerify.Rules.Hitting.Cases
/-! The rule `hitting-lrat`. A solution says how often each query is asked. -/
namespace AnovaVerify.Hitting

open Formula

def smallPlan (P : Problem) (most : Nat) : Build (Nat → Nat) Unit := do
  let x ← freshTable P.width P.copies fun times q j => j < times q
  clauseFor (across (List.range P.width) (P.copies - 1)) fun (q, j) => [x q j, neg (x q (j + 1))]
  let asks (queries : List Nat) := queries.flatMap fun q => (List.range P.copies).map (x q)
  let between (lits : List Lit) (least most : Nat) :=
    count lits.length (let array := lits.toArray; (array.getD · no)) least most
  between (asks (List.range P.width)) 0 most
  let _ ← P.rows.toList |> each fun row =>
    if P.demand = 1 then clause (asks row) else between (asks row) P.demand (asks row).length

def hittingLrat (P : Problem) (_ : List (Array Nat)) : Rule Nat := fun proof => do
  let most ← proof.get "queries" (.between 0 (P.width * P.copies))
  refute (smallPlan P most) proof
  return most + 1

end AnovaVerify.Hitting
