import AnovaVerify.Formula.Build
/-! What it means for a piece of a formula to keep a solution, and how such pieces compose. -/
namespace AnovaVerify.Formula

/-- A solution, and an assignment that is to give each variable its meaning. -/
structure Model (W : Type) where
  solution : W
  assignment : Nat → Bool
  constant : assignment 0 = true

variable {W : Type} {M : Model W}

def Model.val (M : Model W) (l : Lit) : Bool := M.assignment l.1 == l.2

@[simp] theorem val_yes : M.val yes = true := by simp [Model.val, yes, M.constant]

@[simp] theorem val_no : M.val no = false := by simp [Model.val, no, M.constant]

@[simp] theorem val_neg : M.val (neg l) = !M.val l := by
  cases h : M.assignment l.1 <;> simp [Model.val, neg, h]

/-- The values of the first `n` literals, and false after them. -/
def Model.seen (M : Model W) (n : Nat) (x : Nat → Lit) (k : Nat) : Bool := k < n && M.val (x k)

def Model.Obeys (M : Model W) (b : Block W) : Prop :=
  ∀ i < b.size, M.assignment (b.first + i) = b.meaning M.solution (M.seen b.arity b.input) i

def Model.Satisfies (M : Model W) (s : State W) : Prop := ∀ c ∈ s.clauses, c.any M.val = true

/-- If the variables have their meanings, the clauses that `m` adds hold, and so does `Q`. -/
def Model.Keeps (M : Model W) (m : Build W α) (Q : α → Prop) : Prop :=
  ∀ s, (∀ b ∈ (m.run s).2.blocks, M.Obeys b) → (m.run s).2.valid → M.Satisfies s →
    M.Satisfies (m.run s).2 ∧ Q (m.run s).1

/-- The same, for a piece that returns nothing. -/
abbrev Model.Holds (M : Model W) (m : Build W Unit) : Prop := M.Keeps m fun _ => True

theorem keeps_pure {Q : α → Prop} (h : Q a) : M.Keeps (pure a) Q := fun _ _ _ sat => ⟨sat, h⟩

theorem Model.Keeps.bind {m : Build W α} {f : α → Build W β} (first : M.Keeps m P)
    (rest : ∀ a, P a → M.Keeps (f a) Q) : M.Keeps (m >>= f) Q := by
  intro s obeys valid sat
  have grows := (f (m.run s).1).grows (m.run s).2
  have ⟨sat, p⟩ := first s (fun b hb => obeys b (grows.1 hb)) (grows.2 valid) sat
  exact rest _ p _ obeys valid sat

theorem Model.Keeps.andThen {m : Build W Unit} {f : Unit → Build W β} (first : M.Holds m)
    (rest : M.Keeps (f ()) Q) : M.Keeps (m >>= f) Q :=
  first.bind fun _ _ => rest

theorem Model.Keeps.imp {m : Build W α} (h : M.Keeps m P) (imp : ∀ a, P a → Q a) : M.Keeps m Q :=
  fun s obeys valid sat => (h s obeys valid sat).imp_right (imp _)

theorem keeps_derived : M.Keeps (derived size arity input meaning) fun v =>
    ∀ i < size, M.val (v i) = meaning M.solution (M.seen arity input) i := by
  refine fun s obeys _ sat => ⟨sat, fun i hi => ?_⟩
  simpa [Model.val, derived] using obeys _ List.mem_cons_self i hi

theorem keeps_fresh :
    M.Keeps (fresh size meaning) fun v => ∀ i < size, M.val (v i) = meaning M.solution i :=
  keeps_derived

/-- The place of an entry in a table that is filled row by row. -/
theorem cell {r c : Nat} (hr : r < rows) (hc : c < columns) : r * columns + c < rows * columns ∧
    (r * columns + c) / columns = r ∧ (r * columns + c) % columns = c := by
  have : (r + 1) * columns ≤ rows * columns := Nat.mul_le_mul_right _ hr
  refine ⟨by grind, ?_⟩
  rw [Nat.mul_comm, Nat.mul_add_div (by omega), Nat.mul_add_mod, Nat.div_eq_of_lt hc]
  exact ⟨rfl, Nat.mod_eq_of_lt hc⟩

