import AnovaVerify.Rules.Hitting.Cases
import AnovaVerify.Proofs.Codes.InformationSets
/-! Some leaf of a tree of cases holds a plan, if any case does. -/
namespace AnovaVerify.Hitting
open List
open Codes (tabulate_get sum_map_add forM_ok)
variable {P : Problem} {c : Case} {Plan : (Nat → Nat) → Prop}

theorem total_succ : total (n + 1) f = total n f + f n := by simp [total, range_succ]

theorem total_le (h : ∀ q < n, f q ≤ g q) : total n f ≤ total n g := by
  induction n with
  | zero => exact Nat.le_refl _
  | succ n ih => rw [total_succ, total_succ]; exact Nat.add_le_add (ih (by grind)) (h n (by omega))

theorem total_congr (h : ∀ q < n, f q = g q) : total n f = total n g :=
  Nat.le_antisymm (total_le (by grind)) (total_le (by grind))

theorem total_add : total n (fun q => f q + g q) = total n f + total n g := sum_map_add ..

theorem total_mul : total n (fun q => k * f q) = k * total n f := by
  induction n with
  | zero => rfl
  | succ n ih => simp only [total_succ, ih, Nat.mul_add]

theorem total_single : total n (fun q => if j = q then a else 0) = if j < n then a else 0 := by
  induction n with
  | zero => rfl
  | succ n ih => rw [total_succ, ih]; grind

theorem total_permuted {s : Nat → Nat} (h : (range n).map s ~ range n) :
    total n (fun q => f (s q)) = total n f := by
  simpa [total, Function.comp_def] using (h.map f).sum_nat

theorem permutes_ok (h : permutes n p) : (range n).map (p[·]!) ~ range n :=
  (mergeSort_perm _ _).symm.trans (.of_eq (beq_iff_eq.1 (Bool.and_eq_true_iff.1 h).2))

theorem eachOf_ok {item : Reader α} (ok : Reader.eachOf item json = .ok found) :
    ∀ a ∈ found, ∃ value, item value = .ok a :=
  (bind_ok.1 ok).elim fun _ h => Codes.mapM_ok h.2

def Case.Has (c : Case) (width : Nat) (x : Nat → Nat) : Prop :=
  ∀ q < width, c.least[q]! ≤ x q ∧ x q ≤ c.most[q]!

/-- The symmetries map plans to plans. -/
def Keeps (width : Nat) (Plan : (Nat → Nat) → Prop) (symmetries : List (Array Nat)) : Prop :=
  ∀ s ∈ symmetries, (∀ q < width, s[q]! < width) ∧ ∀ x, Plan x → Plan fun q => x s[q]!

/-- The plans have at most `n` queries, and are plans of this problem. -/
structure Problem.Admits (P : Problem) (Plan : (Nat → Nat) → Prop) (n : Nat) : Prop where
  some : ∃ x, Plan x
  size : ∀ x, Plan x → total P.width x ≤ n
  copies : ∀ x, Plan x → ∀ q < P.width, x q ≤ P.copies
  rows : ∀ row ∈ P.rows, ∀ q ∈ row, q < P.width
  meets : ∀ x, Plan x → ∀ row ∈ P.rows, P.demand ≤ (row.map x).sum

theorem Case.Has.raise (h : c.Has width x) (more : c.least[q]! < x q) :
    (c.raise width q).Has width x :=
  fun p hp => by have := h p hp; simp only [Case.raise, tabulate_get hp]; grind

theorem Case.Has.freeze (h : c.Has width x)
    (same : ∀ p < width, frozen p = true → x p ≤ c.least[p]!) :
    (c.freeze width frozen).Has width x :=
  fun p hp => by have := h p hp; have := same p hp; simp only [Case.freeze, tabulate_get hp]; grind

