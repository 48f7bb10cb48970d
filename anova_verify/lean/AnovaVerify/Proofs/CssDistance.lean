import AnovaVerify.Rules.CssDistance
import AnovaVerify.Proofs.Codes.Witness
namespace AnovaVerify.CssDistance
open Codes

theorem bothSides_sound (sound : Checker.Sound sub) (same : x.length = z.length) :
    (bothSides sub x z).Shows (IsLower fun n => NullWeight x n ∨ NullWeight z n) := by
  intro proof _ ok m reached
  obtain ⟨_ | p, read, ok⟩ := bind_ok.1 ok <;> simp only [bind_ok, pure_ok, require_ok] at ok
  · obtain ⟨a, lowerX, b, lowerZ, rfl⟩ := ok
    rcases reached with reached | reached
    · obtain ⟨_, rfl, _⟩ := Rule.Shows.get sound.lower lowerX m reached; cases b <;> simp <;> omega
    · obtain ⟨_, rfl, _⟩ := Rule.Shows.get sound.lower lowerZ m reached; cases a <;> simp <;> omega
  · obtain ⟨X, builtX, Z, builtZ, _, mapped, lowerX⟩ := ok
    rcases reached with reached | reached
    · exact Rule.Shows.get sound.lower lowerX m reached
    obtain ⟨s, word, rfl⟩ := Space.word_of builtZ reached
    obtain ⟨_, read⟩ := Json.get?_ok read
    have moved := Space.maps_sound (Space.of_length builtZ ▸ read)
      (by rw [Space.of_length builtX, Space.of_length builtZ, same]) mapped.1 word
    obtain ⟨k, light, word⟩ := X.upper builtX moved.toAddsUp
    obtain ⟨b, rfl, _⟩ := Rule.Shows.get sound.lower lowerX k word
    exact ⟨b, rfl, by simp at light; omega⟩

theorem logicalOperator_sound :
    (logicalOperator x z).Shows (IsUpper fun n => NullWeight x n ∨ NullWeight z n) := by
  intro proof _ ok
  obtain ⟨_, -, ok⟩ := bind_ok.1 ok
  split at ok
  · exact (nullVector_sound ok).imp fun _ => And.imp_right .inl
  · exact (nullVector_sound ok).imp fun _ => And.imp_right .inr
  · simp at ok

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub length hx hz).Shows (IsLower (CssDistance length hx hz)) :=
  Table.cons (bothSides_sound (x := side length hz hx) (z := side length hx hz) sound rfl)
    Table.nil

theorem upperRules_sound (_ : Checker.Sound sub) :
    (upperRules sub length hx hz).Shows (IsUpper (CssDistance length hx hz)) :=
  Table.cons logicalOperator_sound Table.nil

end AnovaVerify.CssDistance
