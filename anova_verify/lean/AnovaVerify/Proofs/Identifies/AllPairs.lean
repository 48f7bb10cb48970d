import AnovaVerify.Proofs.Queries.Answers
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.Identifies.AllPairs
namespace AnovaVerify.Identifies

theorem hasOnes_ok (h : hasOnes width wanted x) : wanted ≤ ones width x := by
  fun_induction hasOnes width wanted x <;> grind [ones_low]

theorem allApart_ok (h : allApart width distance table) :
    table.Pairwise fun a b => distance ≤ ones width (a ^^^ b) := by
  induction table with
  | nil => simp
  | cons a rest ih =>
    simp only [allApart, Bool.and_eq_true, List.all_eq_true] at h
    exact .cons (fun b hb => hasOnes_ok (h.1 b hb)) (ih h.2)

theorem allPairs_sound : (allPairs F points errors).Shows fun _ => Identifies F points errors := by
  intro proof _ accepted
  simp only [allPairs, bind_ok, require_ok, exists_unit, Family.answers_eq] at accepted
  have apart : F.members.Pairwise fun f g =>
      2 * errors < points.countP fun x => value f x != value g x := by
    obtain ⟨-, accepted⟩ := accepted
    split at accepted
    · refine (List.pairwise_map.1 (nodup_of_distinct accepted)).imp fun {f g} ne => ?_
      obtain ⟨i, differ⟩ := Nat.exists_testBit_ne_of_ne ne
      simp only [answers, testBit_maskOf, List.getElem?_toArray] at differ
      cases hx : points[i]? <;> simp [hx] at differ
      subst errors
      exact List.countP_pos_iff.2 ⟨_, List.mem_of_getElem? hx, by simpa⟩
    · refine (List.pairwise_map.1 (allApart_ok accepted)).imp fun {f g} far => ?_
      rwa [answers, answers, maskOf_xor, ← List.size_toArray, ones_maskOf] at far
  intro f g hf hg
  exact List.Pairwise.forall_of_forall_of_flip
    (R := fun f g => f ≠ g → 2 * errors < points.countP fun x => value f x != value g x)
    (by simp) (apart.imp (by intro f g far _; exact far))
    (apart.imp (by intro f g far _; simpa only [bne_comm] using far))
    (F.mem_members.2 hf) (F.mem_members.2 hg)

end AnovaVerify.Identifies
