import AnovaVerify.Math.Learns
import AnovaVerify.Proofs.Queries.Answers
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.Queries.Renaming
namespace AnovaVerify

theorem testBit_rename : (rename d names x).testBit i = (decide (i < d) && x.testBit names[i]!) := by
  simp only [rename, testBit_tabulate, Nat.zero_add]

theorem rename_lt : rename d names x < 2 ^ d :=
  Nat.lt_pow_two_of_testBit _ fun i hi => by simp [testBit_rename]; omega

theorem rename_rename (undoes : Undoes d back names) (hx : x < 2 ^ d) :
    rename d names (rename d back x) = x :=
  Nat.eq_of_testBit_eq fun i => by
    by_cases hi : i < d
    · simp only [testBit_rename, hi, undoes i hi]; rfl
    · simp [testBit_rename, hi, testBit_of_lt hx (Nat.le_of_not_lt hi)]

theorem covers_rename (there : Undoes d back names) (home : Undoes d names back) (hm : m < 2 ^ d) :
    covers x (rename d back m) = covers (rename d names x) m := by
  rw [Bool.eq_iff_iff]
  simp only [covers_iff, testBit_rename, Bool.and_eq_true, decide_eq_true_eq]
  constructor
  · intro h i set
    have hi : i < d := Nat.lt_of_not_le fun le => by simp [testBit_of_lt hm le] at set
    exact ⟨hi, h _ ⟨(there i hi).1, (there i hi).2.symm ▸ set⟩⟩
  · exact fun h i ⟨hi, set⟩ => (home i hi).2 ▸ (h _ set).2

/-- A symmetry maps members to members and usable points to usable points, and keeps the values. -/
theorem checkSymmetry_ok {F : Family} (h : checkSymmetry F allowed names = .ok u) :
    (∀ x, Usable F.d allowed x → Usable F.d allowed (rename F.d names x)) ∧
    ∃ embed : Poly → Poly, ∀ f, F.Member f → F.Member (embed f) ∧
      (∀ x, value (embed f) x = value f (rename F.d names x)) ∧
      ∀ g, F.Member g → embed f = embed g → f = g := by
  simp only [checkSymmetry, bind_ok, require_ok, exists_unit] at h
  generalize (Array.range F.d).map names.idxOf = back at h
  obtain ⟨⟨-, there, home⟩, terms, points⟩ := h
  have undo {f} (hf : F.Member f) : (f.map (rename F.d back)).map (rename F.d names) = f := by
    rw [List.map_map]
    exact (List.map_congr_left fun m hm => rename_rename there (hf.isPoly.2 m hm)).trans f.map_id
  have perm {f} (hf : F.Member f) : (rising (f.map (rename F.d back))).Perm (f.map (rename F.d back)) :=
    (List.perm_ext_iff_of_nodup (nodup_of_rising (rising_rising _))
      (List.Pairwise.of_map (rename F.d names) (S := (· ≠ ·)) (fun _ _ ne eq => ne (eq ▸ rfl))
        ((undo hf).symm ▸ nodup_of_rising hf.1))).2 (fun _ => mem_rising)
  refine ⟨fun x hx => ⟨rename_lt, fun listed some => ?_⟩,
    fun f => rising (f.map (rename F.d back)), fun f hf => ⟨⟨rising_rising _, ?_, ?_⟩, ?_, ?_⟩⟩
  · exact (allUsable_ok (points listed some) _ (List.mem_map_of_mem (hx.2 listed some))).2 listed some
  · simp only [mem_rising, List.forall_mem_map]
    exact fun m hm => F.mem_terms.1 (allAmong_ok terms (List.mem_map_of_mem (F.mem_terms.2 (hf.2.1 m hm))))
  · rw [(perm hf).length_eq, List.length_map]; exact hf.2.2
  · intro x
    rw [value_perm (perm hf), value, value, List.countP_map, List.countP_congr fun m hm => ?_]
    rw [Function.comp, covers_rename there home (hf.isPoly.2 m hm)]
  · intro g hg eq
    simp only at eq
    have same := (((perm hf).symm.trans (eq ▸ perm hg))).map (rename F.d names)
    rw [undo hf, undo hg] at same
    exact rising_ext hf.1 hg.1 fun _ => same.mem_iff

end AnovaVerify
