import AnovaVerify.Rules.Hitting.Weights
import AnovaVerify.Proofs.Hitting.Cases
namespace AnovaVerify.Hitting
open List
variable {P : Problem} {c : Case} {Plan : (Nat → Nat) → Prop}

theorem add_row {row : List Nat} {loads : Array Nat} (x : Nat → Nat) (size : loads.size = width)
    (inside : ∀ q ∈ row, q < width) :
    let after := row.foldl (fun loads q => loads.modify q (· + weight)) loads
    after.size = width ∧
      total width (fun q => after[q]! * x q) = total width (fun q => loads[q]! * x q) + weight * (row.map x).sum := by
  induction row generalizing loads with
  | nil => simpa
  | cons j row ih =>
    obtain ⟨first, others⟩ := forall_mem_cons.1 inside
    obtain ⟨kept, added⟩ := ih (loads := loads.modify j (· + weight)) (by simpa) others
    refine ⟨kept, added.trans ?_⟩
    rw [total_congr (g := fun q => loads[q]! * x q + if j = q then weight * x j else 0), total_add,
      total_single, if_pos first, map_cons, sum_cons, Nat.mul_add, Nat.add_assoc]
    intro q hq
    by_cases same : j = q <;> simp [size, hq, Array.getElem_modify, same, Nat.add_mul]

theorem Problem.le_loads (admits : P.Admits Plan n) (plan : Plan x) {weighted : List (Nat × Nat)}
    (listed : ∀ entry ∈ weighted, entry.1 < P.rows.size) :
    P.demand * (weighted.map (·.2)).sum ≤ total P.width fun q => (P.loads weighted)[q]! * x q := by
  refine Nat.le_trans (Nat.le_add_left _ (total P.width fun q =>
    (Array.replicate P.width 0)[q]! * x q)) ?_
  have size : (Array.replicate P.width 0).size = P.width := by simp
  unfold loads
  generalize Array.replicate P.width 0 = loads at *
  induction weighted generalizing loads with
  | nil => simp
  | cons entry weighted ih =>
    obtain ⟨first, others⟩ := forall_mem_cons.1 listed
    have member : P.rows[entry.1]! ∈ P.rows := by simp [first]
    obtain ⟨kept, added⟩ := add_row (weight := entry.2) x size (admits.rows _ member)
    refine Nat.le_trans ?_ (ih others _ kept)
    have := Nat.mul_le_mul_left entry.2 (admits.meets x plan _ member)
    rw [added, map_cons, sum_cons, Nat.mul_add, Nat.mul_comm P.demand entry.2]; omega

theorem Problem.outweighs_sound (ok : P.outweighs c bound scale weighted) (admits : P.Admits Plan n)
    (plan : Plan x) (has : c.Has P.width x) : bound ≤ n := by
  simp only [outweighs, Bool.and_eq_true, all_eq_true, decide_eq_true_eq] at ok
  have needed := P.le_loads admits plan ok.1
  have enough := ok.2
  generalize P.loads weighted = loads at needed enough
  have costs : total P.width (fun q => loads[q]! * x q + (scale - loads[q]!) * c.least[q]!) ≤
      total P.width fun q => scale * x q + (loads[q]! - scale) * c.most[q]! := total_le fun q hq => by
    have low := Nat.mul_le_mul_left (scale - loads[q]!) (has q hq).1
    have high := Nat.mul_le_mul_left (loads[q]! - scale) (has q hq).2
    have : loads[q]! * x q + (scale - loads[q]!) * x q = scale * x q + (loads[q]! - scale) * x
        q := by
      rw [← Nat.add_mul, ← Nat.add_mul]; congr 1; omega
    omega
  rw [total_add, total_add, total_mul] at costs
  have := Nat.mul_le_mul_left scale (admits.size x plan)
  exact Nat.le_of_lt_succ (Nat.lt_of_mul_lt_mul_left (a := scale) (by rw [Nat.mul_succ]; omega))

theorem dualWeights_bounds : Bounds dualWeights := by
  intro P symmetries proof _ Plan n ok admits keeps
  simp only [dualWeights, bind_ok, pure_ok] at ok
  obtain ⟨_, -, _, -, _, cases, rfl⟩ := ok
  obtain ⟨_, c, x, tested, plan, has⟩ := P.byCases_sound cases admits keeps
  simp only [bind_ok, require_ok] at tested
  obtain ⟨_, -, _, -, _, -, tested⟩ := tested
  exact P.outweighs_sound tested admits plan has

theorem forcedPoints_bounds : Bounds fun P _ _ => forcedPoints P := by
  intro P _ _ _ Plan n ok admits _
  simp only [forcedPoints, bind_ok, require_ok, pure_ok] at ok
  obtain ⟨_, short, rfl⟩ := ok
  obtain ⟨x, plan⟩ := admits.some
  refine Nat.le_trans (total_le fun q _ => ?_) (admits.size x plan)
  split
  case isFalse => exact Nat.zero_le _
  obtain ⟨row, member, hq⟩ := ‹∃ row ∈ P.rows, q ∈ row›
  have most (l : List Nat) (h : l ⊆ row) : (l.map x).sum ≤ l.length * P.copies := by
    induction l with
    | nil => simp
    | cons p l ih =>
      have := ih (subset_of_cons_subset h)
      have := admits.copies x plan p (admits.rows row member p (h mem_cons_self))
      rw [map_cons, sum_cons, length_cons, Nat.succ_mul]; omega
  have perm := perm_cons_erase hq
  have met := admits.meets x plan row member
  have short := short row member
  have := most _ (erase_subset (a := q))
  rw [(perm.map x).sum_nat, map_cons, sum_cons] at met
  rw [perm.length_eq, length_cons, Nat.succ_mul] at short
  omega

end AnovaVerify.Hitting
