import AnovaVerify.Rules.TableIdentifies
import AnovaVerify.Proofs.Codes.Sums
namespace AnovaVerify.TableIdentifies
open List

theorem twoMembers_sound :
    (twoMembers T asked errors).Shows fun _ => ¬ TableIdentifies T asked errors := by
  intro _ _ ok parts
  simp only [twoMembers, bind_ok, require_ok] at ok
  obtain ⟨a, -, b, -, _, ⟨ha, hb, ne⟩, close⟩ := ok
  exact Nat.not_lt.2 close (parts a ha b hb ne)

theorem distinctRows_sound :
    (distinctRows T asked errors).Shows fun _ => TableIdentifies T asked errors := by
  intro _ _ ok a ha b hb ne
  simp only [distinctRows, bind_ok, require_ok, mem_range] at ok
  obtain ⟨_, rfl, found⟩ := ok
  refine Nat.pos_of_ne_zero fun none => ne ?_
  have same : asked.map (T.answer a) = asked.map (T.answer b) := by simpa using none
  exact (found a ha).symm.trans (same ▸ found b hb)

theorem allPairs_sound :
    (allPairs T asked errors).Shows fun _ => TableIdentifies T asked errors := by
  intro _ _ ok a ha b hb ne
  have apart : ∀ m < T.members, ∀ other < m, 2 * errors < differences T asked m other := by
    simpa [allPairs, Nat.all_eq_finRange_all, Fin.forall_iff] using ok
  obtain h | h := Nat.lt_or_gt_of_ne ne
  · simpa only [differences, bne_comm] using apart b hb a h
  · exact apart a ha b h

theorem provedRules_sound (_ : Checker.Sound sub) :
    (provedRules sub T asked errors).Shows fun _ => TableIdentifies T asked errors :=
  Table.cons distinctRows_sound <| Table.cons allPairs_sound Table.nil

theorem refutedRules_sound (_ : Checker.Sound sub) :
    (refutedRules sub T asked errors).Shows fun _ => ¬ TableIdentifies T asked errors :=
  Table.cons twoMembers_sound Table.nil

end AnovaVerify.TableIdentifies
