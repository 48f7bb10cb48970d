import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.OneShot.QuerySet
namespace AnovaVerify.OneShot

theorem querySet_sound (sound : Checker.Sound sub) :
    (querySet sub F allowed errors).Shows (IsUpper (OneShot F allowed errors)) := by
  intro proof _ accepted
  simp only [querySet, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨points, -, once, usable, proved, rfl⟩ := accepted
  have identifies := Rule.Shows.get sound.proved proved
  exact ⟨_, Nat.le_refl _, points, nodup_of_distinct once, allUsable_ok usable, rfl, identifies⟩

end AnovaVerify.OneShot
