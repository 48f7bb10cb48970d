/-!
# What a certificate states

This file and the theorem in `Sound.lean` are all that a referee has to read.
-/
namespace AnovaVerify

/-! ## Polynomials over GF(2)

A point, a monomial and a set of variables are each a number below `2 ^ d`, whose bit `i` stands
for the variable `i`. -/

/-- The number of ones of a point, which is the degree of a monomial and the size of a set. -/
def ones (d x : Nat) : Nat := (List.range d).countP x.testBit

/-- The number of zeros of a point. -/
def zeros (d x : Nat) : Nat := d - ones d x

/-- The monomial `m` is 1 at the point `x`: each of its variables is 1 there. -/
def covers (x m : Nat) : Bool := m &&& x == m

/-- A polynomial is the list of its terms. -/
abbrev Poly := List Nat

/-- The terms are in `d` variables and in rising order, so that each polynomial has one list. -/
def IsPoly (d : Nat) (f : Poly) : Prop := f.Pairwise (· < ·) ∧ ∀ m ∈ f, m < 2 ^ d

/-- A polynomial is 1 where an odd number of its terms are. -/
def value (f : Poly) (x : Nat) : Bool := f.countP (covers x) % 2 == 1

/-- Some nonzero polynomial of `n` terms vanishes on each point with at most `ball` zeros. -/
def BallWeight (d ball n : Nat) : Prop :=
  ∃ f, IsPoly d f ∧ f ≠ [] ∧ f.length = n ∧ ∀ x < 2 ^ d, zeros d x ≤ ball → value f x = false

/-- There are `sets`, and no set of more than `n` elements contains an odd number of them. -/
def OddCover (d : Nat) (sets : Poly) (n : Nat) : Prop :=
  sets ≠ [] ∧ ∀ x < 2 ^ d, value sets x = true → ones d x ≤ n

/-- That holds for some collection of at most `most` distinct sets. -/
def WorstOddCover (d most n : Nat) : Prop :=
  ∃ sets, IsPoly d sets ∧ sets.length ≤ most ∧ OddCover d sets n

/-! ## Families and queries. A field that is `none` sets no limit: `∀ k ∈ none, …` is true. -/

structure Family where
  d : Nat
  degree : Option Nat := none
  sparsity : Option Nat := none
  monomials : Option (List Nat) := none

def Family.Allows (F : Family) (m : Nat) : Prop :=
  m < 2 ^ F.d ∧ (∀ k ∈ F.degree, ones F.d m ≤ k) ∧ ∀ listed ∈ F.monomials, m ∈ listed

def Family.Member (F : Family) (f : Poly) : Prop :=
  f.Pairwise (· < ·) ∧ (∀ m ∈ f, F.Allows m) ∧ ∀ l ∈ F.sparsity, f.length ≤ l

/-- Each two members differ at more than `2 * errors` of the points, repeats counted. -/
def Identifies (F : Family) (points : List Nat) (errors : Nat) : Prop :=
  ∀ f g, F.Member f → F.Member g → f ≠ g →
    2 * errors < points.countP fun x => value f x != value g x

/-- The point `x` may be asked. -/
def Usable (d : Nat) (allowed : Option (List Nat)) (x : Nat) : Prop :=
  x < 2 ^ d ∧ ∀ listed ∈ allowed, x ∈ listed

/-- Some `n` distinct usable points identify the family. -/
def OneShot (F : Family) (allowed : Option (List Nat)) (errors n : Nat) : Prop :=
  ∃ points : List Nat, points.Nodup ∧ (∀ x ∈ points, Usable F.d allowed x) ∧
    points.length = n ∧ Identifies F points errors

/-- A decision tree asks a point, and goes on in one subtree for each answer. -/
inductive Tree where
  | leaf
  | ask (x : Nat) (next : Bool → Tree)

/-- The points that the tree asks when the answers are the values of `f`. -/
def Tree.asks (f : Poly) : Tree → List Nat
  | .leaf => []
  | .ask x next => x :: (next (value f x)).asks f

/-- Some tree asks each member at most `n` usable points, and no two members answer alike. -/
def Adaptive (F : Family) (allowed : Option (List Nat)) (n : Nat) : Prop :=
  ∃ tree : Tree, ∀ f, F.Member f →
    (tree.asks f).length ≤ n ∧ (∀ x ∈ tree.asks f, Usable F.d allowed x) ∧
    ∀ g, F.Member g → (∀ x ∈ tree.asks f, value g x = value f x) → g = f

/-! ## Functions under constraints -/

