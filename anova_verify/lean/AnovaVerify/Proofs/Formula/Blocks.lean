import AnovaVerify.Formula.Blocks
import AnovaVerify.Proofs.Formula.Build
/-! XOR, PARITY and COUNT keep every solution. -/
namespace AnovaVerify.Formula
open List (range)
variable {W : Type} {M : Model W}

/-- How many numbers below `n` have the property. -/
abbrev tally (n : Nat) (p : Nat → Bool) : Nat := (range n).countP p

@[simp] theorem tally_zero : tally 0 p = 0 := rfl

theorem tally_succ : tally (n + 1) p = tally n p + (p n).toNat := by
  cases h : p n <;> simp [tally, List.range_succ, h]

theorem tally_congr (h : ∀ i < n, p i = q i) : tally n p = tally n q :=
  List.countP_congr fun i hi => by rw [h i (List.mem_range.1 hi)]

theorem tally_le : tally n p ≤ n := by simpa using List.countP_le_length (l := range n) (p := p)

/-- Counting over the places of a list is counting over the list. -/
theorem tally_getD (items : List α) (default : α) (p : α → Bool) :
    tally items.length (fun i => p (items.toArray.getD i default)) = items.countP p := by
  have : (range items.length).map (items.toArray.getD · default) = items :=
    List.ext_getElem (by simp) (by simp +contextual)
  conv => rhs; rw [← this, List.countP_map]
  rfl

theorem keeps_xor :
    M.Keeps (xor n a b) fun z => ∀ i < n, M.val (z i) = (M.val (a i) ^^ M.val (b i)) := by
  refine keeps_derived.bind fun z hz => ?_
  have means : ∀ i < n, M.val (z i) = (M.val (a i) ^^ M.val (b i)) := by
    intro i hi
    simp [hz i hi, Model.seen, hi, show i < 2 * n by omega, show n + i < 2 * n by omega,
      show ¬ n + i < n by omega]
  iterate 4
    refine .andThen (holds_clauseFor fun i hi => ?_) ?_
    · simp only [List.any_cons, val_neg, means i (List.mem_range.1 hi)]
      cases M.val (a i) <;> cases M.val (b i) <;> rfl
  exact keeps_pure means

theorem tally_pairs (p : Nat → Bool) (k : Nat) :
    tally k (fun i => p (2 * i) ^^ p (2 * i + 1)) % 2 = tally (2 * k) p % 2 := by
  induction k with
  | zero => rfl
  | succ k ih =>
    rw [Nat.mul_succ, tally_succ, tally_succ, tally_succ]
    cases p (2 * k) <;> cases p (2 * k + 1) <;> simp <;> omega

theorem keeps_parityOf (n : Nat) (x : Nat → Lit) :
    M.Keeps (parityOf n x) fun l => M.val l = (tally n (M.val <| x ·) % 2 == 1) := by
  induction n using Nat.strongRecOn generalizing x with | _ n ih
  unfold parityOf
  split
  · exact keeps_pure (by simp [*])
  split
  · exact keeps_pure (by subst n; rw [tally_succ]; cases M.val (x 0) <;> rfl)
  refine keeps_xor.bind fun z hz => (ih _ (by omega) _).imp fun l hl => hl.trans ?_
  have pairs := tally_pairs (M.val <| x ·) (n / 2)
  rw [← tally_congr (p := fun i => M.val (if i < n / 2 then z i else x (n - 1)))
    (by simp +contextual [hz])] at pairs
  congr 1
  obtain ⟨k, rfl | rfl⟩ : ∃ k, n = 2 * k ∨ n = 2 * k + 1 := ⟨n / 2, by omega⟩
  · simpa [show (2 * k + 1) / 2 = k by omega] using pairs
  · simp only [show (2 * k + 1) / 2 = k by omega, show (2 * k + 1 + 1) / 2 = k + 1 by omega,
      tally_succ, Nat.lt_irrefl, if_false, Nat.add_sub_cancel] at pairs ⊢
    omega

theorem keeps_parity :
    M.Keeps (parity lits) fun l => M.val l = (lits.countP M.val % 2 == 1) := by
  rw [← tally_getD lits no]
  exact keeps_parityOf _ _

theorem under_le (level j : Nat) : under p level j ≤ 2 ^ level := by
  induction level generalizing j with
  | zero => exact Bool.toNat_le _
  | succ level ih => grind [under]

