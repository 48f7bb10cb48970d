import AnovaVerify.Rules.Queries.Renaming
import AnovaVerify.Rules.Columns.Marks
import AnovaVerify.Rules.Columns.Moves
/-! The search for a family that no renaming changes. Its solutions are sets of columns. -/
namespace AnovaVerify.Columns

/-- Sums of at most `most` monomials on `n` rows. With `higher = some j` those are all monomials up to
degree `j + 1`, and with `none` the variables alone. -/
structure Symmetric where
  n : Nat
  most : Nat
  higher : Option Nat

/-- Columns are chosen in the order of their keys: light ones first or, for a linear family, the
unit vectors and then heavy ones. -/
def Symmetric.key (S : Symmetric) (v : Nat) : Nat :=
  let weight := ones S.n v
  (if S.higher.isSome then weight else if weight = 1 then 0 else S.n - weight + 1) * 2 ^ S.n + v

/-- What the next column is multiplied by in its monomials. -/
def Symmetric.factors (S : Symmetric) (top : Nat) (chosen : List Nat) : List Nat :=
  combinations (· &&& ·) top chosen (S.higher.getD 0)

def Move.shear (move : Move) (v : Nat) : Nat := if v.testBit move.pivot then v ^^^ move.mask else v

def Move.apply (move : Move) (n v : Nat) : Nat := rename n move.rows (move.shear v)

/-- Whether the move keeps solutions, and gives a set that is earlier than `last :: before`. -/
def Symmetric.improves (S : Symmetric) (last : Nat) (before : List Nat) (move : Move) : Bool :=
  let back := (Array.range S.n).map move.rows.idxOf
  let moved := (last :: before).map (move.apply S.n)
  Undoes S.n move.rows back ∧
  (move.mask = 0 ∨ S.higher = none ∧ move.mask < 2 ^ S.n ∧ move.mask.testBit move.pivot = false) ∧
  ∃ w ∈ moved, w ∉ last :: before ∧ S.key w < S.key last ∧
    ∀ u ∈ last :: before, u ∈ moved ∨ S.key w ≤ S.key u

/-- What guides the search for moves. -/
structure Guide where
  weights : ByteArray
  /-- The rows in use, and those of them that are tied with the next. -/
  span : Nat
  ties : Nat
  /-- The chosen columns but a linear family's unit vectors, and their number. -/
  free : List Nat := []
  depth : Nat := 0

def Guide.after (guide : Guide) (v : Nat) : Guide :=
  if guide.span < v then { guide with span := 2 * guide.span + 1, ties := guide.span }
  else { guide with ties := guide.ties &&& tiesOf v, free := v :: guide.free, depth := guide.depth + 1 }

def Guide.propose (guide : Guide) (n v : Nat) : Option Move :=
  if guide.span < v then toUnit n guide.span v
  else sortRows n guide.ties v <|>
    if guide.depth < 6 then reorder n guide.span guide.weights (v :: guide.free) else none

/-- `count`, plus how many columns it takes to meet `wanted` new values of their product with `factor`. -/
def reach (factor : Nat) : (columns : List Nat) → (wanted : Nat) → (met : List Nat) → (count : Nat) → Nat
  | _, 0, _, count => count
  | [], _, _, count => count + 1
  | v :: columns, wanted + 1, met, count =>
    if met.any (· == v &&& factor) then reach factor columns (wanted + 1) met (count + 1)
    else reach factor columns wanted ((v &&& factor) :: met) (count + 1)

/-- The columns still wanted have distinct products with each factor. So the first of them is
followed by enough candidates: with it, at least this many, or `least`. -/
def leastLeft (reversed : List Nat) (wanted count : Nat) (least : Nat) : (factors : List Nat) → Nat
  | [] => least
  | factor :: factors =>
    if count < least then least
    else leastLeft reversed wanted count (max least (reach factor reversed wanted [] 0)) factors

/-- Whether `visit` accepts each candidate while `least` are left. `count` is their number. -/
@[specialize] def eachWithLater (visit : Nat → List Nat → Bool) (least : Nat) : (count : Nat) → List Nat → Bool
  | count + 1, v :: later => count + 1 < least || visit v later && eachWithLater visit least count later
  | _, _ => true

/-- The same, with a task for each candidate. -/
def eachInTasks (visit : Nat → List Nat → Bool) : List Nat → Bool
  | [] => true
  | v :: later => let task := Task.spawn fun _ => visit v later; eachInTasks visit later && task.get

/-- The columns that fit, unless more than `spare` do not. -/
def fitting (marks : Marks) (forms : List Form) : (spare : Nat) → List Nat → List Nat → List Nat
  | _, [], found => found.reverse
  | spare, v :: later, found =>
    if marks.fits forms v then fitting marks forms spare later (v :: found)
    else if spare = 0 then [] else fitting marks forms (spare - 1) later found

/-- True if the first solution does not continue `chosen` with `wanted` of the `columns`. -/
def Symmetric.search (S : Symmetric) (top : Nat) :
    (wanted : Nat) → (chosen columns : List Nat) → Marks → Guide → Bool
  | 0, _, _, _, _ => false
  | more + 1, chosen, columns, marks, guide =>
    let factors := S.factors top chosen
    let forms := marks.forms S.most factors
    let candidates := fitting marks forms (columns.length - (more + 1)) columns []
    let visit (v : Nat) (later : List Nat) :=
      (guide.propose S.n v).any (S.improves v chosen) ||
      (marks.extend factors forms v).all fun marks =>
        S.search top more (v :: chosen) later marks (guide.after v)
    let count := candidates.length
    let least := leastLeft candidates.reverse (more + 1) count (more + 1) factors
    if guide.depth = 3 ∧ least ≤ count then eachInTasks visit candidates
    else eachWithLater visit least count candidates

/-- True if no `count` columns give the members distinct answers. -/
def Symmetric.impossible (S : Symmetric) (count : Nat) : Bool :=
  let top := 2 ^ S.n - 1
  let all := List.range (2 ^ S.n)
  let span := if S.higher.isSome then top else 0
  let guide := { weights := ⟨(all.map fun v => (ones S.n v).toUInt8).toArray⟩, span, ties := span / 2 }
  let constant := if S.higher.isSome then [top] else []
  let empty := Marks.empty S.n
  (empty.extend constant (empty.forms S.most constant) top).all fun marks =>
    S.search top count [] (all.mergeSort fun a b => S.key a ≤ S.key b) marks guide

end AnovaVerify.Columns
