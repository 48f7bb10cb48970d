/-!
Formulas, built a block of variables or clauses at a time, in the order of docs/formulas.md.

Each block of variables says what they mean, in terms of a solution of type `W` and of earlier
literals. No meaning is ever evaluated: it tells the proofs which model a solution extends to.
-/
namespace AnovaVerify.Formula

/-- A variable, counted from 0, and the value at which the literal is true. -/
abbrev Lit := Nat × Bool

def yes : Lit := (0, true)

def no : Lit := (0, false)

def neg (l : Lit) : Lit := (l.1, !l.2)

structure Block (W : Type) where
  first : Nat
  size : Nat
  arity : Nat
  input : Nat → Lit
  /-- From a solution and the inputs' values, the value of each variable of the block. -/
  meaning : W → (Nat → Bool) → Nat → Bool

/-- The lists have the latest item first. Variable 0 is true, by the first clause. -/
structure State (W : Type) where
  next : Nat := 1
  blocks : List (Block W) := []
  clauses : List (List Lit) := [[yes]]
  valid : Bool := true

structure Build (W α : Type) where
  run : State W → α × State W
  grows : ∀ s, s.blocks ⊆ (run s).2.blocks ∧ ((run s).2.valid → s.valid)

instance : Monad (Build W) where
  pure a := ⟨fun s => (a, s), by simp⟩
  bind m f := ⟨fun s => (f (m.run s).1).run (m.run s).2, fun s =>
    ⟨(m.grows s).1.trans ((f _).grows _).1, (m.grows s).2 ∘ ((f _).grows _).2⟩⟩

/-- `size` new variables, which may depend on the first `arity` literals of `input`. -/
def derived (size arity : Nat) (input : Nat → Lit) (meaning : W → (Nat → Bool) → Nat → Bool) :
    Build W (Nat → Lit) where
  run s :=
    let first := s.next
    (fun i => (first + i, true),
      { s with next := first + size, blocks := ⟨first, size, arity, input, meaning⟩ :: s.blocks })
  grows := by simp

/-- New variables whose values a solution gives. -/
def fresh (size : Nat) (meaning : W → Nat → Bool) : Build W (Nat → Lit) :=
  derived size 0 (fun _ => no) fun w _ => meaning w

/-- A table of new variables, filled row by row. -/
def table (rows columns arity : Nat) (input : Nat → Lit)
    (meaning : W → (Nat → Bool) → Nat → Nat → Bool) : Build W (Nat → Nat → Lit) := do
  let v ← derived (rows * columns) arity input fun w p i => meaning w p (i / columns) (i % columns)
  return fun r c => v (r * columns + c)

def freshTable (rows columns : Nat) (meaning : W → Nat → Nat → Bool) :
    Build W (Nat → Nat → Lit) :=
  table rows columns 0 (fun _ => no) fun w _ => meaning w

/-- The number of variables so far. -/
def variables : Build W Nat := ⟨fun s => (s.next, s), by simp⟩

def clauses (more : List (List Lit)) : Build W Unit :=
  ⟨fun s => ((), { s with clauses := more.reverse ++ s.clauses }), by simp⟩

/-- A clause for each item. -/
def clauseFor (items : List α) (clause : α → List Lit) : Build W Unit := clauses (items.map clause)

/-- One clause, which is written with the false literal if it has none. -/
def clause (lits : List Lit) : Build W Unit := clauses [if lits.isEmpty then [no] else lits]

/-- A fact that the proofs need, tested as the formula is built. Without it nothing is accepted. -/
def confirm (condition : Bool) : Build W Unit :=
  ⟨fun s => ((), { s with valid := s.valid && condition }), by simp +contextual⟩

def each (f : α → Build W β) : List α → Build W (List β)
  | [] => pure []
  | x :: rest => do return (← f x) :: (← each f rest)

/-- The pairs of an item and a number below `n`, in which the number runs fastest. -/
def across (items : List α) (n : Nat) : List (α × Nat) :=
  items.flatMap fun item => (List.range n).map (item, ·)

/-- The blocks lie in order between variable 1 and `next`, and each reads only earlier variables. -/
def ordered (next : Nat) : List (Block W) → Bool
  | [] => 1 ≤ next
  | b :: rest => b.first + b.size ≤ next &&
    (List.range b.arity).all (fun k => (b.input k).1 < b.first) && ordered b.first rest

end AnovaVerify.Formula