theorem tally_under (level j : Nat) :
    tally ((j + 1) * 2 ^ level) p = tally (j * 2 ^ level) p + under p level j := by
  induction level generalizing j with
  | zero => simp [under, tally_succ]
  | succ level ih =>
    rw [show (j + 1) * 2 ^ (level + 1) = (2 * j + 1 + 1) * 2 ^ level by grind,
      show j * 2 ^ (level + 1) = 2 * j * 2 ^ level by grind, ih, ih, under, Nat.add_assoc]

theorem tally_seen (h : n ≤ m) : tally m (M.seen n x) = tally n (M.val <| x ·) := by
  induction h with
  | refl => exact tally_congr (by simp +contextual [Model.seen])
  | step h ih => simp [tally_succ, ih, Model.seen, Nat.not_lt.2 h]

/-- Up to `cap`, the literals of these nodes say how many leaves under each are true. -/
def Counts (M : Model W) (p : Nat → Bool) (cap level nodes : Nat) (N : Nat → Nat → Lit) : Prop :=
  ∀ j < nodes, ∀ c ≤ cap, M.val (N j c) = decide (c ≤ under p level j)

theorem counts_atLeast {v : Nat → Nat → Lit} (h : ∀ j < nodes, ∀ c < min (2 ^ level) cap,
      M.val (v j c) = decide (c < under p level j)) :
    Counts M p cap level nodes (atLeast (min (2 ^ level) cap) v) := by
  intro j hj c hc
  have := under_le (p := p) level j
  have := h j hj (c - 1)
  unfold atLeast
  split
  · simp [*]
  · split <;> grind [val_no]

theorem mergeClauses_hold (cap : max up least ≤ top) (below : Counts M p top level (2 * pairs) L)
    (above : Counts M p top (level + 1) pairs N) :
    ∀ c ∈ mergeClauses pairs w up least L N, c.any M.val = true := by
  simp only [mergeClauses, List.mem_flatMap, List.mem_append, List.mem_map, List.mem_filter,
    mem_across, List.mem_range, decide_eq_true_eq]
  rintro c ⟨a, -, ⟨⟨j, b⟩, h, rfl⟩ | ⟨⟨j, b⟩, h, rfl⟩⟩ <;> dsimp only at h
  · simp [below (2 * j) (by omega) a (by omega), below (2 * j + 1) (by omega) b (by omega),
      above j (by omega) (a + b) (by omega), under]
    grind
  · simp [below (2 * j) (by omega) (a + 1) (by omega), above j (by omega) (a + b + 1) (by omega),
      below (2 * j + 1) (by omega) (b + 1) (by omega), under]
    grind

theorem keeps_merge {height : Nat} : ∀ {level N},
    Counts M (M.seen n x) (max (max up least) 1) level (2 ^ height) N →
    M.Keeps (merge n x up least height level N) fun root => ∀ c ≤ max up least,
      M.val (root c) = decide (c ≤ under (M.seen n x) (level + height) 0) := by
  induction height with
  | zero => exact fun h => keeps_pure fun c hc => h 0 (by omega) c (by omega)
  | succ height ih =>
    intro level N below
    refine keeps_table.bind fun v hv => ?_
    have above := counts_atLeast hv
    refine .andThen (holds_clauses (mergeClauses_hold (by omega) (Nat.pow_succ' ▸ below) above)) ?_
    exact Nat.add_right_comm level 1 height ▸ ih above

theorem holds_count (low : least ≤ tally n (M.val <| x ·)) (high : tally n (M.val <| x ·) ≤ most) :
    M.Holds (count n x least most) := by
  have := tally_le (n := n) (p := (M.val <| x ·))
  rw [count, if_neg (by omega)]
  extract_lets up height
  have wide : n ≤ 2 ^ height := by
    have := Nat.lt_log2_self (n := n - 1)
    grind
  have total : under (M.seen n x) height 0 = tally n (M.val <| x ·) := by
    simpa [tally_seen wide] using (tally_under (p := M.seen n x) height 0).symm
  have leaves := counts_atLeast (M := M) (p := M.seen n x) (nodes := 2 ^ height) (level := 0)
    (cap := max (max up least) 1) (v := fun j _ => if j < n then x j else no) fun j _ c hc => by
      obtain rfl : c = 0 := by omega
      by_cases h : j < n <;> cases value : M.val (x j) <;> simp [under, Model.seen, h, value]
  rw [show min (2 ^ 0) (max (max up least) 1) = 1 by omega] at leaves
  refine (keeps_merge leaves).bind fun root means => ?_
  rw [Nat.zero_add, total] at means
  refine .andThen (holds_clause (by simpa [means least (by omega)] using low)) (holds_clauses ?_)
  split
  · simp
  · simp only [List.forall_mem_singleton, List.any_cons, val_neg, means up (by omega)]
    grind

end AnovaVerify.Formula
