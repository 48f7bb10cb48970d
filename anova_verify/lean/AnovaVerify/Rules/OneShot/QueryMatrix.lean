import AnovaVerify.Formula.Blocks
import AnovaVerify.Formula.Order
import AnovaVerify.Formula.Refute
/-! The rule `query-matrix`. A solution gives the point of each of the `n` rows. -/
namespace AnovaVerify.OneShot
open Formula
open List (range)

abbrev Rows := Nat → Nat

/-- ASCENDING of docs/formulas.md. `agree w i j` says that row `i` is tied at place `j`. -/
def ascending (rows width : Nat) (A B : Nat → Nat → Lit) (last : Lit)
    (agree : W → Nat → Nat → Bool) : Build W Unit := do
  let T ← freshTable rows (width + 1) fun w i j => (range j).all (agree w i)
  let cells := across (range rows) width
  clauseFor (range rows) fun i => [T i 0]
  clauseFor cells fun (i, j) => [neg (T i j), neg (A i j), B i j]
  clauseFor cells fun (i, j) => [neg (T i j), neg (A i j), T i (j + 1)]
  clauseFor cells fun (i, j) => [neg (T i j), B i j, T i (j + 1)]
  clauseFor (range rows) fun i => [neg (T i width), last]

/-- Each row is one of the listed points. -/
def amongListed (d n : Nat) (X : Nat → Nat → Lit) (listed : Array Nat) : Build Rows Unit := do
  let C ← freshTable n listed.size fun P r p => P r == listed.getD p 0
  clauseFor (range n) fun r => (range listed.size).map (C r)
  clauseFor (across (across (range d) n) listed.size) fun ((i, r), p) =>
    [neg (C r p), if (listed.getD p 0).testBit i then X r i else neg (X r i)]

/-- A sum of monomials: its terms, the place of the first that may follow, and its values. -/
structure Partial where
  terms : List Nat := []
  next : Nat := 0
  values : Nat → Lit := fun _ => no

/-- Each of the sums is 1 on more than `2 * errors` rows. -/
def oftenOne (n errors size : Nat) (sum : Nat → Partial) : Build Rows Unit :=
  if errors = 0 then clauseFor (range size) fun D => (range n).map (sum D).values else do
    let k := 2 * errors + 1
    let cells ← freshTable (size * (n + 1)) (k + 1) fun P i c =>
      c ≤ (range (i % (n + 1))).countP (value (sum (i / (n + 1))).terms <| P ·)
    let R D r := cells (D * (n + 1) + r)
    let steps := across (across (range size) n) k
    clauseFor (across (range size) k) fun (D, c) => [neg (R D 0 (c + 1))]
    clauseFor steps fun ((D, r), c) => [neg (R D (r + 1) (c + 1)), R D r (c + 1), (sum D).values r]
    clauseFor steps fun ((D, r), c) => [neg (R D (r + 1) (c + 1)), R D r c]
    clauseFor (range size) fun D => [R D n k]

/-- Like `Family.Difference`, but the terms may be in any order. -/
def IsSum (F : Family) (f : List Nat) : Prop :=
  f.Nodup ∧ (∀ m ∈ f, F.Allows m) ∧ f ≠ [] ∧ f.length ≤ F.mostApart

instance : Decidable (IsSum F f) := by unfold IsSum; infer_instance

/-- Give each of the sums one more term in every way, and do so `more` times. -/
def lengthen (F : Family) (n errors : Nat) (terms : Array Nat) (V : Nat → Nat → Lit) :
    (more : Nat) → List Partial → Build Rows Unit
  | 0, _ => pure ()
  | more + 1, shorter => do
    let pairs := ((across shorter terms.size).filter fun (s, m) => s.next ≤ m).toArray
    let pair D := pairs.getD D ({}, 0)
    let z ← xor (pairs.size * n) (fun i => (pair (i / n)).1.values (i % n))
      fun i => V (pair (i / n)).2 (i % n)
    let sum D : Partial :=
      ⟨terms.getD (pair D).2 0 :: (pair D).1.terms, (pair D).2 + 1, fun r => z (D * n + r)⟩
    confirm ((range pairs.size).all fun D => IsSum F (sum D).terms)
    oftenOne n errors pairs.size sum
    lengthen F n errors terms V more ((range pairs.size).map sum)

def matrixFormula (F : Family) (listed : Option (List Nat)) (errors n : Nat) (terms : Array Nat)
    (swaps : Array (Nat × Nat)) : Build Rows Unit := do
  let X ← freshTable n F.d fun P r => (P r).testBit
  ascending (n - 1) F.d X (fun r => X (r + 1)) no
    fun P r i => (P r).testBit i == (P (r + 1)).testBit i
  let swap s := swaps.getD s (0, 0)
  ascending swaps.size n (fun s r => X r (swap s).1) (fun s r => X r (swap s).2) yes
    fun P s r => (P r).testBit (swap s).1 == (P r).testBit (swap s).2
  listed.elim (pure ()) (amongListed F.d n X ·.toArray)
  let factors m := variablesOf F.d (terms.getD m 0)
  let V ← freshTable terms.size n fun P m r => (factors m).all (P r).testBit
  clauses <| (range terms.size).flatMap fun m =>
    (across (factors m) n).map (fun (i, r) => [neg (V m r), X r i]) ++
    (range n).map fun r => V m r :: (factors m).map fun i => neg (X r i)
  lengthen F n errors terms V F.mostApart [{}]

/-- The point or monomial with two variables exchanged. -/
def exchange (i j x : Nat) : Nat := if x.testBit i = x.testBit j then x else x ^^^ 2 ^ i ^^^ 2 ^ j

def readSwaps (d : Nat) : Reader (List (Nat × Nat)) := fun json => do
  (standardOrder d (← Reader.polynomial d json)).mapM fun swap =>
    match variablesOf d swap with
    | [i, j] => pure (i, j)
    | _ => reject "a swap has two variables"

def queryMatrix (F : Family) (allowed : Option (List Nat)) (errors : Nat) : Rule Bound :=
  fun proof => do
  let terms ← F.standardTerms
  limit "terms of a difference" F.mostApart 18
  limit "differences" (volume F.termCount (F.mostApart + 1)) (2 ^ 18)
  let listed ← allowed.mapM fun listed => usablePoints F.d (some listed)
  let n ← proof.get "queries" (.atLeast 1)
  require (n ≤ listed.elim (2 ^ F.d) List.length) "there are fewer usable points"
  limit "values of differences" (n * volume F.termCount (F.mostApart + 1) * (errors + 1)) (2 ^ 24)
  let swaps ← proof.get "swaps" (readSwaps F.d)
  require (∀ s ∈ swaps, s.1 < s.2 ∧ s.2 < F.d ∧ (∀ m ∈ terms, F.Allows (exchange s.1 s.2 m)) ∧
    ∀ points ∈ listed, ∀ x ∈ points, exchange s.1 s.2 x ∈ points) "a swap is no symmetry"
  refute (matrixFormula F listed errors n terms.toArray swaps.toArray) proof
  return some (n + 1)

end AnovaVerify.OneShot
