import AnovaVerify.Rules.Hitting.Search
import AnovaVerify.Proofs.Hitting.Weights
namespace AnovaVerify.Hitting
variable {P : Problem} {c : Case} {Plan : (Nat → Nat) → Prop}

theorem Problem.search_sound (ok : P.search bound depth c weighted) (admits : P.Admits Plan n)
    (plan : Plan x) (has : c.Has P.width x) : bound ≤ n := by
  induction depth generalizing c weighted with
  | zero => cases ok
  | succ depth ih =>
    simp only [search, Bool.or_eq_true, decide_eq_true_eq, Option.any_eq_true,
      Bool.and_eq_true] at ok
    obtain full | leaf | ⟨q, -, more, same⟩ := ok
    · exact Nat.le_trans full (Nat.le_trans (total_le fun q hq => (has q hq).1)
        (admits.size x plan))
    · exact P.outweighs_sound leaf admits plan has
    · by_cases asked : c.least[q]! < x q
      · exact ih more (has.raise asked)
      · exact ih same (has.freeze (by grind))

theorem setSearch_bounds : Bounds setSearch := by
  intro P symmetries proof _ Plan n ok admits keeps
  simp only [setSearch, bind_ok, pure_ok] at ok
  obtain ⟨_, -, _, cases, rfl⟩ := ok
  obtain ⟨_, c, x, tested, plan, has⟩ := P.byCases_sound cases admits keeps
  exact P.search_sound (require_ok.1 tested) admits plan has

end AnovaVerify.Hitting
