import AnovaVerify.Rules.Queries.Lists
/-! The sets of vectors that `classification` rules out, and the linear maps between them. -/
namespace AnovaVerify.NoCode

/-- `n` vectors of `r` bits, `j` of them outer, of which no fewer than `distance` sum to zero. -/
structure Shape where
  n : Nat
  r : Nat
  j : Nat
  distance : Nat

def Shape.outer (S : Shape) (v : Nat) : Bool := 0 < S.j && v.testBit (S.r - 1)

def Shape.odd (S : Shape) (v : Nat) : Bool := ones S.r v % 2 == 1

/-- The linear map with these images of the units. -/
def linearMap : (images : List Nat) → Nat → Nat
  | [], _ => 0
  | image :: images, x => (if x % 2 = 1 then image else 0) ^^^ linearMap images (x / 2)

/-- A linear map and its inverse, each by the images of the units. -/
structure Map where
  there : List Nat
  back : List Nat

/-- Whether `back`, which `there` undoes, keeps the kind of each unit. -/
def Shape.Keeps (S : Shape) (back there : List Nat) : Prop :=
  ∀ i < S.r, let v := linearMap back (2 ^ i)
    v < 2 ^ S.r ∧ S.odd v ∧ S.outer v = S.outer (2 ^ i) ∧ linearMap there v = 2 ^ i

instance (S : Shape) : Decidable (S.Keeps back there) := by unfold Shape.Keeps; infer_instance

/-- Reads a map from `source` onto `target`, which is listed last first, and inverts it. -/
def Shape.inverse (S : Shape) (places source target : List Nat) : Result Map := do
  let listed := target.reverse.toArray
  require (places.all (· < listed.size)) "a map names a column that is not there"
  let there := places.map (listed[·]!)
  let images := source.map (linearMap there)
  require (images.mergeSort = target.mergeSort) "a map does not take its source onto its target"
  let back := (List.range S.r).map fun i => source[images.idxOf (2 ^ i)]!
  require (S.Keeps back there ∧ source ⊆ target.map (linearMap back)) "a map does not keep what is outer"
  return ⟨there, back⟩

end AnovaVerify.NoCode
