import AnovaVerify.Proofs.NoCode.Case
import AnovaVerify.Proofs.NoCode.Checks
import AnovaVerify.Rules.NoCode.Classification
namespace AnovaVerify.NoCode

variable {S : Shape} {shelf : Shelf} {case : Case}

def Shelf.Valid (shelf : Shelf) (S : Shape) : Prop :=
  ∀ (size : Nat) cases, shelf[size]? = some cases → ∀ columns ∈ cases, S.Closed columns

theorem of_mapM {read : α → Result β} {items : List α} (h : items.mapM read = .ok results) :
    ∀ b ∈ results, ∃ a, read a = .ok b := by
  induction items generalizing results with
  | nil => simp_all
  | cons a items ih =>
    obtain ⟨b, first, _, rest, rfl⟩ := by simpa using h
    exact List.forall_mem_cons.2 ⟨⟨a, first⟩, ih rest⟩

theorem Case.like_ok (stored : shelf.Valid S) (h : case.like S shelf row = .ok v) : S.Closed (v :: case.columns) := by
  unfold Case.like at h
  split at h <;> simp only [reject_ok, bind_ok, exists_unit] at h
  obtain ⟨-, h⟩ := h
  split at h <;> simp only [reject_ok, bind_ok, pure_ok] at h
  obtain ⟨_, mapped, rfl⟩ := h
  obtain ⟨cases, found, listed⟩ := Option.bind_eq_some_iff.1 ‹_›
  exact (stored _ _ found _ (Array.mem_of_getElem? listed)).image mapped

theorem follow_ok {before : List Case} (h : follow S shelf case before steps = .ok ()) (stored : shelf.Valid S)
    (valid : case.Valid S) (earlier : ∀ c ∈ before, c.Valid S) : S.Closed S.units := by
  induction steps generalizing shelf case before with
  | nil => simp [follow] at h
  | cons step steps ih =>
    cases step <;> simp only [follow, bind_ok, require_ok, exists_unit] at h
    case add v => exact ih h.2 stored (valid.add v) (List.forall_mem_cons.2 ⟨valid, earlier⟩)
    case symmetries =>
      obtain ⟨maps, read, h⟩ := h
      have valid : Case.Valid { case with maps } S := ⟨valid.live, valid.fewest,
        fun map listed u possible => (of_mapM read map listed).elim fun _ => possible.image⟩
      exact ih h stored (valid.strike valid.leaving) earlier
    case like =>
      obtain ⟨struck, read, h⟩ := h
      exact ih h stored (valid.strike fun v hv =>
        (of_mapM read v hv).elim fun _ image => (Case.like_ok stored image).impossible) earlier
    case thin => exact ih h stored valid.thin earlier
    case close =>
      obtain ⟨few, h⟩ := h
      have closed := valid.closed few
      split at h <;> simp only [bind_ok, require_ok, exists_unit] at h
      · exact h.2 ▸ closed
      obtain ⟨parent, earlier⟩ := List.forall_mem_cons.1 earlier
      refine ih h.2 (fun size cases found => ?_)
        (parent.strike (List.forall_mem_singleton.2 (Shape.Closed.impossible (h.1 ▸ closed)))) earlier
      rw [Array.getElem?_modify] at found
      split at found
      · obtain ⟨old, there, rfl⟩ := Option.map_eq_some_iff.1 found
        exact fun columns listed => (Array.mem_push.1 listed).elim (stored _ _ there _) (· ▸ closed)
      · exact stored _ _ found

theorem classification_sound : (classification n k distance dual).Shows fun _ => NoCode n k distance dual := by
  intro proof _ accepted ⟨words, code, special⟩
  simp only [classification, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨⟨wide, -, far, even⟩, -, -, steps, -, followed⟩ := accepted
  have closed := follow_ok followed (fun _ _ found => by grind) (Shape.first_valid _) (by simp)
  obtain _ | j := dual
  · obtain _ | k := k; omega
    obtain ⟨words, code, even⟩ := HasCode.even ⟨words, code⟩ (by omega)
    obtain ⟨M, matrix, units⟩ := exists_matrix code far even
    exact closed M matrix units
  · obtain ⟨weights, reached, least⟩ := special j rfl
    rw [even.resolve_left (by simp)] at closed far
    obtain ⟨M, matrix, units⟩ := exists_matrix_of_dual code far weights reached least
    exact closed M matrix units

end AnovaVerify.NoCode
