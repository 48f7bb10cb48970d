import AnovaVerify.Spec
import AnovaVerify.Read.Fields
/-! What a rule is, and what it takes for one to be sound. -/
namespace AnovaVerify

/-- A rule reads a proof, and returns what that shows: a bound, or `()` for a decision. -/
abbrev Rule (α : Type) := Json → Result α

/-- The claim is true of whatever the rule returns. -/
def Rule.Shows (rule : Rule α) (claim : α → Prop) : Prop :=
  ∀ {proof a}, rule proof = .ok a → claim a

/-- The proof of a derived question, under a key: `proof.get "weight" (sub.lower q)`. -/
theorem Rule.Shows.get {rule : Rule α} (h : rule.Shows claim) {proof : Json}
    (accepted : proof.get key rule = .ok a) : claim a :=
  (Json.get_ok accepted).elim fun _ => h

/-- A rule for each side of each question. A rule gets one for the questions that it derives. -/
structure Checker where
  lower : Optimum → Rule Bound
  upper : Optimum → Rule Nat
  proved : Decision → Rule Unit
  refuted : Decision → Rule Unit

structure Checker.Sound (sub : Checker) : Prop where
  lower : ∀ {q}, (sub.lower q).Shows (IsLower q.Reaches)
  upper : ∀ {q}, (sub.upper q).Shows (IsUpper q.Reaches)
  proved : ∀ {q}, (sub.proved q).Shows fun _ => q.Holds
  refuted : ∀ {q}, (sub.refuted q).Shows fun _ => ¬ q.Holds

/-- The rules for one side of one question, by name. -/
abbrev Table (α : Type) := List (String × Rule α)

def Table.apply (table : Table α) : Rule α := fun proof => do
  let name ← proof.get "rule" .text
  match table.find? (·.1 == name) with
  | some (_, rule) => inside name (rule proof)
  | none => lacks "rule" name

def Table.Shows (table : Table α) (claim : α → Prop) : Prop :=
  ∀ entry ∈ table, entry.2.Shows claim

theorem Table.nil : Table.Shows ([] : Table α) claim := by simp [Table.Shows]

theorem Table.cons {rule : Rule α} {rest : Table α} (head : rule.Shows claim)
    (tail : rest.Shows claim) : Table.Shows ((name, rule) :: rest) claim :=
  List.forall_mem_cons.2 ⟨head, tail⟩

theorem Table.Shows.apply {table : Table α} (h : table.Shows claim) :
    table.apply.Shows claim := by
  intro proof a accepted
  obtain ⟨name, -, accepted⟩ := bind_ok.1 accepted
  split at accepted
  next found => exact h _ (List.mem_of_find?_eq_some found) (inside_ok.1 accepted)
  next => simp at accepted

@[simp] theorem isLower_some : IsLower P (some b) ↔ ∀ n, P n → b ≤ n := by simp [IsLower]

@[simp] theorem isLower_none : IsLower P none ↔ ∀ n, ¬ P n := by simp [IsLower]

def showBound (bound : Bound) : String := bound.elim "infinity" toString

end AnovaVerify
