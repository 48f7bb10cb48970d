import AnovaVerify.Rules.OddCover.OddSet
namespace AnovaVerify.OddCover

theorem oddSet_sound : (oddSet d sets).Shows (IsLower (OddCover d sets)) := by
  intro proof _ accepted
  simp only [oddSet, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨set, -, ⟨lt, odd⟩, rfl⟩ := accepted
  exact isLower_some.2 fun n h => h.2 set lt odd

end AnovaVerify.OddCover
