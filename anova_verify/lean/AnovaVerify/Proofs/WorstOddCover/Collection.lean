import AnovaVerify.Rules.WorstOddCover.Collection
namespace AnovaVerify.WorstOddCover

theorem collection_sound (sound : Checker.Sound sub) :
    (collection sub d most).Shows (IsUpper (WorstOddCover d most)) := by
  intro proof _ accepted
  simp only [collection, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨sets, -, ⟨poly, -, few⟩, largest⟩ := accepted
  obtain ⟨n, le, cover⟩ := Rule.Shows.get sound.upper largest
  exact ⟨n, le, sets, poly, few, cover⟩

end AnovaVerify.WorstOddCover
