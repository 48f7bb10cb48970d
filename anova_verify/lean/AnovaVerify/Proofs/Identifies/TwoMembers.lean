import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.Identifies.TwoMembers
namespace AnovaVerify.Identifies

theorem twoMembers_sound :
    (twoMembers F points errors).Shows fun _ => ¬ Identifies F points errors := by
  intro proof _ accepted identifies
  simp only [twoMembers, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨f, first, g, second, ne, close⟩ := accepted
  have member {key f} : proof.get key (.member F) = .ok f → F.Member f :=
    Rule.Shows.get (Reader.member_shows F)
  exact Nat.not_lt.2 close (identifies f g (member first) (member second) ne)

end AnovaVerify.Identifies
