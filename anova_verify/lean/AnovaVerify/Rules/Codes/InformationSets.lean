import AnovaVerify.Rules.Codes.ColumnSums
import AnovaVerify.Rules.Codes.Symmetry
/-! The rule `information-sets`. -/
namespace AnovaVerify.Codes

structure InformationSet where
  /-- The order of an elimination on the checks that leaves `columns` without a pivot. -/
  order : List Nat
  columns : List Nat
  depth : Nat

def InformationSet.read (S : Space) (generator : Bool) (t : Nat) : Reader InformationSet :=
  fun json => do
    let n := S.length
    let pivots ← json.get "pivots" (columnList n)
    let order := pivots ++ (List.range n).reverse.filter (· ∉ pivots)
    -- The first independent columns of the generators are the last dependent ones of the checks.
    let order := if generator then order.reverse else order
    let basis := clear n S.syndrome unit order
    let columns := (List.range n).filter (basis[·]! != 0)
    let depth ← json.get "depth" (.between 0 (min columns.length (min t 64)))
    return { order, columns, depth }

/-- Accepts if each word of weight at most `t` has more than `depth` ones in the set. -/
def InformationSet.scan (S : Space) (t : Nat) (I : InformationSet) : Result Unit := do
  let others := (List.range S.length).filter (· ∉ I.columns)
  -- Over the columns that a word has in the set, these sum to its other columns and to its flips.
  let parity := clear S.length S.syndrome
    (fun j => if j ∈ I.columns then 0 else unit (others.idxOf j)) I.order
  let flips := clear S.length S.syndrome S.flips I.order
  require (distinct I.columns ∧ ∀ j ∈ others, parity[j]! = 0 ∧ flips[j]! = 0)
    "the elimination failed"
  let table := onesTable
  let most := (min t 255).toUInt8
  let width := others.length
  require (allSubsets (fun size total => most < size + popcount table total)
      (fun s => t < s.length + weight width (sum (parity[·]!) s) || sum (flips[·]!) s == 0)
      I.columns (parity[·]!) I.depth)
    s!"a word weighs at most {t}"

/-- At least the load of any `t` columns. -/
def heaviestLoad (n t : Nat) (loads : Array Nat) : Nat :=
  let level := (loads.toList.mergeSort (· ≥ ·)).getD (t - 1) 0
  t * level + ((List.range n).map (loads[·]! - level)).sum

/-- Each light word carries a load of at least `need`, and so do its images. Add the loads to their
image until no `t` columns carry enough. The loads tend to their means over the orbits, and quickly
so since each generator, once used, is replaced by its product with the next. -/
def overloaded (n t : Nat) : (rounds : Nat) → List (Array Nat) → Array Nat → Nat → Bool
  | rounds + 1, p :: rest, loads, need =>
    heaviestLoad n t loads < need ||
      let next := rest.headD p
      overloaded n t rounds (rest ++ [tabulate n fun j => p[next[j]!]!])
        (tabulate n fun j => loads[j]! + loads[p[j]!]!) (2 * need)
  | _, _, loads, need => heaviestLoad n t loads < need

def informationSets (c : Code) : Rule Bound := enumeration c c.length fun S t proof => do
  let sets ← proof.get "sets" (.listOf (InformationSet.read S c.generator t))
  require (!sets.isEmpty) "there is no set"
  let cost := (sets.map fun I => subsetCount I.columns.length I.depth).sum
  limit "sums in information sets" cost (2 ^ 55)
  let generators ← automorphisms S proof
  let loads := tabulate S.length fun j => sets.countP (j ∈ ·.columns)
  require (sets.any (fun I => I.columns.length ≤ I.depth) ||
      overloaded S.length t (200 * generators.length) generators loads (sets.map (·.depth + 1)).sum)
    s!"the depths are too small to rule out weight {t}"
  -- Either way now accepts exactly if no word weighs at most `t`.
  if scanSumsCost S.length t < cost then scanSums S t else sets.forM (·.scan S t)

end AnovaVerify.Codes