/-- The values at `points` and the coefficients of `monomials` add up to `total`. -/
structure Parity where
  total : Bool
  points : List Nat := []
  monomials : List Nat := []

def Parity.Holds (p : Parity) (f : Poly) : Prop :=
  (p.points.countP (value f) + p.monomials.countP (· ∈ f)) % 2 = p.total.toNat

/-- `degree`, `sparsity` and `weight` are pairs of the least and the most. -/
structure Constraints where
  d : Nat
  degree : Option (Nat × Nat) := none
  sparsity : Option (Nat × Nat) := none
  weight : Option (Nat × Nat) := none
  zeros : List Nat := []
  ones : List Nat := []
  allOf : List Parity := []
  anyOf : List Parity := []

def Within (range : Option (Nat × Nat)) (n : Nat) : Prop := ∀ r ∈ range, r.1 ≤ n ∧ n ≤ r.2

/-- The largest degree of a term, and 0 for the zero polynomial. -/
def polyDegree (d : Nat) (f : Poly) : Nat := (f.map (ones d)).foldr max 0

def Constraints.Meets (c : Constraints) (f : Poly) : Prop :=
  Within c.degree (polyDegree c.d f) ∧ Within c.sparsity f.length ∧
  Within c.weight ((List.range (2 ^ c.d)).countP (value f)) ∧
  (∀ x ∈ c.zeros, value f x = false) ∧ (∀ x ∈ c.ones, value f x = true) ∧
  (∀ p ∈ c.allOf, p.Holds f) ∧ (c.anyOf = [] ∨ ∃ p ∈ c.anyOf, p.Holds f)

def NoFunction (c : Constraints) : Prop := ¬ ∃ f, IsPoly c.d f ∧ c.Meets f

/-! ## Codes

A vector of length `n` over GF(2) is a number below `2 ^ n` too, and `^^^` is the sum of two. -/

/-- The inner product of two vectors of length `n`. -/
def dot (n x y : Nat) : Bool := ones n (x &&& y) % 2 == 1

/-- `x` is the sum of some of the rows. -/
def InSpan (rows : List Nat) (x : Nat) : Prop :=
  ∃ chosen : List Nat, chosen.Sublist rows ∧ chosen.foldr (· ^^^ ·) 0 = x

/-- Which vectors a question about a matrix asks for. -/
inductive Words where
  | nonzero
  | outside (rows : List Nat)
  | observables (rows : List Nat)
  | syndrome (bits : List Bool)
  | coset (vector : Nat)

structure Code where
  length : Nat
  rows : List Nat
  generator : Bool := false
  words : Words := .nonzero

/-- `x` is in the null space of the rows or, for a generator, in their span. -/
def Code.Has (c : Code) (x : Nat) : Prop :=
  if c.generator then InSpan c.rows x else ∀ row ∈ c.rows, dot c.length row x = false

def Code.Word (c : Code) (x : Nat) : Prop :=
  match c.words with
  | .nonzero => c.Has x ∧ x ≠ 0
  | .outside rows => c.Has x ∧ ¬ InSpan rows x
  | .observables rows => c.Has x ∧ ∃ row ∈ rows, dot c.length row x = true
  | .syndrome bits => c.rows.map (dot c.length · x) = bits
  | .coset vector => c.Has (x ^^^ vector)

/-- Some word has `n` ones. -/
def NullWeight (c : Code) (n : Nat) : Prop := ∃ x < 2 ^ c.length, c.Word x ∧ ones c.length x = n

/-- Some logical operator of type X, or of type Z, has `n` ones. -/
def CssDistance (length : Nat) (hx hz : List Nat) (n : Nat) : Prop :=
  NullWeight ⟨length, hz, false, .outside hx⟩ n ∨ NullWeight ⟨length, hx, false, .outside hz⟩ n

/-- `words` is a subspace of dimension `k`, whose nonzero words have at least `distance` ones. -/
structure IsCode (n k distance : Nat) (words : List Nat) : Prop where
  nodup : words.Nodup
  size : words.length = 2 ^ k
  small : ∀ x ∈ words, x < 2 ^ n
  closed : ∀ x ∈ words, ∀ y ∈ words, x ^^^ y ∈ words
  heavy : ∀ x ∈ words, x ≠ 0 → distance ≤ ones n x

/-- There is no such code or, given `dual`, none of even weights that has that dual distance. -/
def NoCode (n k distance : Nat) (dual : Option Nat) : Prop :=
  ¬ ∃ words, IsCode n k distance words ∧ ∀ j ∈ dual, (∀ x ∈ words, ones n x % 2 = 0) ∧
    NullWeight { length := n, rows := words } j ∧
    ∀ i < j, ¬ NullWeight { length := n, rows := words } i

