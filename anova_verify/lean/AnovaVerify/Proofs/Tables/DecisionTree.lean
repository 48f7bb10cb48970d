import AnovaVerify.Rules.Tables.DecisionTree
import AnovaVerify.Proofs.Tables.Game
namespace AnovaVerify.Tables
open List
variable {T : Answers} {state : State} {S : Symbols}

theorem mapM_le {f : α → Result Nat} {l : List α} (ok : l.mapM f = .ok found) :
    ∀ a ∈ l, ∃ depth, f a = .ok depth ∧ depth ≤ found.foldr max 0 := by
  induction l generalizing found with
  | nil => simp
  | cons a l ih =>
    simp only [mapM_cons, bind_ok, pure_ok] at ok
    obtain ⟨depth, first, rest, others, rfl⟩ := ok
    exact forall_mem_cons.2 ⟨⟨depth, first, Nat.le_max_left ..⟩, fun b hb =>
      (ih others b hb).imp fun _ => And.imp_right (Nat.le_trans · (Nat.le_max_right ..))⟩

theorem runTree_sound (fit : S.Fit T) (ok : runTree T S nodes n room node state = .ok depth)
    (covers : ∀ m < T.members, 0 < lives m → (m, lives m) ∈ state) : T.Wins depth lives := by
  induction room using Nat.strongRecOn generalizing node state depth lives with
  | _ room ih =>
    unfold runTree at ok
    split at ok
    · obtain ⟨_, short, -⟩ := bind_ok.1 ok
      refine wins_of_settled fun a ha b hb first second => ?_
      have := covers a ha first; have := covers b hb second
      match state, require_ok.1 short with
      | [], _ | [_], _ => grind
    split at ok <;> simp only [bind_ok, require_ok, pure_ok, reject_ok] at ok
    obtain ⟨_, hq, depths, next, rfl⟩ := ok
    generalize nodes[node - 1]! = q at hq next
    obtain ⟨some, -, -, listed⟩ := fit.each q hq
    have given symbol (member : symbol ∈ S.given[q]!) : T.Wins (depths.foldr max 0)
        (livesAfter T lives q symbol) := by
      obtain ⟨v, hv⟩ := mem_iff_getElem?.1 member
      obtain ⟨depth, run, short⟩ := mapM_le next (symbol, v) (mem_zipIdx_iff_getElem?.2 hv)
      refine wins_mono (ih _ (Nat.lt_succ_self _) run fun m hm alive => ?_) short fun _ _ =>
        Nat.le_refl _
      exact mem_filterMap.2 ⟨_, covers m hm (by grind), by grind⟩
    refine .inr ⟨q, hq, fun symbol => ?_⟩
    by_cases member : symbol ∈ S.given[q]!
    · exact given symbol member
    · exact wins_mono (given _ (head_mem some)) (Nat.le_refl _) fun m hm => by
        have := (listed m hm).1; grind

theorem decisionTree_sound : (decisionTree T errors).Shows (IsUpper (TableAdaptive T errors)) := by
  intro _ depth ok
  simp only [decisionTree, bind_ok] at ok
  obtain ⟨_, -, S, fit, _, -, _, -, run⟩ := ok
  exact ⟨depth, Nat.le_refl _, runTree_sound (Symbols.of_ok fit) run fun m hm _ => by simpa [start]⟩

end AnovaVerify.Tables