theorem Case.split_sound (ok : c.split width q used = .ok branches) (keeps : Keeps width Plan used)
    (plan : Plan x) (has : c.Has width x) : ∃ b ∈ branches, ∃ y, Plan y ∧ b.Has width y := by
  unfold split at ok
  simp only at ok
  generalize Codes.orbits .. = found at ok
  simp only [bind_ok, require_ok, pure_ok, mem_range] at ok
  obtain ⟨_, -, _, kept, _, orbit, rfl⟩ := ok
  by_cases more : ∃ p < width, found.1[p]! = q ∧ c.least[p]! < x p
  case neg => exact ⟨_, .tail _ (.head _), x, plan, has.freeze (by grind)⟩
  refine ⟨_, .head _, ?_⟩
  obtain ⟨p, hp, inside, more⟩ := more
  induction hn : found.2[p]! using Nat.strongRecOn generalizing p x with
  | _ n ih =>
    obtain rfl | ⟨_, member, small, image, inside, nearer⟩ := orbit p hp inside
    · exact ⟨x, plan, has.raise more⟩
    obtain ⟨s, hs, rfl⟩ := mem_map.1 member
    simp only at small image inside nearer
    refine ih _ (hn ▸ nearer) ((keeps s hs).2 x plan) (fun k hk => ?_) _ small inside ?_ rfl
    · rw [← (kept s hs k hk).1, ← (kept s hs k hk).2]; exact has _ ((keeps s hs).1 k hk)
    · rw [← (kept s hs _ small).1, image]; exact more

theorem leaves_sound (ok : leaves width symmetries found nodes waiting = .ok result)
    (keeps : Keeps width Plan symmetries)
    (some : ∃ c ∈ found.map (·.2) ++ waiting, ∃ x, Plan x ∧ c.Has width x) :
    ∃ leaf ∈ result, ∃ x, Plan x ∧ leaf.2.Has width x := by
  induction nodes generalizing found waiting with
  | nil => cases waiting <;> simp [leaves] at ok; grind
  | cons node nodes ih =>
    obtain _ | ⟨c, waiting⟩ := waiting
    · simp [leaves] at ok
    obtain ⟨_ | q, -, ok⟩ := bind_ok.1 ok
    · exact ih ok (some.imp fun _ => And.imp_left (by grind))
    simp only [usedSymmetries, bind_ok, pure_ok] at ok
    obtain ⟨_, ⟨places, -, rfl⟩, branches, split, ok⟩ := ok
    obtain ⟨b, member, x, plan, has⟩ := some
    by_cases top : b = c
    · obtain ⟨b, member, rest⟩ := Case.split_sound split
        (fun s hs => keeps s ((mem_filterMap.1 hs).elim fun _ h => mem_of_getElem? h.2)) plan
          (top ▸ has)
      exact ih ok ⟨b, by simp [member], rest⟩
    · exact ih ok ⟨b, by grind, x, plan, has⟩

theorem Problem.byCases_sound (ok : P.byCases symmetries proof test = .ok u)
    (admits : P.Admits Plan n) (keeps : Keeps P.width Plan symmetries) :
    ∃ node c x, test node c = .ok () ∧ Plan x ∧ c.Has P.width x := by
  simp only [byCases, bind_ok] at ok
  obtain ⟨_, -, found, walked, tested⟩ := ok
  obtain ⟨x, plan⟩ := admits.some
  obtain ⟨leaf, member, x, rest⟩ := leaves_sound walked keeps ⟨P.first, by simp, x, plan, fun q hq => by
    simp only [first, tabulate_get hq]; exact ⟨Nat.zero_le _, admits.copies x plan q hq⟩⟩
  exact ⟨leaf.1, leaf.2, x, forM_ok tested _ (mem_map_of_mem member), rest⟩

/-- The rule's bound is at most the size of any plan. -/
def Bounds (rule : Problem → List (Array Nat) → Rule Nat) : Prop :=
  ∀ P symmetries proof bound Plan n, rule P symmetries proof = .ok bound → P.Admits Plan n →
    Keeps P.width Plan symmetries → bound ≤ n

end AnovaVerify.Hitting
