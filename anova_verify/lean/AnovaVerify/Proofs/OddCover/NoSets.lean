import AnovaVerify.Rules.OddCover.NoSets
namespace AnovaVerify.OddCover

theorem noSets_sound : (noSets sets).Shows (IsLower (OddCover d sets)) := by
  intro proof _ accepted n h
  simp [noSets, h.1] at accepted

end AnovaVerify.OddCover
