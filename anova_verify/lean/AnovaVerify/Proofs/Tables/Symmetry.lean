import AnovaVerify.Rules.Tables.Symmetry
import AnovaVerify.Proofs.Hitting.Cases
namespace AnovaVerify.Tables
open List
variable {T : Answers} {s : Symmetry}

structure Symmetry.Keeps (s : Symmetry) (T : Answers) : Prop where
  members : (range T.members).map (s.members[·]!) ~ range T.members
  queries : (range T.queries).map (s.queries[·]!) ~ range T.queries
  alike : ∀ q < T.queries, ∀ a < T.members, ∀ b < T.members, T.answer a q = T.answer b q →
    T.answer s.members[a]! s.queries[q]! = T.answer s.members[b]! s.queries[q]!

theorem Symmetry.check_ok (ok : Symmetry.check T given = .ok s) : s.Keeps T := by
  simp only [check, agreeAlike, bind_ok, require_ok, pure_ok, beq_iff_eq,
    all_eq_true, mem_range] at ok
  obtain ⟨_, ⟨members, queries⟩, _, alike, rfl⟩ := ok
  refine ⟨Hitting.permutes_ok members, Hitting.permutes_ok queries,
    fun q hq a ha b hb same => ?_⟩
  rw [← alike q hq a ha, ← alike q hq b hb, same]

theorem Symmetry.read_ok (ok : Symmetry.read T json = .ok s) : s.Keeps T := by
  simp only [read, bind_ok] at ok
  obtain ⟨_, -, _, -, ok⟩ := ok
  exact check_ok ok

theorem Symmetry.Keeps.inside (h : s.Keeps T) (ha : a < T.members) : s.members[a]! < T.members :=
  mem_range.1 (h.members.subset (mem_map.2 ⟨a, mem_range.2 ha, rfl⟩))

theorem Symmetry.Keeps.injective (h : s.Keeps T) (ha : a < T.members) (hb : b < T.members)
    (same : s.members[a]! = s.members[b]!) : a = b :=
  (getElem_inj (h₀ := by simpa) (h₁ := by simpa) (h.members.symm.nodup nodup_range)).1
    (by simpa only [getElem_map, getElem_range] using same)

end AnovaVerify.Tables
