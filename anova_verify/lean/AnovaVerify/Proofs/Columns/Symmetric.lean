import AnovaVerify.Proofs.Columns.First
import AnovaVerify.Rules.Columns.Symmetric
namespace AnovaVerify.Columns

theorem eachWithLater_ok {visit : Nat → List Nat → Bool} {candidates : List Nat}
    (h : eachWithLater visit least candidates.length candidates) (sub : (v :: rest).Sublist candidates)
    (enough : ∀ left, left <:+ candidates → (v :: rest).Sublist left → least ≤ left.length) :
    ∃ later, rest.Sublist later ∧ visit v later := by
  induction candidates with
  | nil => simp at sub
  | cons a later ih =>
    have := enough _ (List.suffix_refl _) sub
    simp only [List.length_cons, eachWithLater, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at h this
    obtain ⟨here, there⟩ := h.resolve_left (by omega)
    cases sub with
    | cons _ sub => exact ih there sub fun left suffix => enough left (suffix.trans (List.suffix_cons ..))
    | cons_cons _ sub => exact ⟨later, sub, here⟩

theorem eachInTasks_ok {visit : Nat → List Nat → Bool} (h : eachInTasks visit candidates)
    (sub : (v :: rest).Sublist candidates) : ∃ later, rest.Sublist later ∧ visit v later := by
  induction candidates with
  | nil => simp at sub
  | cons a later ih =>
    simp only [eachInTasks, Bool.and_eq_true] at h
    cases sub with
    | cons _ sub => exact ih h.1 sub
    | cons_cons _ sub => exact ⟨later, sub, h.2⟩

theorem reach_le {values left : List Nat} (nodup : values.Nodup) (many : wanted ≤ values.length)
    (new : ∀ x ∈ values, x ∉ met ∧ x ∈ left.map (· &&& factor)) :
    reach factor (left ++ others) wanted met count ≤ count + left.length := by
  induction left generalizing values wanted met count with
  | nil =>
    obtain rfl : values = [] := List.eq_nil_iff_forall_not_mem.2 (by simpa using new)
    simp [Nat.le_zero.1 many, reach]
  | cons v left ih =>
    obtain _ | wanted := wanted; simp [reach]
    rw [List.cons_append, reach, List.length_cons, ← Nat.add_assoc, Nat.add_right_comm]
    split
    · exact ih nodup many (by grind)
    · have := List.le_length_erase (a := v &&& factor) (l := values)
      refine ih (nodup.erase (v &&& factor)) (by omega) fun x hx => ?_
      have := nodup.mem_erase_iff.1 hx; grind

theorem leastLeft_le {wanted left candidates factors : List Nat} (suffix : left <:+ candidates)
    (sub : wanted.Sublist left) (le : least ≤ left.length)
    (apart : ∀ factor ∈ factors, (wanted.map (· &&& factor)).Nodup) :
    leastLeft candidates.reverse wanted.length count least factors ≤ left.length := by
  obtain ⟨others, rfl⟩ := suffix
  induction factors generalizing least with
  | nil => exact le
  | cons factor factors ih =>
    rw [leastLeft]; split; exact le
    refine ih (Nat.max_le.2 ⟨le, ?_⟩) fun p hp => apart p (List.mem_cons_of_mem _ hp)
    simpa using reach_le (left := left.reverse) (others := others.reverse) (count := 0) (met := [])
      (wanted := wanted.length) (factor := factor) (apart factor List.mem_cons_self) (by simp)
      fun x hx => ⟨by simp, by simpa using (sub.map _).subset hx⟩

theorem fitting_eq (few : columns.length ≤ spare + (columns.filter (marks.fits forms)).length) :
    fitting marks forms spare columns found = found.reverse ++ columns.filter (marks.fits forms) := by
  induction columns generalizing spare found with
  | nil => simp [fitting]
  | cons v later ih =>
    have := List.length_filter_le (marks.fits forms) later
    by_cases fits : marks.fits forms v
    · rw [List.filter_cons_of_pos fits] at few ⊢
      rw [fitting, if_pos fits, ih (by simp at few; omega)]; simp
    · rw [List.filter_cons_of_neg fits] at few ⊢
      rw [List.length_cons] at few
      rw [fitting, if_neg fits, if_neg (by omega), ih (by omega)]

variable {S : Symmetric} {first : List Nat}

/-- The search does not pass over the first solution. -/
theorem Symmetric.search_first (some : 0 < S.most) (isFirst : S.First first) {rest chosen columns : List Nat} {marks : Marks}
    (whole : first = chosen.reverse ++ rest) (sub : rest.Sublist columns)
    (of : marks.Of (S.vectors chosen) S.most) :
    S.search (2 ^ S.n - 1) rest.length chosen columns marks guide = false := by
  induction rest generalizing chosen columns marks guide with
  | nil => rfl
  | cons v rest ih =>
    have step (u) (hu : u ∈ v :: rest) := of.extend (v := u) (factors := S.factors (2 ^ S.n - 1) chosen) <| by
      rw [← S.vectors_cons (isFirst.solution.small u (whole ▸ List.mem_append_right _ hu))]
      refine S.nodup_part (others := (v :: rest).erase u) ?_ isFirst.solution.apart
      exact whole ▸ (List.perm_append_comm.trans ((List.perm_cons_erase hu).append
        (List.reverse_perm _))).trans List.perm_middle.symm
    have kept := sub.filter (marks.fits (marks.forms S.most (S.factors (2 ^ S.n - 1) chosen)))
    rw [List.filter_eq_self.2 fun u hu => (step u hu).1] at kept
    obtain ⟨next, extended, of⟩ := (step v List.mem_cons_self).2
    rw [← S.vectors_cons (isFirst.solution.small v (by simp [whole]))] at of
    have uncut : (guide.propose S.n v).any (S.improves v chosen) = false :=
      (Option.any_eq_false ..).2 fun move _ => isFirst.not_improves whole move
    refine Bool.eq_false_iff.2 fun h => ?_
    simp only [List.length_cons, Symmetric.search] at h
    rw [fitting_eq (by have := kept.length_le; simp at this; omega)] at h
    have deeper {later} (sub : rest.Sublist later) :=
      ih (guide := guide.after v) (chosen := v :: chosen) (by simp [whole]) sub of
    split at h
    · obtain ⟨later, sub, visited⟩ := eachInTasks_ok h kept
      simp [uncut, extended, deeper sub] at visited
    · obtain ⟨later, sub, visited⟩ := eachWithLater_ok h kept fun left suffix sub =>
        leastLeft_le (wanted := v :: rest) suffix sub sub.length_le fun _ =>
          (whole ▸ isFirst.solution).nodup_products some
      simp [uncut, extended, deeper sub] at visited

theorem Symmetric.impossible_ok {columns : List Nat} (some : 0 < S.most) (h : S.impossible columns.length) :
    ¬ S.Solution columns := by
  intro solution
  obtain ⟨first, size, isFirst⟩ := S.exists_first solution
  have constant : S.vectors [] = (if S.higher.isSome then [2 ^ S.n - 1] else []).map (2 ^ S.n - 1 &&& ·) ++ [] := by
    cases eq : S.higher <;> simp [Symmetric.vectors, eq, combinations, -Nat.and_two_pow_sub_one_eq_mod]
  obtain ⟨-, marks, extended, of⟩ := (Marks.of_empty S.n S.most).extend
    (constant ▸ S.nodup_part (others := first) (chosen := []) (by simp) isFirst.solution.apart)
  simp only [Symmetric.impossible, extended, Option.all_some, ← size] at h
  rw [S.search_first some isFirst (chosen := []) rfl isFirst.sublist (constant ▸ of)] at h
  contradiction

end AnovaVerify.Columns
