import AnovaVerify.Rules.Codes.Bch
import AnovaVerify.Proofs.Codes.Space
/-! The BCH bound, by eliminating one column of a Vandermonde matrix at a time. -/
namespace AnovaVerify.Codes

theorem linear_timesZ : Linear (timesZ p m) := fun a b => by
  simp only [timesZ, Nat.shiftLeft_xor_distrib]
  exact linear_reduce _ _

theorem linear_times : Linear (times p m k a) := by
  intro x y
  induction k generalizing a with
  | zero => simp [times]
  | succ k ih =>
    simp only [times, ih, linear_timesZ _ _]
    split
    · ac_rfl
    · simp

theorem times_xor : times p m k (a ^^^ b) x = times p m k a x ^^^ times p m k b x := by
  induction k generalizing a b with
  | zero => simp [times]
  | succ k ih =>
    simp only [times, Nat.shiftRight_xor_distrib, ih, linear_timesZ _ _, Nat.testBit_xor]
    cases a.testBit 0 <;> cases b.testBit 0 <;> simp [Nat.xor_assoc, Nat.xor_comm _ x, xor_left_comm _ x]

/-- What commutes with multiplying by `z` commutes with every product. -/
theorem times_commutes (linear : Linear f) (commutes : ∀ x, f (timesZ p m x) = timesZ p m (f x)) :
    f (times p m k a x) = times p m k a (f x) := by
  induction k generalizing a with
  | zero => exact linear.zero
  | succ k ih =>
    simp only [times, linear _ _, commutes, ih]
    split <;> simp [linear.zero]

theorem times_comm : times p m k a (times p m k b x) = times p m k b (times p m k a x) :=
  times_commutes linear_times fun _ => (times_commutes linear_timesZ fun _ => rfl).symm

theorem times_lt (top : p.testBit m) (degree : p < 2 ^ (m + 1)) (hx : x < 2 ^ m) :
    times p m k a x < 2 ^ m := by
  induction k generalizing a with
  | zero => exact Nat.two_pow_pos m
  | succ k ih =>
    refine Nat.xor_lt_two_pow ?_ (by split <;> omega)
    have wide : times p m k (a >>> 1) x <<< 1 < 2 ^ (m + 1) := by
      have := ih (a := a >>> 1)
      rw [Nat.shiftLeft_eq]
      omega
    unfold timesZ
    generalize times p m k (a >>> 1) x <<< 1 = y at wide
    refine Nat.lt_pow_two_of_testBit _ fun i hi => ?_
    have past {z : Nat} (h : z < 2 ^ (m + 1)) (ne : i ≠ m) : z.testBit i = false :=
      Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le h (Nat.pow_le_pow_right (by omega) (by omega)))
    by_cases same : i = m <;> cases bit : y.testBit m <;> simp [reduce, *]

/-- The sums of `v`, `a v`, `a² v`, … over the columns `s` are zero, `count` of them. -/
def Vanish (mul : Nat → Nat → Nat) (a : Nat → Nat) (s : List Nat) : Nat → (Nat → Nat) → Prop
  | 0, _ => True
  | count + 1, v => sum v s = 0 ∧ Vanish mul a s count fun j => mul (a j) (v j)

theorem Vanish.congr (same : ∀ j ∈ s, v j = w j) (h : Vanish mul a s count v) :
    Vanish mul a s count w := by
  induction count generalizing v w with
  | zero => trivial
  | succ count ih => exact ⟨sum_congr same ▸ h.1, ih (by simp +contextual [same]) h.2⟩

/-- Multiplying each column by its locator plus the first one's removes the first column. -/
theorem Vanish.eliminate (h : Vanish (times p m k) a (first :: s) (count + 1) v) :
    Vanish (times p m k) a s count fun j => times p m k (a j ^^^ a first) (v j) := by
  induction count generalizing v with
  | zero => trivial
  | succ count ih =>
    refine ⟨?_, (ih h.2).congr fun _ _ => times_comm⟩
    have : sum (fun j => times p m k (a j ^^^ a first) (v j)) (first :: s) = 0 := by
      simp only [times_xor]
      rw [sum_xor, h.2.1, linear_times.sum, h.1, linear_times.zero]
      rfl
    rwa [sum, times_xor, Nat.xor_self, Nat.zero_xor] at this

