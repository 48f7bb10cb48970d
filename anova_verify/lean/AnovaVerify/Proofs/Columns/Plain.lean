import AnovaVerify.Proofs.Columns.Rows
import AnovaVerify.Proofs.Queries.Renaming
import AnovaVerify.Rules.Columns.Plain
namespace AnovaVerify.Columns

variable {F : Family} {n : Nat} {row : Nat → Nat} {chosen : Chosen} {points : Option (List Nat)}

/-- The rows separate the members, are among the points, and have the chosen columns. -/
structure Continues (F : Family) (n : Nat) (points : Option (List Nat)) (chosen : Chosen)
    (row : Nat → Nat) : Prop where
  separates : Separates F n row
  among : ∀ listed ∈ points, ∀ r, row r ∈ listed
  has : ∀ c ∈ chosen, c.2 = vector n row (2 ^ c.1)

/-- Each variable of the monomial has a column. -/
def Chosen.Fix (chosen : Chosen) (m : Nat) : Prop := ∀ i, m.testBit i → i ∈ chosen.map (·.1)

theorem covers_two_pow (x i : Nat) : covers x (2 ^ i) = x.testBit i :=
  Bool.eq_iff_iff.2 (by simp [covers_iff, Nat.testBit_two_pow])

theorem fix_of_covers (h : covers (ofSupport (chosen.map (·.1))) m) : chosen.Fix m := fun i set => by
  have := covers_iff.1 h i set
  generalize chosen.map (·.1) = variables at this
  induction variables <;> simp_all [ofSupport, Nat.testBit_two_pow]; grind

theorem testBit_product : (product n chosen m).testBit r ↔
    r < n ∧ ∀ c ∈ chosen, m.testBit c.1 → c.2.testBit r := by
  induction chosen with
  | nil => simp [product]
  | cons c chosen ih => unfold product at *; grind

theorem Continues.product (h : Continues F n points chosen row) (fixed : chosen.Fix m) :
    vector n row m = product n chosen m :=
  Nat.eq_of_testBit_eq fun r => Bool.eq_iff_iff.2 <| by
    simp only [testBit_product, testBit_vector, Bool.and_eq_true, decide_eq_true_eq, covers_iff]
    refine and_congr_right fun lt => ⟨fun all c hc set => ?_, fun all i set => ?_⟩
    · simp [h.has c hc, testBit_vector, lt, covers_two_pow, all _ set]
    · obtain ⟨c, hc, rfl⟩ := List.mem_map.1 (fixed i set)
      simpa [h.has c hc, testBit_vector, lt, covers_two_pow] using all c hc set

theorem Continues.admissible (h : Continues F n points chosen row) : admissible n points chosen := by
  obtain _ | listed := points; rfl
  simp only [Columns.admissible, Option.all_some, List.all_eq_true, List.any_eq_true, List.mem_range]
  exact fun r lt => ⟨row r, h.among listed rfl r, fun c hc => by
    simp [h.has c hc, testBit_vector, lt, covers_two_pow]⟩

/-- No move lowers the next column of the solution in which that column is least. -/
theorem Continues.least (h : Continues F n points chosen row) (i : Nat) :
    ∃ v < 2 ^ n, (∀ move, lowers n chosen v move = false) ∧
      ∃ row, Continues F n points ((i, v) :: chosen) row := by
  obtain ⟨row, h, least⟩ := exists_least (vector n · (2 ^ i)) h
  refine ⟨vector n row (2 ^ i), values_lt, fun move => Bool.eq_false_iff.2 fun lower => ?_,
    row, h.separates, h.among, List.forall_mem_cons.2 ⟨rfl, h.has⟩⟩
  obtain ⟨undoes, lt, keeps⟩ := of_decide_eq_true lower
  have moved (m) : vector n (fun r => row move.rows[r]!) m = rename n move.rows (vector n row m) :=
    Nat.eq_of_testBit_eq fun r => by
      have := undoes r
      simp only [testBit_rename, testBit_vector]; grind
  refine Nat.not_le.2 lt (moved _ ▸ least _ ⟨fun f g hf hg same => ?_, fun l hl r => h.among l hl _, ?_⟩)
  · exact h.separates f g hf hg fun r lt => (undoes r lt).2 ▸ same _ (undoes r lt).1
  · exact fun c hc => by rw [moved, ← h.has c hc, keeps c hc]

