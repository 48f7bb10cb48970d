import AnovaVerify.Rules.Codes.Space
import AnovaVerify.Proofs.Codes.Linear
/-! The words of a `Space` are those of its question, and the divisor divides their weights. -/
namespace AnovaVerify.Codes
open List
variable {S : Space} {c : Code}

/-- The columns, in which repeats cancel, add up to a word. -/
structure Space.AddsUp (S : Space) (s : List Nat) : Prop where
  below : Below S.length s
  passes : sum S.syndrome s = 0
  flips : sum S.flips s ≠ 0

structure Space.Word (S : Space) (s : List Nat) : Prop extends S.AddsUp s where
  nodup : s.Nodup

def Space.NoWordUpTo (S : Space) (t : Nat) : Prop := ∀ s, S.Word s → t < s.length

theorem Space.Word.perm (h : S.Word s) (p : s ~ r) : S.Word r :=
  ⟨⟨fun j hj => h.below j (p.mem_iff.2 hj), sum_perm p ▸ h.passes, sum_perm p ▸ h.flips⟩,
    p.nodup h.nodup⟩

theorem Space.Word.length_pos (h : S.Word s) : 0 < s.length :=
  length_pos_iff.2 fun empty => h.flips (by simp [empty])

theorem spanColumns_ok (ok : spanColumns n rows = .ok columns) (h : Below n s) :
    sum (columns[·]!) s = 0 ↔ InSpan rows (sum unit s) := by
  simp [spanColumns] at ok
  rw [← ok.2, sum_tabulate h, linear_reduce.sum, reduce_eq_zero ok.1]

theorem syndromes_ok (ok : syndromes c = .ok columns) (h : Below c.length s) :
    sum (columns[·]!) s = 0 ↔ c.Has (sum unit s) := by
  unfold syndromes at ok
  unfold Code.Has
  split at ok
  · simpa [*] using spanColumns_ok ok h
  · rw [← pure_ok.1 ok, sum_transpose h]; simp [*]

theorem Space.of_length (ok : Space.of c = .ok S) : S.length = c.length := by
  obtain ⟨_, -, ok⟩ := bind_ok.1 ok
  split at ok <;> simp at ok <;> grind

theorem Space.of_word (ok : Space.of c = .ok S) (h : Below c.length s) :
    c.Word (sum unit s) ↔ S.AddsUp s := by
  suffices c.Word (sum unit s) ↔ sum S.syndrome s = 0 ∧ sum S.flips s ≠ 0 from
    this.trans ⟨fun w => ⟨of_length ok ▸ h, w.1, w.2⟩, fun w => ⟨w.2, w.3⟩⟩
  obtain ⟨columns, found, ok⟩ := bind_ok.1 ok
  have has := syndromes_ok found h
  unfold Code.Word
  split at ok <;> simp only [pure_ok, map_ok, reject_ok] at ok
  · subst ok; simp only [*]
  · obtain ⟨_, span, rfl⟩ := ok; simp only [*, ne_eq, spanColumns_ok span h]
  · subst ok; simp only [*, ne_eq, sum_transpose h]; simp

/-- A word of any question, as its list of columns. -/
theorem columns_of_word (h : NullWeight c m) :
    ∃ s : List Nat, s.Nodup ∧ Below c.length s ∧ c.Word (sum unit s) ∧ s.length = m := by
  obtain ⟨x, small, word, rfl⟩ := h
  exact ⟨support x, support_nodup, support_below small, by simpa,
    by rw [← ones_units support_nodup (support_below small), units_support]⟩

theorem Space.word_of (ok : Space.of c = .ok S) (h : NullWeight c m) :
    ∃ s, S.Word s ∧ s.length = m := by
  obtain ⟨s, nodup, below, word, size⟩ := columns_of_word h
  exact ⟨s, ⟨(of_word ok below).1 word, nodup⟩, size⟩

theorem upper_of_word (below : Below c.length s) (word : c.Word (sum unit s)) :
    IsUpper (NullWeight c) s.length :=
  ⟨_, ones_units_le, _, units_lt below, word, rfl⟩