theorem keeps_table : M.Keeps (table rows columns arity input meaning) fun v =>
    ∀ r < rows, ∀ c < columns, M.val (v r c) = meaning M.solution (M.seen arity input) r c := by
  refine keeps_derived.bind fun v hv => keeps_pure fun r hr c hc => ?_
  have ⟨inside, row, column⟩ := cell hr hc
  rw [hv _ inside, row, column]

theorem keeps_freshTable : M.Keeps (freshTable rows columns meaning) fun v =>
    ∀ r < rows, ∀ c < columns, M.val (v r c) = meaning M.solution r c :=
  keeps_table

theorem keeps_variables : M.Keeps variables fun _ => True := fun _ _ _ sat => ⟨sat, trivial⟩

theorem holds_clauses (h : ∀ c ∈ more, c.any M.val = true) : M.Holds (clauses more) := by
  refine fun s _ _ sat => ⟨fun c hc => ?_, trivial⟩
  rcases List.mem_append.1 hc with new | old
  · exact h c (List.mem_reverse.1 new)
  · exact sat c old

theorem holds_clauseFor {items : List α} {f : α → List Lit}
    (h : ∀ i ∈ items, (f i).any M.val = true) : M.Holds (clauseFor items f) :=
  holds_clauses (List.forall_mem_map.2 h)

theorem holds_clause (h : lits.any M.val = true) : M.Holds (clause lits) :=
  holds_clauses (by cases lits <;> simp_all)

theorem keeps_confirm : M.Keeps (confirm condition) fun _ => condition = true :=
  fun _ _ valid sat => ⟨sat, (Bool.and_eq_true _ _ ▸ valid).2⟩

/-- Each result has a property `view` that is known from its item. -/
theorem keeps_each {f : α → Build W β} (view : β → γ) (known : α → γ) {items : List α}
    (h : ∀ x ∈ items, M.Keeps (f x) (view · = known x)) :
    M.Keeps (each f items) (·.map view = items.map known) := by
  induction items with
  | nil => exact keeps_pure rfl
  | cons x rest ih =>
    exact (h x List.mem_cons_self).bind fun y hy =>
      (ih fun x hx => h x (List.mem_cons_of_mem _ hx)).bind fun ys hys => keeps_pure (by simp [*])

theorem keeps_each_unit {f : α → Build W Unit} {items : List α} (h : ∀ x ∈ items, M.Holds (f x)) :
    M.Keeps (each f items) fun _ => True :=
  (keeps_each id (fun _ => ()) fun x hx => (h x hx).imp fun _ _ => rfl).imp fun _ _ => trivial

@[simp] theorem mem_across {items : List α} : p ∈ across items n ↔ p.1 ∈ items ∧ p.2 < n := by
  cases p; simp [across]

/-- Ordered blocks can be given their meanings, one after the other. -/
theorem exists_model (w : W) {blocks : List (Block W)} : ∀ {next}, ordered next blocks →
    1 ≤ next ∧ ∃ a : Nat → Bool, a 0 = true ∧ ∀ M : Model W, M.solution = w →
      (∀ v < next, M.assignment v = a v) → ∀ b ∈ blocks, M.Obeys b := by
  induction blocks with
  | nil => exact fun h => ⟨by simpa [ordered] using h, fun _ => true, rfl, by simp⟩
  | cons b rest ih =>
    intro next h
    simp only [ordered, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range] at h
    obtain ⟨pos, a, constant, obeys⟩ := ih h.2
    let seen := Model.seen ⟨w, a, constant⟩ b.arity b.input
    refine ⟨by omega, fun v => if v < b.first then a v else b.meaning w seen (v - b.first),
      by grind, fun M same agree => List.forall_mem_cons.2 ⟨fun i hi => ?_, obeys M same (by grind)⟩⟩
    have : M.seen b.arity b.input = seen := by
      funext k
      by_cases hk : k < b.arity
      · have := h.1.2 k hk
        simp [seen, Model.seen, Model.val, agree _ (show (b.input k).1 < next by omega), this]
      · simp [seen, Model.seen, hk]
    rw [agree _ (by omega), this, same]
    grind

end AnovaVerify.Formula
