import AnovaVerify.Rules.Codes.Witness
import AnovaVerify.Proofs.Codes.Symmetry
namespace AnovaVerify.Codes
open List

theorem nullVector_sound : (nullVector c).Shows (IsUpper (NullWeight c)) := by
  intro proof _ ok
  obtain ⟨s, read, ok⟩ := bind_ok.1 ok
  have below := (Json.get_ok read).elim fun _ h => (columnList_ok h).2
  split at ok <;> simp only [bind_ok, pure_ok, require_ok] at ok
  next kind =>
    obtain ⟨_, rfl, _, word, rfl⟩ := ok
    exact upper_of_word below (by simpa [Code.Word, kind, dot_units below] using word)
  next kind =>
    obtain ⟨_, found, _, rfl, _, word, rfl⟩ := ok
    simp only [Bool.and_eq_true, all_eq_true, decide_eq_true_eq, beq_iff_eq] at word
    have := (syndromes_ok found (forall_mem_append.2 ⟨below, word.1⟩)).1 word.2
    exact upper_of_word below (by simpa [Code.Word, kind] using this)
  next =>
    obtain ⟨S, found, _, rfl, _, word, rfl⟩ := ok
    simp at word
    exact S.upper found ⟨Space.of_length found ▸ below, word.1, word.2⟩

theorem nonzero_sound : (nonzero c).Shows (IsLower (NullWeight c)) := by
  intro proof _ ok
  have nonzero : ¬ c.Word 0 ∧ ‹Bound› = some 1 := by
    unfold Codes.nonzero at ok
    cases kind : c.words <;> simp [kind] at ok <;> simp [Code.Word, kind, ok, inSpan_zero, dot]
  rw [nonzero.2, isLower_some]
  intro m reached
  obtain ⟨_ | _, -, -, word, rfl⟩ := columns_of_word reached
  · exact absurd word nonzero.1
  · simp

theorem zeroDimension_sound : (zeroDimension c).Shows (IsLower (NullWeight c)) := by
  intro proof _ ok
  simp only [zeroDimension, bind_ok, pure_ok, require_ok] at ok
  obtain ⟨S, found, _, determined, rfl⟩ := ok
  refine isLower_none.2 fun m reached => ?_
  obtain ⟨s, word, -⟩ := Space.word_of found reached
  exact word.flips (determines_sound determined word.below word.passes)

end AnovaVerify.Codes
