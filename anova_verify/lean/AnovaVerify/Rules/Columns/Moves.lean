/-!
Looks for a move of the rows that turns the chosen columns into earlier ones.

Nothing is proved of this file. The searches test each move that it proposes.
-/
namespace AnovaVerify.Columns

/-- Add `mask` to each column with a one in the row `pivot`. Then row `i` is the old `rows[i]`. -/
structure Move where
  rows : Array Nat
  pivot : Nat := 0
  mask : Nat := 0

def exchange (n a b : Nat) : Array Nat := (Array.range n).swapIfInBounds a b

/-- Bit `r` says that the rows `r` and `r + 1` agree in this column. -/
@[inline] def tiesOf (v : Nat) : Nat := (v ^^^ v / 2) ^^^ 0xffff

/-- Exchanges two tied rows in which `v` has its one below its zero. -/
@[inline] def sortRows (n ties v : Nat) : Option Move :=
  let unsorted := ties &&& (v ^^^ v / 2) &&& v / 2
  if unsorted = 0 then none else some { rows := exchange n unsorted.log2 (unsorted.log2 + 1) }

/-- Turns a column outside the span of the first unit vectors into the next unit vector. -/
@[inline] def toUnit (n span v : Nat) : Option Move :=
  if v ≤ span + 1 then none
  else some { rows := exchange n (span + 1).log2 v.log2, pivot := v.log2, mask := v ^^^ 2 ^ v.log2 }

/-- The column `v`, once its ones come first within each cell of rows. -/
def packed (weights : ByteArray) (v : Nat) (start : Nat) : List Nat → Nat
  | [] => 0
  | cell :: cells =>
    (start <<< (weights.get! (cell &&& v)).toNat - start) |||
      packed weights v (start <<< (weights.get! cell).toNat) cells

def refine (v : Nat) (cells : List Nat) : List Nat :=
  cells.foldr (init := []) fun cell rest =>
    let inside := cell &&& v
    if inside = 0 ∨ inside = cell then cell :: rest else inside :: (cell ^^^ inside) :: rest

/-- Fills each place with each column that is left, and goes on where it equals the one that stood
there. Returns the cells of rows that make some place earlier. -/
def earlierCells (weights : ByteArray) (left cells : List Nat) : (standing : List Nat) → Option (List Nat)
  | [] => none
  | stood :: standing => left.findSome? fun v =>
    if weights.get! v != weights.get! stood then none else
    let image := packed weights v 1 cells
    if image < stood then some (refine v cells)
    else if image = stood then earlierCells weights (left.erase v) (refine v cells) standing
    else none

/-- Permutes the rows of `span` so that the columns, which are listed last first, come earlier. -/
def reorder (n span : Nat) (weights : ByteArray) (columns : List Nat) : Option Move :=
  (earlierCells weights columns [span] columns.reverse).map fun cells =>
    let rows (cell : Nat) := (List.range n).filter cell.testBit
    { rows := ((cells ++ [(2 ^ n - 1) ^^^ span]).flatMap rows).toArray }

end AnovaVerify.Columns
