import AnovaVerify.Rules.Codes.Derived
import AnovaVerify.Proofs.Codes.Space
namespace AnovaVerify.Codes
open List
variable {sub : Checker} {c : Code}

/-- If each word gives a derived word of at most `extra` more ones, the bound drops by that much. -/
theorem lower_of_derived {P Q : Nat → Prop} {bound : Bound} (extra : Nat)
    (derived : IsLower Q bound)
    (carried : ∀ m, P m → IsUpper Q (m + extra)) : IsLower P (bound.map (· - extra)) := by
  intro m reached
  obtain ⟨k, light, word⟩ := carried m reached
  obtain ⟨b, rfl, _⟩ := derived k word
  exact ⟨_, rfl, by simp; omega⟩

theorem target_ok (found : syndromes c = .ok columns) (ok : target c columns = .ok last)
    (below : Below c.length s) (word : c.Word (sum unit s)) : sum (columns[·]!) s = last := by
  unfold target at ok
  split at ok <;> simp only [bind_ok, require_ok, pure_ok, reject_ok] at ok
  next bits kind =>
    obtain ⟨_, checks, rfl⟩ := ok
    simp [syndromes, checks] at found
    simp only [Code.Word, kind] at word
    subst found word
    refine Nat.eq_of_testBit_eq fun i => ?_
    rw [testBit_sum_transpose below, testBit_transpose Nat.zero_lt_one]
    cases row : c.rows[i]? with
    | none => simp [row, dot]
    | some r => cases h : dot c.length r (sum unit s) <;> simp [row, h]
  next vector kind =>
    obtain ⟨_, short, rfl⟩ := ok
    simpa [image] using (syndromes_ok found (forall_mem_append.2 ⟨below, short⟩)).2
      (by simpa [Code.Word, kind] using word)

theorem cosetColumn_sound (sound : sub.Sound) :
    (cosetColumn sub c).Shows (IsLower (NullWeight c)) := by
  intro proof _ ok
  simp only [cosetColumn, bind_ok, require_ok, pure_ok] at ok
  obtain ⟨columns, found, last, aim, T, built, _, carried, bound, derived, rfl⟩ := ok
  refine lower_of_derived 1 (Rule.Shows.get sound.lower derived) fun m reached => ?_
  obtain ⟨s, -, below, word, rfl⟩ := columns_of_word reached
  have old (a : Nat) (f : Nat → Nat) : sum (fun j => if j = c.length then a else f j) s = sum f s :=
    sum_congr fun j hj => if_neg (Nat.ne_of_lt (below j hj))
  have longer : Below (c.length + 1) (c.length :: s) := by grind
  have := Space.carries_sound (s := c.length :: s) carried ⟨longer,
    by simp only [sum_cons, old, target_ok found aim below word]; simp,
    by simp [old, sum_zero]⟩
  exact T.upper built ⟨Space.of_length built ▸ longer, this.1, this.2⟩

theorem sum_const (a : Nat) (s : List Nat) : sum (fun _ => a) s = 0 ∧ s.length % 2 = 0 ∨
    sum (fun _ => a) s = a ∧ s.length % 2 = 1 := by
  induction s with
  | nil => simp
  | cons j s ih => rcases ih with h | h <;> simp [h.1] <;> omega

theorem extended_sound (sound : sub.Sound) : (extended sub c).Shows (IsLower (NullWeight c)) := by
  intro proof _ ok
  simp only [extended, bind_ok, require_ok, pure_ok] at ok
  obtain ⟨S, found, T, built, _, carried, bound, derived, rfl⟩ := ok
  refine lower_of_derived 1 (Rule.Shows.get sound.lower derived) fun m reached => ?_
  obtain ⟨s, word, rfl⟩ := Space.word_of found reached
  have := Space.carries_sound carried word.toAddsUp
  have below := Space.of_length found ▸ word.below
  have size : T.length = c.length + 1 := Space.of_length built
  let r := replicate (s.length % 2) c.length ++ s
  have parity (f : Nat → Nat) : sum (fun j => f j ^^^ f c.length) s = sum f r := by
    rcases sum_const (f c.length) s with h | h <;> simp [sum_xor, r, h, Nat.xor_comm (f c.length)]
  rw [parity, parity] at this
  obtain ⟨k, light, word⟩ := T.upper (s := r) built ⟨by grind, this.1, this.2⟩
  exact ⟨k, by grind, word⟩

theorem relaxation_sound (sound : sub.Sound) :
    (relaxation sub c).Shows (IsLower (NullWeight c)) := by
  intro proof bound ok m reached
  unfold relaxation at ok
  split at ok
  case h_2 => simp at ok
  obtain ⟨_, -, ok⟩ := bind_ok.1 ok
  obtain ⟨sums, -, ok⟩ := bind_ok.1 ok
  obtain ⟨S, found, ok⟩ := bind_ok.1 ok
  simp only at ok
  generalize mergeColumns _ = merged at ok
  simp only [bind_ok, require_ok, mem_range] at ok
  obtain ⟨T, built, _, carried, ok⟩ := ok
  obtain ⟨s, word, rfl⟩ := Space.word_of found reached
  have below := Space.of_length found ▸ word.below
  let r := s.flatMap (merged.2[·]!.toList)
  have total (f : Nat → Nat) : sum f r = sum (fun j => sum f merged.2[j]!.toList) s := by
    unfold r; clear word below r reached; induction s <;> simp [*]
  have short : r.length ≤ s.length := by
    unfold r; clear word below total r reached
    induction s with
    | nil => simp
    | cons j s ih =>
      have := Option.length_toList_le (o := merged.2[j]!)
      simp only [flatMap_cons, length_append, length_cons]; omega
  have inside : Below merged.1.length r := fun k hk =>
    (mem_flatMap.1 hk).elim fun j hj => (carried j (below j hj.1)).1 k hj.2
  have flipped : sum T.flips r ≠ 0 := by
    rw [total, sum_congr fun j hj => (carried j (below j hj)).2.2]; exact word.flips
  have passes : sum T.syndrome r = 0 := by
    rw [total, sum_congr fun j hj => (carried j (below j hj)).2.1, linear_image.sum, word.passes,
      linear_image.zero]
  split at ok
  · exact absurd (sum_zero fun k hk => by have := inside k hk; omega) flipped
  obtain ⟨k, light, word⟩ := T.upper built ⟨Space.of_length built ▸ inside, passes, flipped⟩
  obtain ⟨b, rfl, _⟩ := Rule.Shows.get sound.lower ok k word
  exact ⟨b, rfl, by omega⟩

end AnovaVerify.Codes