theorem plainSearch_continues {left done : List Nat} {marks : Marks}
    (h : Continues F n points chosen row) (nodup : (left ++ done).Nodup)
    (allowed : ∀ m ∈ left ++ done, F.Allows m) (fixed : ∀ m ∈ done, chosen.Fix m)
    (of : marks.Of (done.map (vector n row)) F.most) :
    plainSearch n F.most points chosen left marks ties variables = false := by
  induction variables generalizing chosen row left done marks ties with
  | nil => rfl
  | cons i variables ih =>
    obtain ⟨v, small, unmoved, row', h'⟩ := h.least i
    have before : Continues F n points chosen row' :=
      ⟨h'.separates, h'.among, fun c hc => h'.has c (List.mem_cons_of_mem _ hc)⟩
    rw [List.map_congr_left fun m hm => (h.product (fixed m hm)).trans (before.product (fixed m hm)).symm] at of
    let ready (m : Nat) := m.testBit i && covers (ofSupport (i :: chosen.map (·.1))) m
    have now (m) (hm : m ∈ left.filter ready) : m.testBit i ∧ Chosen.Fix ((i, v) :: chosen) m :=
      ((Bool.and_eq_true ..).mp (List.mem_filter.1 hm).2).imp_right fix_of_covers
    have perm : (left.filter (!ready ·) ++ (left.filter ready ++ done)).Perm (left ++ done) := by
      rw [← List.append_assoc]
      exact (List.perm_append_comm.trans (List.filter_append_perm ..)).append_right _
    have vectors : (left.filter ready ++ done).map (vector n row') =
        ((left.filter ready).map (product n chosen)).map (v &&& ·) ++ done.map (vector n row') := by
      rw [List.map_append, List.map_map, List.map_congr_left fun m hm => ?_]
      rw [h'.product (now m hm).2]; simp [product, (now m hm).1]
    have allowed := fun m hm => allowed m (perm.mem_iff.1 hm)
    obtain ⟨fits, next, extended, of⟩ := of.extend <| vectors ▸ h'.separates.nodup
      (List.nodup_append.1 (perm.symm.nodup nodup)).2.1 fun m hm => allowed m (List.mem_append_right _ hm)
    have deeper := @ih _ _ (ties &&& tiesOf v) _ _ _ h' (perm.symm.nodup nodup) allowed
      (fun m hm => (List.mem_append.1 hm).elim (now m · |>.2)
        fun hm j set => List.mem_cons_of_mem _ (fixed m hm j set)) (vectors ▸ of)
    rw [plainSearch, Nat.all_eq_finRange_all, List.all_eq_false]
    refine ⟨⟨v, small⟩, List.mem_finRange _, ?_⟩
    simp only [ready] at fits extended deeper
    simp only [fits, extended, deeper, h'.admissible, Option.all_some,
      (Option.any_eq_false ..).2 fun move _ => unmoved move]
    decide

theorem plainImpossible_ok {terms : List Nat} (h : Continues F n points [] row) (nodup : terms.Nodup)
    (allowed : ∀ m ∈ terms, F.Allows m) : plainImpossible n F.most points terms variables = false := by
  have perm := List.perm_append_comm.trans (List.filter_append_perm (· == 0) terms)
  have zero (m) (hm : m ∈ terms.filter (· == 0)) : m = 0 := by simpa using (List.mem_filter.1 hm).2
  have vectors : (terms.filter (· == 0)).map (vector n row) =
      ((terms.filter (· == 0)).map (product n [])).map (2 ^ n - 1 &&& ·) ++ [] := by
    rw [List.append_nil, List.map_map, List.map_congr_left fun m hm => ?_]
    rw [zero m hm, vector_zero]; exact (Nat.and_self _).symm
  obtain ⟨-, marks, extended, of⟩ := (Marks.of_empty n F.most).extend
    (vectors ▸ h.separates.nodup (nodup.filter _) fun m hm => allowed m (List.mem_filter.1 hm).1)
  rw [plainImpossible, extended]
  exact plainSearch_continues h (perm.symm.nodup nodup) (fun m hm => allowed m (perm.mem_iff.1 hm))
    (fun m hm => by simp [zero m hm, Chosen.Fix]) (vectors ▸ of)

end AnovaVerify.Columns
