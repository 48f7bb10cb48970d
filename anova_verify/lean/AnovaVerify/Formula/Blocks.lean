import AnovaVerify.Formula.Build
/-! XOR, PARITY and COUNT of docs/formulas.md. A list of literals is a length and a function. -/
namespace AnovaVerify.Formula
open List (range)

def xor (n : Nat) (a b : Nat → Lit) : Build W (Nat → Lit) := do
  let z ← derived n (2 * n) (fun k => if k < n then a k else b (k - n))
    fun _ p i => p i ^^ p (n + i)
  clauseFor (range n) fun i => [a i, b i, neg (z i)]
  clauseFor (range n) fun i => [a i, neg (b i), z i]
  clauseFor (range n) fun i => [neg (a i), b i, z i]
  clauseFor (range n) fun i => [neg (a i), neg (b i), neg (z i)]
  return z

def parityOf (n : Nat) (x : Nat → Lit) : Build W Lit :=
  if n = 0 then pure no
  else if n = 1 then pure (x 0)
  else do
    let z ← xor (n / 2) (fun i => x (2 * i)) (fun i => x (2 * i + 1))
    parityOf ((n + 1) / 2) fun i => if i < n / 2 then z i else x (n - 1)

def parity (lits : List Lit) : Build W Lit :=
  let array := lits.toArray
  parityOf array.size (array.getD · no)

/-- How many of the `2 ^ level` leaves under the node `j` are true. -/
def under (leaf : Nat → Bool) : (level j : Nat) → Nat
  | 0, j => (leaf j).toNat
  | level + 1, j => under leaf level (2 * j) + under leaf level (2 * j + 1)

/-- The literal for "at least `c`" of the node `j`, which has `width` variables. -/
def atLeast (width : Nat) (v : Nat → Nat → Lit) (j c : Nat) : Lit :=
  if c = 0 then yes else if c ≤ width then v j (c - 1) else no

/-- The clauses between `pairs` nodes `N` and the nodes `M` under them, which have width `w`. -/
def mergeClauses (pairs w up least : Nat) (M N : Nat → Nat → Lit) : List (List Lit) :=
  (range (min w (max up least) + 1)).flatMap fun a =>
    ((across (range pairs) (w + 1)).filter fun (_, b) => 0 < a + b ∧ a + b ≤ up).map
      (fun (j, b) => [neg (M (2 * j) a), neg (M (2 * j + 1) b), N j (a + b)]) ++
    ((across (range pairs) (w + 1)).filter fun (_, b) => a + b + 1 ≤ min least (2 * w)).map
      (fun (j, b) => [M (2 * j) (a + 1), M (2 * j + 1) (b + 1), neg (N j (a + b + 1))])

/-- Merge the `2 ^ height` nodes `M` of a level until one is left. -/
def merge (n : Nat) (x : Nat → Lit) (up least : Nat) :
    (height level : Nat) → (M : Nat → Nat → Lit) → Build W (Nat → Lit)
  | 0, _, M => pure (M 0)
  | height + 1, level, M => do
    let cap := max (max up least) 1
    let width := min (2 ^ (level + 1)) cap
    let v ← table (2 ^ height) width n x fun _ p j c => c < under p (level + 1) j
    clauses (mergeClauses (2 ^ height) (min (2 ^ level) cap) up least M (atLeast width v))
    merge n x up least height (level + 1) (atLeast width v)

/-- From `least` to `most` of the first `n` literals of `x` are true. -/
def count (n : Nat) (x : Nat → Lit) (least most : Nat) : Build W Unit :=
  if min most n < least then clause [] else do
    let up := if most < n then most + 1 else 0
    let height := if n ≤ 1 then 0 else (n - 1).log2 + 1
    let root ← merge n x up least height 0 (atLeast 1 fun j _ => if j < n then x j else no)
    clause [root least]
    clauses (if up = 0 then [] else [[neg (root up)]])

end AnovaVerify.Formula
