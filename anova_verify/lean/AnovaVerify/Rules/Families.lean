import AnovaVerify.Spec
/-! The programs that the rules about polynomials and families share. -/
namespace AnovaVerify

/-- The sum of two polynomials: the terms that just one of them has. -/
def add : Poly → Poly → Poly
  | [], g => g
  | f, [] => f
  | a :: f, b :: g =>
    if a < b then a :: add f (b :: g) else if b < a then b :: add (a :: f) g else add f g

/-- The polynomial that is 1 at the point `p` alone. -/
def indicator : (d p : Nat) → Poly
  | 0, _ => [0]
  | d + 1, p =>
    (indicator d (p / 2)).flatMap fun m => if p % 2 = 1 then [2 * m + 1] else [2 * m, 2 * m + 1]

/-- The polynomial `c`, changed at the point `p` alone. -/
def changed (d : Nat) (c : Poly) (p : Nat) : Poly := add c (indicator d p)

/-- The numbers below `2 ^ d` with fewer than `r` ones, in rising order. -/
def light : (d r : Nat) → List Nat
  | _, 0 => []
  | 0, _ + 1 => [0]
  | d + 1, r + 1 => light d (r + 1) ++ (light d r).map (2 ^ d + ·)

/-- The points with fewer than `r` zeros. -/
def heavy (d r : Nat) : List Nat := (light d r).map (· ^^^ (2 ^ d - 1))

/-- C(n, k), and the sum of C(n, i) over i < k. -/
def binomials (n : Nat) : Nat → Nat × Nat
  | 0 => (1, 0)
  | k + 1 => let (choose, sum) := binomials n k; (choose * (n - k) / (k + 1), sum + choose)

/-- The number of subsets of fewer than `r` out of `n` elements. -/
def volume (n r : Nat) : Nat := if n < r then 2 ^ n else (binomials n r).2

/-- The number of binary digits: `2 ^ z ≤ t` exactly when `z < digits t`. -/
def digits (t : Nat) : Nat := if t = 0 then 0 else t.log2 + 1

/-- The least `n` with `m ≤ 2 ^ n`. -/
def ceilLog (m : Nat) : Nat := digits (m - 1)

/-- The sum of ⌈distance / 2 ^ i⌉ over i < t. -/
def griesmerSum : (t distance : Nat) → Nat
  | 0, _ => 0
  | t + 1, distance => if distance = 1 then t + 1 else distance + griesmerSum t ((distance + 1) / 2)

/-- The sublists of at most `most` elements. -/
def choices {α} : List α → (most : Nat) → List (List α)
  | a :: rest, most + 1 => choices rest (most + 1) ++ (choices rest most).map (a :: ·)
  | _, _ => [[]]

/-- Drops each element that does not pass the one before it, `last`. -/
def risingAfter (last : Nat) : List Nat → List Nat
  | [] => []
  | a :: rest => if last < a then a :: risingAfter a rest else risingAfter last rest

/-- The distinct elements of a list, in rising order. -/
def rising (l : List Nat) : List Nat :=
  match l.mergeSort with
  | [] => []
  | a :: rest => a :: risingAfter a rest

instance (F : Family) (m : Nat) : Decidable (F.Allows m) := by unfold Family.Allows; infer_instance

instance (F : Family) (f : Poly) : Decidable (F.Member f) := by unfold Family.Member; infer_instance

instance (d : Nat) (f : Poly) : Decidable (IsPoly d f) := by unfold IsPoly; infer_instance

instance (d : Nat) (allowed : Option (List Nat)) (x : Nat) : Decidable (Usable d allowed x) := by
  unfold Usable; infer_instance

/-- The allowed monomials, in rising order. -/
def Family.terms (F : Family) : List Nat :=
  match F.monomials with
  | some listed => (rising listed).filter fun m => m < 2 ^ F.d && ones F.d m ≤ F.degree.getD F.d
  | none => light F.d (F.degree.getD F.d + 1)

/-- Their number, found without listing them where the family does not. -/
def Family.termCount (F : Family) : Nat :=
  if F.monomials.isSome then F.terms.length else volume F.d (F.degree.getD F.d + 1)

/-- The most terms of a member. -/
def Family.most (F : Family) : Nat := min (F.sparsity.getD F.termCount) F.termCount

/-- The most terms of the sum of two members. -/
def Family.mostApart (F : Family) : Nat := min (2 * F.most) F.termCount

def Family.members (F : Family) : List Poly := choices F.terms F.most

def Family.memberCount (F : Family) : Nat := volume F.termCount (F.most + 1)

/-- A difference is the sum of two distinct members. -/
def Family.Difference (F : Family) (f : Poly) : Prop :=
  f.Pairwise (· < ·) ∧ (∀ m ∈ f, F.Allows m) ∧ f ≠ [] ∧ f.length ≤ F.mostApart

instance (F : Family) (f : Poly) : Decidable (F.Difference f) := by
  unfold Family.Difference; infer_instance

end AnovaVerify