/-! ## Tables -/

/-- A row for each member and a column for each query, both numbered from 0. -/
structure Answers where
  members : Nat
  queries : Nat
  rows : Array (Array Nat)

def Answers.answer (T : Answers) (m q : Nat) : Nat := T.rows[m]![q]!

/-- Each two members differ on more than `2 * errors` of the queries, repeats counted. -/
def TableIdentifies (T : Answers) (asked : List Nat) (errors : Nat) : Prop :=
  ∀ a < T.members, ∀ b < T.members, a ≠ b →
    2 * errors < asked.countP fun q => T.answer a q != T.answer b q

/-- Some `n` queries, distinct unless `repeats`, identify the members. -/
def TablePlan (T : Answers) (errors : Nat) (repeats : Bool) (n : Nat) : Prop :=
  ∃ asked : List Nat, (∀ q ∈ asked, q < T.queries) ∧ (repeats ∨ asked.Nodup) ∧
    asked.length = n ∧ TableIdentifies T asked errors

/-- At most one member has a life left. -/
def Answers.Settled (T : Answers) (lives : Nat → Nat) : Prop :=
  ∀ a < T.members, ∀ b < T.members, 0 < lives a → 0 < lives b → a = b

/-- A learner settles it within `n` queries, whatever the answers. Each answer costs a life of
every member that would give another. -/
def Answers.Wins (T : Answers) : (n : Nat) → (lives : Nat → Nat) → Prop
  | 0, lives => T.Settled lives
  | n + 1, lives => T.Settled lives ∨
    ∃ q < T.queries, ∀ symbol,
      T.Wins n fun m => if T.answer m q = symbol then lives m else lives m - 1

def TableAdaptive (T : Answers) (errors n : Nat) : Prop := T.Wins n fun _ => errors + 1

/-! ## Statements -/

/-- A question whose value is the least `n` that it `Reaches`, or infinity if there is none. -/
inductive Optimum where
  | nullWeight (c : Code)
  | cssDistance (length : Nat) (hx hz : List Nat)
  | ballWeight (d ball : Nat)
  | oddCover (d : Nat) (sets : Poly)
  | worstOddCover (d most : Nat)
  | oneShot (F : Family) (allowed : Option (List Nat)) (errors : Nat)
  | adaptive (F : Family) (allowed : Option (List Nat))
  | tablePlan (T : Answers) (errors : Nat) (repeats : Bool)
  | tableAdaptive (T : Answers) (errors : Nat)

def Optimum.Reaches : Optimum → Nat → Prop
  | .nullWeight c => NullWeight c
  | .cssDistance length hx hz => CssDistance length hx hz
  | .ballWeight d ball => BallWeight d ball
  | .oddCover d sets => OddCover d sets
  | .worstOddCover d most => WorstOddCover d most
  | .oneShot F allowed errors => OneShot F allowed errors
  | .adaptive F allowed => Adaptive F allowed
  | .tablePlan T errors repeats => TablePlan T errors repeats
  | .tableAdaptive T errors => TableAdaptive T errors

/-- A question that asks whether a sentence is true. -/
inductive Decision where
  | identifies (F : Family) (points : List Nat) (errors : Nat)
  | tableIdentifies (T : Answers) (asked : List Nat) (errors : Nat)
  | noFunction (c : Constraints)
  | noCode (n k distance : Nat) (dual : Option Nat)

def Decision.Holds : Decision → Prop
  | .identifies F points errors => Identifies F points errors
  | .tableIdentifies T asked errors => TableIdentifies T asked errors
  | .noFunction c => NoFunction c
  | .noCode n k distance dual => NoCode n k distance dual

/-- A number, or `none` for infinity. -/
abbrev Bound := Option Nat

/-- Each `n` with `P n` is at least the bound. If that is infinite, there is no such `n`. -/
def IsLower (P : Nat → Prop) (bound : Bound) : Prop := ∀ n, P n → ∃ b, bound = some b ∧ b ≤ n

def IsUpper (P : Nat → Prop) (bound : Nat) : Prop := ∃ n ≤ bound, P n

inductive Statement where
  | between (q : Optimum) (lower upper : Bound)
  | proved (q : Decision)
  | refuted (q : Decision)

def Statement.Holds : Statement → Prop
  | .between q lower upper => IsLower q.Reaches lower ∧ ∀ b ∈ upper, IsUpper q.Reaches b
  | .proved q => q.Holds
  | .refuted q => ¬ q.Holds

end AnovaVerify
