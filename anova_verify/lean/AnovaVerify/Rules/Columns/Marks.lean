import AnovaVerify.Spec
/-! The answers of the members that use the columns chosen so far. A *vector* has a bit for each row. -/
namespace AnovaVerify.Columns

/-- `unit`, combined with each choice of at most `most` items. -/
@[specialize] def combinations (op : α → α → α) (unit : α) : List α → (most : Nat) → List α
  | a :: rest, most + 1 => (combinations op unit rest most).map (op a) ++ combinations op unit rest (most + 1)
  | _, _ => [unit]

/-- Those that use one of the first `count` items. -/
@[specialize] def usingFirst (op : α → α → α) (unit : α) : (count : Nat) → List α → (most : Nat) → List α
  | count + 1, a :: rest, most + 1 =>
    (combinations op unit rest most).map (op a) ++ usingFirst op unit count rest (most + 1)
  | _, _, _ => []

/-- A vector that depends on the next column `v`: it is `v &&& factor ^^^ offset`. -/
structure Form where
  factor : Nat
  offset : Nat

@[inline] def Form.add (a b : Form) : Form := ⟨a.factor ^^^ b.factor, a.offset ^^^ b.offset⟩

@[inline] def Form.at (v : Nat) (form : Form) : Nat := (v &&& form.factor) ^^^ form.offset

/-- The vectors of the monomials so far, and a mark at the answer of each member. -/
structure Marks where
  terms : List Form
  seen : ByteArray

def Marks.empty (n : Nat) : Marks := ⟨[], (ByteArray.mk (.replicate (2 ^ n) 0)).set! 0 1⟩

/-- The answers of the members that the next column adds. Its monomials are it times `factors`. -/
def Marks.forms (marks : Marks) (most : Nat) (factors : List Nat) : List Form :=
  usingFirst Form.add ⟨0, 0⟩ factors.length (factors.map (⟨·, 0⟩) ++ marks.terms) most

/-- Marks these answers, unless one is marked already. -/
def mark (v : Nat) (seen : ByteArray) : List Form → Option ByteArray
  | [] => some seen
  | form :: rest => if seen.get! (form.at v) != 0 then none else mark v (seen.set! (form.at v) 1) rest

/-- Whether the column `v` gives no two members the same answer. The first test copies nothing. -/
@[inline] def Marks.fits (marks : Marks) (forms : List Form) (v : Nat) : Bool :=
  forms.all (fun form => marks.seen.get! (form.at v) == 0) && (mark v marks.seen forms).isSome

def Marks.extend (marks : Marks) (factors : List Nat) (forms : List Form) (v : Nat) : Option Marks :=
  (mark v marks.seen forms).map (⟨factors.map (⟨0, v &&& ·⟩) ++ marks.terms, ·⟩)

end AnovaVerify.Columns