theorem Vanish.short (closed : ∀ b x, x < 2 ^ m → times p m k b x < 2 ^ m)
    (cancels : ∀ b < 2 ^ m, ∀ x < 2 ^ m, times p m k b x = 0 → b = 0 ∨ x = 0)
    (locators : s.Pairwise (a · ≠ a ·)) (small : ∀ j ∈ s, a j < 2 ^ m ∧ v j ≠ 0 ∧ v j < 2 ^ m)
    (h : Vanish (times p m k) a s count v) (some : 0 < s.length) : count < s.length := by
  induction s generalizing count v with
  | nil => simp at some
  | cons first s ih =>
    rcases count with _ | count
    · exact some
    have ⟨head, tail⟩ := List.forall_mem_cons.1 small
    have ⟨apart, rest⟩ := List.pairwise_cons.1 locators
    refine Nat.succ_lt_succ (ih rest (fun j hj => ?_) h.eliminate (List.length_pos_iff.2 ?_))
    · refine ⟨(tail j hj).1, fun zero => ?_, closed _ _ (tail j hj).2.2⟩
      rcases cancels _ (Nat.xor_lt_two_pow (tail j hj).1 head.1) _ (tail j hj).2.2 zero with h | h
      · exact apart j hj (by simpa using (congrArg (a j ^^^ ·) h))
      · exact (tail j hj).2.1 h
    · rintro rfl
      exact head.2.1 (by simpa [sum] using h.1)

theorem powersVanish_sound {S : Space} (h : powersVanish S mul a count v) (word : S.Word s) :
    Vanish mul a s count (v[·]!) := by
  induction count generalizing v with
  | zero => trivial
  | succ count ih =>
    simp only [powersVanish, Bool.and_eq_true] at h
    exact ⟨determines_sound h.1 word.below word.passes,
      (ih h.2).congr fun j hj => by rw [tabulate_get (word.below j hj)]⟩

theorem bch_sound : (bch c).Shows (IsLower (NullWeight c)) := by
  intro proof _ accepted
  simp only [bch, bind_ok, limit_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨bound, -, p, -, -, a, -, v, -, -, small, apart, undone, degree, S, space, vanish, rfl⟩ :=
    accepted
  generalize p.log2 = m at *
  refine isLower_some.2 fun n h => ?_
  obtain ⟨s, word, rfl⟩ := Space.word_of space h
  have below (j) (hj : j ∈ s) : j ∈ List.range c.length :=
    List.mem_range.2 (Space.of_length space ▸ word.below j hj)
  refine Nat.le_of_pred_lt ((powersVanish_sound vanish word).short
    (fun _ _ => times_lt degree.1 degree.2) (fun b hb x hx zero => ?_) ?_
    (fun j hj => of_decide_eq_true (List.all_eq_true.1 small j (below j hj))) word.length_pos)
  · have undone := List.all_eq_true.1 undone b (List.mem_range.2 hb)
    simp only [Bool.or_eq_true, beq_iff_eq, List.all_eq_true, List.mem_range] at undone
    refine undone.imp_right fun undone => ?_
    rw [← units_support (x := x), ← sum_congr fun i hi => undone i (support_below hx i hi),
      linear_times.sum, linear_times.sum, units_support, zero, linear_times.zero]
  · have all := List.pairwise_iff_getElem.1 (List.pairwise_map.1 (distinct_nodup apart))
    refine word.nodup.imp_of_mem fun {i j} hi hj ne => ?_
    have hi := below i hi
    have hj := below j hj
    simp only [List.length_range, List.getElem_range, List.mem_range] at all hi hj
    exact (Nat.lt_or_gt_of_ne ne).elim (all i j hi hj) fun h => (all j i hj hi h).symm

end AnovaVerify.Codes
