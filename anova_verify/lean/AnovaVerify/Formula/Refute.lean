import Std.Data.HashSet
import Std.Tactic.BVDecide.LRAT.Checker
import AnovaVerify.Formula.Build
import AnovaVerify.Read.Packed
/-! Refutations: definitions, a tree of cases, and Lean's own verified LRAT checker at each leaf. -/
namespace AnovaVerify.Formula
open Std.Tactic.BVDecide

def ofDimacs (literal : Int) : Lit := (literal.natAbs - 1, 0 < literal)

/-- The runs of a packed list that each end with 0. -/
def runs : Reader (Array (Array Int)) := fun json => do
  let numbers ← Reader.packed json
  require (numbers.back? = some 0) "the list is empty, or is cut off"
  return Prod.fst <| numbers.foldl (init := (#[], #[])) fun (done, run) number =>
    if number = 0 then (done.push run, #[]) else (done, run.push number)

/-- A new variable for each clause, which is true when the clause is false. -/
def define (defined : Array (List Lit)) : Build W Unit := do
  let top ← variables
  confirm (defined.toList.all fun c => c.all (·.1 < top))
  let v ← derived defined.size top (·, true)
    fun _ p i => !(defined.getD i []).any fun l => p l.1 == l.2
  clauseFor (List.range defined.size) fun i => defined.getD i [] ++ [v i]
  clauses <| (List.range defined.size).flatMap fun i =>
    (defined.getD i []).map fun l => [neg (v i), neg l]

def tautology (c : List Lit) : Bool :=
  let seen := Std.HashSet.ofList c
  c.any (seen.contains <| neg ·)

/-- Whether the hints reach a conflict, as docs/formulas.md asks. `known` is indexed from 0. -/
def conflicts (known : Array (List Lit)) (false_ : Std.HashSet Lit) : List Int → Bool
  | [] => false
  | hint :: hints => 1 ≤ hint && hint ≤ known.size &&
    match (known[hint.toNat - 1]!.filter (· ∉ false_)).eraseDups with
    | [] => true
    | [unit] => conflicts known (false_.insert (neg unit)) hints
    | _ => false

/-- The steps as Lean's checker takes them. Nothing here is trusted. That checker takes some steps
that the format does not, so each is held to the format here. It stores no tautology, so those go,
and so do the hints that name one. -/
def actions (formula : Array (List Lit)) (parts : Array (Array Int)) :
    Result (Array LRAT.IntAction) := do
  let mut known := formula
  let mut names := #[some 0] ++ formula.mapIdx fun i c => if tautology c then none else some (i + 1)
  let mut result := #[]
  for step in [0 : parts.size / 2] do
    let (lits, cited) := (parts[2 * step]!, parts[2 * step + 1]!)
    let (c, name) := (lits.toList.map ofDimacs, formula.size + result.size + 1)
    let hints := cited.filterMap fun hint => names.getD hint.toNat (some 0)
    let trivial := tautology c
    require (conflicts known (.ofList c) cited.toList) s!"step {step + 1}: its hints reach no conflict"
    if c.isEmpty then return result.push (.addEmpty name hints)
    known := known.push c
    names := names.push (if trivial then none else some name)
    unless trivial do result := result.push (.addRup name lits hints)
  return result

def refuteCases (top : Nat) : (depth : Nat) → Array (List Lit) → Json → Result Unit
  | 0, _, _ => reject "the cases are nested too deeply"
  | depth + 1, formula, node => do
    match ← node.get? "split" (.between 1 top) with
    | some v =>
      refuteCases top depth (formula.push [(v - 1, true)]) (← node.get "true" .json)
      refuteCases top depth (formula.push [(v - 1, false)]) (← node.get "false" .json)
    | none =>
      let parts ← node.get "steps" runs
      require (parts.size % 2 = 0) "the proof is cut off inside a step"
      require (LRAT.check (← actions formula parts) ⟨formula⟩) "the steps do not refute the formula"

/-- Accept the proof's `refutation` only if the formula has no model. -/
def refute (formula : Build W Unit) (proof : Json) : Result Unit := do
  let refutation ← proof.get "refutation" .json
  let defined ← refutation.getD "definitions" runs #[]
  let built := (formula >>= fun _ => define (defined.map (·.toList.map ofDimacs))).run {} |>.2
  require (built.valid ∧ ordered built.next built.blocks)
    "a definition or the question uses a variable that the formula does not have"
  refuteCases (built.next - defined.size) 200 built.clauses.reverse.toArray refutation

end AnovaVerify.Formula
