/-! The outcome of reading or checking, and the lemmas that take a `do` block of them apart. -/
namespace AnovaVerify

inductive Failure where
  /-- The certificate is malformed, or its evidence does not prove its answer. -/
  | rejected (reason : String)
  /-- No verdict: this checker has no such `rule`, `field` or `question`, or is past a `limit`. -/
  | lacks (what name : String)

abbrev Result := Except Failure

def reject (reason : String) : Result α := .error (.rejected reason)

def lacks (what name : String) : Result α := .error (.lacks what name)

@[macro_inline] def require (condition : Prop) [Decidable condition] (reason : String) :
    Result Unit :=
  if condition then .ok () else reject reason

/-- Give no verdict on more than `most` of something. -/
def limit (name : String) (count most : Nat) : Result Unit :=
  if count ≤ most then .ok () else lacks "limit" s!"more than {most} {name}"

/-- Say where in the file a rejection arose. -/
@[inline] def inside (place : String) : Result α → Result α
  | .error (.rejected reason) => reject s!"{place}: {reason}"
  | other => other

@[simp] theorem bind_ok {x : Result α} {f : α → Result β} :
    x >>= f = .ok b ↔ ∃ a, x = .ok a ∧ f a = .ok b := by
  cases x <;> simp [bind, Except.bind]

@[simp] theorem map_ok {x : Result α} {f : α → β} :
    f <$> x = .ok b ↔ ∃ a, x = .ok a ∧ f a = b := by
  cases x <;> simp [Functor.map, Except.map]

@[simp] theorem pure_ok : (pure a : Result α) = .ok b ↔ a = b := by simp [pure, Except.pure]

@[simp] theorem reject_ok : (reject reason : Result α) = .ok a ↔ False := by simp [reject]

@[simp] theorem lacks_ok : (lacks what name : Result α) = .ok a ↔ False := by simp [lacks]

@[simp] theorem require_ok {c : Prop} [Decidable c] : require c reason = .ok u ↔ c := by
  unfold require; split <;> simp [*]

@[simp] theorem limit_ok : limit name count most = .ok u ↔ count ≤ most := by
  unfold limit; split <;> simp [*]

@[simp] theorem inside_ok {x : Result α} : inside place x = .ok a ↔ x = .ok a := by
  unfold inside; split <;> simp

@[simp] theorem exists_unit {p : Unit → Prop} : (∃ u, p u) ↔ p () :=
  ⟨fun ⟨_, h⟩ => h, fun h => ⟨_, h⟩⟩

end AnovaVerify
