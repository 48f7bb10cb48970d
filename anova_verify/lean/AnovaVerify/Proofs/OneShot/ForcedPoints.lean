import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.OneShot.ForcedPoints
namespace AnovaVerify.OneShot

theorem forcedPoints_sound :
    (forcedPoints F allowed errors).Shows (IsLower (OneShot F allowed errors)) := by
  rintro proof _ accepted _ ⟨points, nodup, usable, rfl, identifies⟩
  simp only [forcedPoints, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨all, listed, differences, valid, -, rare, rfl⟩ := accepted
  obtain ⟨once, mem⟩ := usablePoints_ok listed
  refine ⟨_, rfl, ?_⟩
  rw [List.countP_eq_length_filter]
  refine List.Nodup.length_le_of_subset (once.filter _) fun x hx => ?_
  obtain ⟨hx, f, hf, one⟩ := by simpa using hx
  refine Classical.byContradiction fun missed => ?_
  have often := identifies_iff.1 identifies f (readDifferences_ok valid f hf)
  have more := countP_le_of_subset (p := value f) (q := value f) (b := all)
    (List.nodup_cons.2 ⟨missed, nodup⟩) (by grind)
  rw [List.countP_cons_of_pos one] at more
  have := rare f hf
  omega

end AnovaVerify.OneShot
