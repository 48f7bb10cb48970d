import AnovaVerify.Math.Counts
import AnovaVerify.Rules.Columns.Marks
namespace AnovaVerify.Columns

theorem map_combinations {op : α → α → α} {op' : β → β → β} (h : α → β)
    (hom : ∀ a b, h (op a b) = op' (h a) (h b)) (unit : α) (l : List α) (most : Nat) :
    (combinations op unit l most).map h = combinations op' (h unit) (l.map h) most := by
  induction l generalizing most with
  | nil => simp [combinations]
  | cons a l ih => cases most <;> simp [combinations, ← ih, hom]

theorem combinations_eq_usingFirst (op : α → α → α) (unit : α) (new old : List α) (most : Nat) :
    combinations op unit (new ++ old) most =
      usingFirst op unit new.length (new ++ old) most ++ combinations op unit old most := by
  induction new with
  | nil => simp [usingFirst]
  | cons a new ih => cases most <;> simp [combinations, usingFirst, ih]

theorem combinations_perm {op : α → α → α} (comm : ∀ a b c, op a (op b c) = op b (op a c))
    (unit : α) {l l' : List α} (perm : l.Perm l') (most : Nat) :
    (combinations op unit l most).Perm (combinations op unit l' most) := by
  induction perm generalizing most with
  | nil => rfl
  | cons a _ ih =>
    cases most
    · simp [combinations]
    · simpa only [combinations] using ((ih _).map _).append (ih _)
  | swap a b l =>
    obtain _ | _ | most := most
    · simp [combinations]
    · simpa [combinations] using .swap ..
    · simp only [combinations, List.map_append, List.map_map, Function.comp_def, comm a b, List.append_assoc]
      exact .append_left _ (List.perm_append_comm_assoc ..)
  | trans _ _ first second => exact (first most).trans (second most)

/-- The answers of the members, where the monomials have these vectors. -/
abbrev sums (vectors : List Nat) (most : Nat) : List Nat := combinations (· ^^^ ·) 0 vectors most

theorem sums_perm (perm : List.Perm a b) : (sums a most).Perm (sums b most) :=
  combinations_perm (fun _ _ _ => by ac_rfl) 0 perm most

theorem nodup_sums_right (h : (sums (new ++ old) most).Nodup) : (sums old most).Nodup := by
  rw [sums, combinations_eq_usingFirst] at h
  exact (List.nodup_append.1 h).2.1

theorem nodup_of_sums (some : 0 < most) (h : (sums vectors most).Nodup) : vectors.Nodup := by
  obtain _ | most := most; contradiction
  have zero (l : List Nat) : [0].Sublist (sums l most) := by
    rw [sums, ← l.append_nil, combinations_eq_usingFirst]; simp [combinations]
  refine h.sublist ?_
  clear h
  induction vectors with
  | nil => simp
  | cons a l ih => simpa [sums, combinations] using ((zero l).map (a ^^^ ·)).append ih

/-- The marks are right for monomials with these vectors. -/
structure Marks.Of (marks : Marks) (vectors : List Nat) (most : Nat) : Prop where
  terms : marks.terms = vectors.map (⟨0, ·⟩)
  seen : ∀ a, marks.seen.get! a ≠ 0 → a ∈ sums vectors most

theorem marked_set {seen : ByteArray} (h : (seen.set! a 1).get! b ≠ 0) : b = a ∨ seen.get! b ≠ 0 := by
  obtain ⟨data⟩ := seen
  simp only [ByteArray.set!, ByteArray.get!] at *
  grind

theorem Marks.of_empty (n most : Nat) : (Marks.empty n).Of [] most := by
  refine ⟨rfl, fun a h => (marked_set h).elim (by simp [sums, combinations]) fun h => (h ?_).elim⟩
  by_cases lt : a < 2 ^ n <;> simp [ByteArray.get!, lt]
  rfl

theorem mark_ok {seen : ByteArray} {forms : List Form} {old : List Nat}
    (nodup : (forms.map (·.at v) ++ old).Nodup) (marked : ∀ a, seen.get! a ≠ 0 → a ∈ old) :
    ∃ after, mark v seen forms = some after ∧ ∀ a, after.get! a ≠ 0 → a ∈ forms.map (·.at v) ++ old := by
  induction forms generalizing seen old with
  | nil => exact ⟨seen, rfl, marked⟩
  | cons form forms ih =>
    obtain ⟨after, eq, all⟩ := ih (seen := seen.set! (form.at v) 1) (old := form.at v :: old)
      (List.perm_middle.symm.nodup nodup) fun a h => List.mem_cons.2 ((marked_set h).imp_right (marked a))
    refine ⟨after, ?_, fun a h => List.perm_middle.mem_iff.1 (all a h)⟩
    rw [mark, if_neg, eq]
    exact fun h => (List.nodup_cons.1 nodup).1 (List.mem_append_right _ (marked _ (by simpa using h)))

theorem Marks.Of.sums_eq {marks : Marks} (of : marks.Of vectors most) (factors : List Nat) (v : Nat) :
    sums (factors.map (v &&& ·) ++ vectors) most =
      (marks.forms most factors).map (·.at v) ++ sums vectors most := by
  have hom := map_combinations (op := Form.add) (op' := (· ^^^ ·)) (Form.at v)
    (fun a b => by simp only [Form.at, Form.add, Nat.and_xor_distrib_left]; ac_rfl) ⟨0, 0⟩
  have split := congrArg (List.map (Form.at v))
    (combinations_eq_usingFirst Form.add ⟨0, 0⟩ (factors.map (⟨·, 0⟩)) marks.terms most)
  rw [List.map_append, hom, hom] at split
  unfold Form.at at split
  simpa [of.terms, Marks.forms, Form.at, Function.comp_def] using split

/-- A column that keeps the answers distinct fits, and extends the marks. -/
theorem Marks.Of.extend {marks : Marks} {factors : List Nat} (of : marks.Of vectors most)
    (nodup : (sums (factors.map (v &&& ·) ++ vectors) most).Nodup) :
    marks.fits (marks.forms most factors) v ∧
    ∃ next, marks.extend factors (marks.forms most factors) v = some next ∧
      next.Of (factors.map (v &&& ·) ++ vectors) most := by
  rw [of.sums_eq] at nodup
  obtain ⟨after, eq, all⟩ := mark_ok nodup of.seen
  refine ⟨?_, _, by rw [Marks.extend, eq]; rfl, by simp [of.terms], by rwa [of.sums_eq]⟩
  simp only [Marks.fits, eq, Option.isSome_some, Bool.and_true, List.all_eq_true, beq_iff_eq]
  exact fun form hf => Classical.byContradiction fun h =>
    (List.nodup_append.1 nodup).2.2 _ (List.mem_map_of_mem hf) _ (of.seen _ h) rfl

end AnovaVerify.Columns
