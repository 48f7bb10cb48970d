import AnovaVerify.Rules.Columns.Marks
import AnovaVerify.Rules.Columns.Moves
import AnovaVerify.Rules.Queries.Renaming
/-! The search for any family, and for allowed points. It uses only that rows can be sorted. -/
namespace AnovaVerify.Columns

/-- The variables so far, each with its column. -/
abbrev Chosen := List (Nat × Nat)

/-- The product of the chosen columns of a monomial's variables. -/
def product (n : Nat) (chosen : Chosen) (m : Nat) : Nat :=
  chosen.foldr (fun (i, column) rest => if m.testBit i then column &&& rest else rest) (2 ^ n - 1)

/-- Whether each row can still become one of the points. -/
def admissible (n : Nat) (points : Option (List Nat)) (chosen : Chosen) : Bool :=
  points.all fun points => (List.range n).all fun r =>
    points.any fun x => chosen.all fun (i, column) => x.testBit i == column.testBit r

/-- Whether the move keeps the chosen columns, and makes `v` smaller. -/
def lowers (n : Nat) (chosen : Chosen) (v : Nat) (move : Move) : Bool :=
  Undoes n move.rows move.rows ∧ rename n move.rows v < v ∧ ∀ c ∈ chosen, rename n move.rows c.2 = c.2

/-- True if no solution continues `chosen`. The monomials `left` have variables that are not in it. -/
def plainSearch (n most : Nat) (points : Option (List Nat)) (chosen : Chosen) (left : List Nat)
    (marks : Marks) (ties : Nat) : (variables : List Nat) → Bool
  | [] => false
  | i :: variables =>
    let known := ofSupport (i :: chosen.map (·.1))
    let ready (m : Nat) := m.testBit i && covers known m
    let factors := (left.filter ready).map (product n chosen)
    let forms := marks.forms most factors
    let left := left.filter (!ready ·)
    (2 ^ n).all fun v _ =>
      !marks.fits forms v || (sortRows n ties v).any (lowers n chosen v) ||
      !admissible n points ((i, v) :: chosen) ||
      (marks.extend factors forms v).all fun marks =>
        plainSearch n most points ((i, v) :: chosen) left marks (ties &&& tiesOf v) variables

/-- True if no `n` of the points give distinct answers to all sums of `most` of these monomials. -/
def plainImpossible (n most : Nat) (points : Option (List Nat)) (terms variables : List Nat) : Bool :=
  let constant := (terms.filter (· == 0)).map (product n [])
  let empty := Marks.empty n
  (empty.extend constant (empty.forms most constant) (2 ^ n - 1)).all fun marks =>
    plainSearch n most points [] (terms.filter (!· == 0)) marks ((2 ^ n - 1) / 2) variables

end AnovaVerify.Columns
