import AnovaVerify.Math.Codes
import AnovaVerify.Math.Learns
import AnovaVerify.Rules.OneShot.Counting
namespace AnovaVerify.OneShot

theorem memberBits_le (h : memberBits F = .ok bits) (room : F.memberCount ≤ 2 ^ n) : bits ≤ n := by
  unfold memberBits at h
  split at h <;> simp at h
  next all =>
    rw [Family.memberCount, all, volume, if_pos (by omega), h] at room
    exact (Nat.pow_le_pow_iff_right (by decide)).1 room
  next => exact h.2 ▸ ceilLog_le.2 room

theorem firstRoom_le (h : firstRoom members errors tries start = .ok first) (le : start ≤ n)
    (room : members * volume n (errors + 1) ≤ 2 ^ n) : first ≤ n := by
  fun_induction firstRoom members errors tries start <;> grind [lacks_ok, pure_ok]

theorem counting_sound : (counting F errors).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof _ accepted n h
  obtain ⟨bits, found, accepted⟩ := bind_ok.1 accepted
  have le := memberBits_le found (h.adaptive.memberCount_le)
  split at accepted <;> simp at accepted
  · exact ⟨bits, accepted.symm, le⟩
  · obtain ⟨-, -, first, found, rfl⟩ := accepted
    exact ⟨first, rfl, firstRoom_le found le h.hamming⟩

theorem counting_adaptive : (counting F 0).Shows (IsLower (Adaptive F allowed)) := by
  intro proof _ accepted n h
  obtain ⟨bits, found, rfl⟩ := by simpa [counting] using accepted
  exact ⟨bits, rfl, memberBits_le found h.memberCount_le⟩

end AnovaVerify.OneShot
