import AnovaVerify.Rules.Codes.Symmetry
import AnovaVerify.Proofs.Codes.Space
namespace AnovaVerify.Codes
open List
variable {S T : Space}

theorem columnList_ok (ok : columnList n json = .ok s) : s.Nodup ∧ Below n s := by
  simp only [columnList, bind_ok, require_ok, pure_ok] at ok
  obtain ⟨_, -, _, below, _, nodup, rfl⟩ := ok
  exact ⟨distinct_nodup nodup, by simpa using below⟩

theorem Space.maps_sound (read : permutation S.length json = .ok p) (same : T.length = S.length)
    (mapped : S.maps T p) (h : S.Word s) : T.Word (s.map (p[·]!)) := by
  simp only [permutation, bind_ok, require_ok, pure_ok] at read
  obtain ⟨l, listed, _, size, rfl⟩ := read
  obtain ⟨nodup, below⟩ := columnList_ok listed
  have carried := carries_sound mapped h.toAddsUp
  have entry {j} (hj : j ∈ s) : l.toArray[j]! = l[j]'(size ▸ h.below j hj) := by
    simp [size ▸ h.below j hj]
  refine ⟨⟨forall_mem_map.2 fun j hj => ?_, sum_map.trans carried.1,
    fun zero => carried.2 (sum_map.symm.trans zero)⟩, ?_⟩
  · rw [entry hj, same]; exact below _ (getElem_mem _)
  · refine pairwise_map.2 (h.nodup.imp_of_mem fun ha hb ne => ?_)
    rw [entry ha, entry hb]
    exact fun equal => ne ((getElem_inj nodup).1 equal)

def Space.KeptBy (S : Space) (p : Array Nat) : Prop := ∀ s, S.Word s → S.Word (s.map (p[·]!))

theorem mapM_ok {f : α → Result β} {l : List α} (ok : l.mapM f = .ok found) :
    ∀ b ∈ found, ∃ a, f a = .ok b := by
  induction l generalizing found <;> simp at ok <;> grind

theorem automorphisms_ok (ok : automorphisms S proof = .ok found) : ∀ p ∈ found, S.KeptBy p := by
  simp only [automorphisms, bind_ok, require_ok, pure_ok, allAtOnce_eq, all_eq_true] at ok
  obtain ⟨_, -, _, -, _, read, _, mapped, rfl⟩ := ok
  exact fun p hp _ => (mapM_ok read p hp).elim fun _ read => Space.maps_sound read rfl (mapped p hp)

end AnovaVerify.Codes
