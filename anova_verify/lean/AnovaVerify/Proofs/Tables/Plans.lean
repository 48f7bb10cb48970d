import AnovaVerify.Rules.Tables.Plans
import AnovaVerify.Math.Lists
import AnovaVerify.Proofs.Hitting.Lists
import AnovaVerify.Proofs.Tables.Game
import AnovaVerify.Proofs.Tables.Symmetry
namespace AnovaVerify.Tables
open List
variable {T : Answers} {sub : Checker}

theorem querySet_sound (sound : sub.Sound) :
    (querySet sub T errors repeats).Shows (IsUpper (TablePlan T errors repeats)) := by
  intro _ _ ok
  simp only [querySet, bind_ok, require_ok, pure_ok] at ok
  obtain ⟨asked, -, _, inside, _, once, _, parts, rfl⟩ := ok
  exact ⟨_, Nat.le_refl _, asked, inside, once.imp_right Codes.distinct_nodup, rfl,
    (Json.get_ok parts).elim fun _ => sound.proved⟩

theorem indistinguishable_ok (sound : sub.Sound)
    (ok : indistinguishable sub T errors proof = .ok bound) :
    ¬ TableIdentifies T (range T.queries) errors :=
  (bind_ok.1 ok).elim fun _ h => (Json.get_ok h.1).elim fun _ => sound.refuted

theorem indistinguishable_adaptive (sound : sub.Sound) :
    (indistinguishable sub T 0).Shows (IsLower (TableAdaptive T errors)) := by
  refine fun ok n wins => absurd (fun a ha b hb ne => ?_) (indistinguishable_ok sound ok)
  refine Nat.pos_of_ne_zero fun none => not_wins_of_alike ha hb ne ?_ (by simp) wins
  simpa using none

/-- A lower bound for adaptive learners is one for plans. -/
theorem shows_plan {rule : Rule Bound} (h : rule.Shows (IsLower (TableAdaptive T errors))) :
    rule.Shows (IsLower (TablePlan T errors repeats)) :=
  fun ok n plan => h ok n (adaptive_of_plan plan)

theorem indistinguishable_plan (sound : sub.Sound) :
    (indistinguishable sub T (if repeats then 0 else errors)).Shows
        (IsLower (TablePlan T errors repeats)) := by
  cases repeats
  case true =>
    exact shows_plan (rule := indistinguishable sub T 0) (indistinguishable_adaptive sound)
  intro _ _ ok n ⟨asked, inside, once, _, parts⟩
  refine absurd (fun a ha b hb ne => ?_) (indistinguishable_ok sound ok)
  exact Nat.lt_of_lt_of_le (parts a ha b hb ne)
    (countP_le_of_subset (by simpa using once) fun q hq h => ⟨mem_range.2 (inside q hq), h⟩)

theorem hitting_sound (bounds : Hitting.Bounds rule) :
    (hitting T errors repeats rule).Shows (IsLower (TablePlan T errors repeats)) := by
  intro proof _ ok
  simp only [hitting, bind_ok, require_ok, map_ok] at ok
  obtain ⟨_, -, _, ⟨-, pairs⟩, _, -, symmetries, read, bound, found, rfl⟩ := ok
  refine isLower_some.2 fun n ⟨asked, inside, once, size, parts⟩ => size ▸ ?_
  let Support (differs : Nat → Bool) : Prop :=
    ∃ a < T.members, ∃ b < T.members, a ≠ b ∧ differs = fun q => T.answer a q != T.answer b q
  have plan := Hitting.meets_of_list (Support := Support) (demand := 2 * errors + 1)
    (copies := if repeats then 2 * errors + 1 else 1) inside (by grind)
    fun _ ⟨a, ha, b, hb, ne, same⟩ => same ▸ parts a ha b hb ne
  refine bounds _ _ _ _ _ _ found (Hitting.admits_of_meets (by exact plan) fun row member => ?_)
    (Hitting.keeps_meets (forall_mem_map.2 fun s hs => ?_))
  · obtain ⟨pair, listed, rfl⟩ := Array.mem_map.1 member
    obtain ⟨ha, hb, ne⟩ := pairs pair listed
    exact ⟨_, ⟨_, ha, _, hb, ne, rfl⟩, rfl⟩
  · obtain _ | symmetries := symmetries; simp at hs
    obtain ⟨_, read⟩ := Json.get?_ok read
    have keeps := (Hitting.eachOf_ok read s hs).elim fun _ => Symmetry.read_ok
    refine ⟨keeps.queries, ?_⟩
    rintro _ ⟨a, ha, b, hb, ne, rfl⟩
    exact ⟨_, ⟨_, keeps.inside ha, _, keeps.inside hb, mt (keeps.injective ha hb) ne, rfl⟩,
      fun q hq => by simpa using mt (keeps.alike q hq a ha b hb)⟩

end AnovaVerify.Tables
