import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.OneShot.DualWeights
namespace AnovaVerify.OneShot

theorem load_cons (values : Array Bool) (row weight : Nat) (rows : List (Nat × Nat)) :
    load values ((row, weight) :: rows) = (if values[row]! then weight else 0) + load values rows := by
  have shift (start) : rows.foldl (fun sum (row, weight) => if values[row]! then sum + weight else sum)
      start = start + load values rows := by
    induction rows generalizing start with
    | nil => rfl
    | cons a rows ih => simp only [load, List.foldl_cons]; rw [ih, ih (ite ..)]; grind
  rw [load, List.foldl_cons, shift]; simp

/-- A plan meets each difference `2 * errors + 1` times, so its points carry that much load. -/
theorem le_sum_load {differences : List Poly} {plan : List Nat} {rows : List (Nat × Nat)}
    (often : ∀ f ∈ differences, 2 * errors < plan.countP (value f))
    (listed : ∀ row ∈ rows, row.1 < differences.length) :
    (2 * errors + 1) * (rows.map (·.2)).sum ≤
      (plan.map fun x => load (differences.map (value · x)).toArray rows).sum := by
  induction rows with
  | nil => simp
  | cons a rows ih =>
    obtain ⟨row, weight⟩ := a
    obtain ⟨lt, listed⟩ := List.forall_mem_cons.1 listed
    have lt : row < differences.length := lt
    have split (l : List Nat) :
        (l.map fun x => load (differences.map (value · x)).toArray ((row, weight) :: rows)).sum =
        l.countP (value differences[row]) * weight +
          (l.map fun x => load (differences.map (value · x)).toArray rows).sum := by
      induction l with
      | nil => simp
      | cons x l ih =>
        simp only [List.map_cons, List.sum_cons, ih, List.countP_cons]
        simp [load_cons, lt]; grind
    have := Nat.mul_le_mul_right weight (often _ (List.getElem_mem lt))
    have := ih listed
    rw [split, List.map_cons, List.sum_cons, Nat.mul_add]
    exact Nat.add_le_add ‹_› ‹_›

theorem sum_leastCost_le {usable plan asked omitted : List Nat} (cost : Nat → Int)
    (inside : ∀ x ∈ asked, x ∈ plan) (outside : ∀ x ∈ omitted, x ∉ plan) :
    (usable.map fun x => leastCost asked omitted x (cost x)).sum ≤
      ((usable.filter (· ∈ plan)).map cost).sum := by
  induction usable with
  | nil => simp
  | cons x usable ih => grind [leastCost]

theorem Dual.holds_ok {usable plan asked omitted : List Nat} {differences : List Poly}
    {errors scale bound : Nat} {cases : Cases}
    (h : (Dual.of usable differences errors scale bound).holds asked omitted cases)
    (inside : ∀ x ∈ asked, x ∈ plan) (outside : ∀ x ∈ omitted, x ∉ plan)
    (often : ∀ f ∈ differences, 2 * errors < (usable.filter (· ∈ plan)).countP (value f)) :
    bound ≤ (usable.filter (· ∈ plan)).length := by
  induction cases generalizing asked omitted with
  | split x yes no ifAsked ifOmitted =>
    simp only [Dual.holds, Bool.and_eq_true] at h
    by_cases hx : x ∈ plan
    · exact ifAsked h.1.2 (List.forall_mem_cons.2 ⟨hx, inside⟩) outside
    · exact ifOmitted h.2 inside (List.forall_mem_cons.2 ⟨hx, outside⟩)
  | leaf rows =>
    simp only [Dual.holds, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
    simp only [Dual.of, List.map_map, Function.comp_def] at h
    have loaded := le_sum_load often h.1
    have least := sum_leastCost_le (usable := usable)
      (fun x => scale - load (differences.map (value · x)).toArray rows) inside outside
    have total (weight : Nat → Nat) (l : List Nat) : (l.map fun x => (scale - weight x : Int)).sum =
        (scale * l.length : Nat) - ((l.map weight).sum : Nat) := by
      induction l with
      | nil => simp
      | cons x l ih => simp only [List.map_cons, List.sum_cons, List.length_cons, Nat.mul_succ]; omega
    rw [total] at least
    refine Nat.le_of_lt_succ (Nat.lt_of_mul_lt_mul_left (a := scale) ?_)
    rw [Nat.mul_succ]; omega

theorem dualWeights_sound :
    (dualWeights F allowed errors).Shows (IsLower (OneShot F allowed errors)) := by
  rintro proof _ accepted _ ⟨plan, nodup, usable, rfl, identifies⟩
  simp only [dualWeights, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨bound, -, scale, -, all, listed, differences, valid, -, _, -, _, -, -, holds, rfl⟩ := accepted
  obtain ⟨once, mem⟩ := usablePoints_ok listed
  have perm : (all.filter (· ∈ plan)).Perm plan :=
    (List.perm_ext_iff_of_nodup (once.filter _) nodup).2 (by simpa [mem] using usable)
  refine ⟨_, rfl, perm.length_eq ▸ Dual.holds_ok holds (by simp) (by simp) fun f hf => ?_⟩
  exact perm.countP_eq _ ▸ identifies_iff.1 identifies f (readDifferences_ok valid f hf)

end AnovaVerify.OneShot