theorem Space.upper (ok : Space.of c = .ok S) (h : S.AddsUp s) : IsUpper (NullWeight c) s.length :=
  have below := of_length ok ▸ h.below
  upper_of_word below ((of_word ok below).2 h)

theorem Space.carries_sound (carried : S.carries a b) (h : S.AddsUp s) :
    sum a s = 0 ∧ sum b s ≠ 0 := by
  simp only [carries, Bool.and_eq_true, Bool.or_eq_true] at carried
  have passes := determines_sound carried.1 h.below h.passes
  refine ⟨passes, fun zero => h.flips ?_⟩
  rcases carried.2 with equal | determined
  · rw [← sum_same equal h.below, zero]
  · exact determines_sound determined h.below (by rw [sum_shift_xor passes, zero])

theorem sum_ones (s : List Nat) : sum (fun _ => 1) s = s.length % 2 := by
  induction s with
  | nil => rfl
  | cons j s ih =>
    rw [sum_cons, ih, length_cons, Nat.add_mod]
    rcases Nat.mod_two_eq_zero_or_one s.length with h | h <;> simp [h]

theorem doubly_even (four : ∀ j ∈ s, ones n (g j) % 4 = 0)
    (even : ∀ j ∈ s, ∀ k ∈ s, dot n (g j) (g k) = false) : ones n (sum g s) % 4 = 0 := by
  have orthogonal (a r) (h : ∀ k ∈ r, dot n a (g k) = false) : dot n a (sum g r) = false := by
    induction r with
    | nil => simp [dot]
    | cons k r ih => simp_all [dot_xor]
  induction s with
  | nil => simp
  | cons j s ih =>
    have := ih (by grind) (by grind)
    have := four j (by simp)
    have := @ones_xor n (g j) (sum g s)
    have : ones n (g j &&& sum g s) % 2 = 0 := by simpa [dot] using orthogonal (g j) s (by grind)
    rw [sum_cons]; omega

theorem Space.divisor_dvd (h : S.Word s) : S.divisor ∣ s.length := by
  unfold divisor
  simp only
  split
  · exact Nat.one_dvd _
  split
  next tests =>
    have total := sum_clear (b := unit) (order := range S.length) h.below h.passes
    generalize clear .. = basis at *
    have listed (j : Nat) : basis[j]! = 0 ∨ basis[j]! ∈ basis.toList.filter (· != 0) := by
      by_cases hj : j < basis.size <;> simp [hj]; omega
    simp only [Bool.and_eq_true, all_eq_true, weight_eq, beq_iff_eq] at tests
    rw [← ones_units h.nodup h.below, ← total]
    refine Nat.dvd_of_mod_eq_zero (doubly_even (fun j _ => ?_) fun j _ k _ => ?_)
    · exact (listed j).elim (by simp [·]) (tests.1 _)
    · rcases listed j with hj | hj; simp [hj, dot]
      rcases listed k with hk | hk; simp [hk, dot]
      simp [dot, tests.2 _ hj _ hk]
  next even _ =>
    exact Nat.dvd_of_mod_eq_zero
      (sum_ones s ▸ determines_sound (by simpa using even) h.below h.passes)

theorem enumeration_sound {ruleOut : Space → Nat → Rule Unit}
    (sound : ∀ S t, (ruleOut S t).Shows fun _ => S.NoWordUpTo t) :
    (enumeration c longest ruleOut).Shows (IsLower (NullWeight c)) := by
  intro proof _ ok
  simp only [enumeration, bind_ok, pure_ok] at ok
  obtain ⟨bound, -, S, found, _, ruled, rfl⟩ := ok
  refine isLower_some.2 fun m reached => ?_
  obtain ⟨s, word, rfl⟩ := Space.word_of found reached
  have heavy := sound _ _ ruled s word
  have divides : (if c.length ≤ longest then S.divisor else 1) ∣ s.length := by
    split <;> simp [Space.divisor_dvd word]
  generalize (if c.length ≤ longest then S.divisor else 1) = d at *
  obtain ⟨k, hk⟩ := divides
  rw [hk, Nat.mul_comm d] at heavy ⊢
  have := (Nat.div_lt_iff_lt_mul (by grind)).1 (Nat.lt_of_mul_lt_mul_right heavy)
  omega

end AnovaVerify.Codes
