import AnovaVerify.Rules.Codes.ColumnSums
import AnovaVerify.Proofs.Codes.Space
import AnovaVerify.Proofs.Codes.Subsets
namespace AnovaVerify.Codes
open List

theorem meetInTheMiddle_sound (ok : meetInTheMiddle S stored others = .ok u)
    (half : stored ≤ others) :
    S.NoWordUpTo (stored + others) := by
  unfold meetInTheMiddle at ok
  simp only at ok
  generalize SumTable.enter .. = table at ok
  generalize (2 ^ _ * 16 - 1 : Nat).toUInt64 = mask at ok
  have hashed {r} (below : Below S.length r) :=
    (sum_tabulate (f := fun j => linearHash (S.syndrome j)) below).trans linear_image.sum
  generalize tabulate .. = hashes at ok hashed
  simp only [bind_ok, require_ok, Bool.and_eq_true] at ok
  obtain ⟨_, ⟨empty, entered⟩, harmless⟩ := ok
  refine fun s word => Nat.lt_of_not_le fun light => ?_
  have pos := word.length_pos
  have inRange : s ⊆ range S.length := fun j hj => mem_range.2 (word.below j hj)
  have halves (f) : sum f s = 0 ↔ sum f (s.take others) = sum f (s.drop others) := by
    rw [← xor_eq_zero (b := sum f (s.drop others)), ← sum_append, take_append_drop]
  have sameHash : sum (hashes[·]!) (s.take others) = sum (hashes[·]!) (s.drop others) := by
    rw [← halves, hashed word.below, word.passes, linear_image.zero]
  obtain ⟨a, ha, seen, listed⟩ : ∃ a, a ~ s.drop others ∧
      mayHave table.seen mask (sum (hashes[·]!) a).toUInt64 ∧
      (table.sets.getD (sum (hashes[·]!) a).toUInt64 []).any (·.isPerm a) := by
    by_cases none : s.drop others = []
    · exact ⟨[], by rw [none], empty⟩
    · obtain ⟨a, ha, tested⟩ := allSubsets_sound entered nodup_range
        (word.nodup.sublist (drop_sublist ..)) ((drop_subset ..).trans inRange) none
          (by simp; omega)
      exact ⟨a,
        ha, by simpa only [Tested, Bool.false_eq_true, false_or, Bool.and_eq_true] using tested⟩
  obtain ⟨b, hb, tested⟩ := allSubsets_sound harmless nodup_range
    (word.nodup.sublist (take_sublist others s)) ((take_subset ..).trans inRange)
    (ne_nil_of_length_pos (by simp; omega)) (by simp; omega)
  obtain ⟨other, member, ho⟩ := any_eq_true.1 listed
  have ho := (isPerm_iff.1 ho).trans ha
  rw [sum_perm ha, ← sameHash, ← sum_perm hb] at seen member
  have flips : sum S.flips other ≠ sum S.flips b := by
    rw [sum_perm ho, sum_perm hb]; exact fun equal => word.flips ((halves _).2 equal.symm)
  have passes : sum S.syndrome other = sum S.syndrome b := by
    rw [sum_perm ho, sum_perm hb, (halves _).1 word.passes]
  rcases tested with unseen | tested
  · simp only [Nat.toUInt64_eq] at seen; simp [seen] at unseen
  · have := all_eq_true.1 tested other member
    grind

theorem scanSums_sound (ok : scanSums S t = .ok u) : S.NoWordUpTo t := by
  obtain ⟨_, -, ok⟩ := bind_ok.1 ok
  have : storedSize S.length t ≤ t / 2 := Nat.min_le_left ..
  have := meetInTheMiddle_sound ok (by omega)
  rwa [Nat.add_sub_cancel' (by omega)] at this

theorem columnSums_sound : (columnSums c).Shows (IsLower (NullWeight c)) :=
  enumeration_sound fun _ _ _ _ => scanSums_sound

end AnovaVerify.Codes
