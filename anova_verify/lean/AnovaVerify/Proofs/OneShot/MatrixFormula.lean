import AnovaVerify.Rules.OneShot.QueryMatrix
import AnovaVerify.Proofs.Formula.Blocks
import AnovaVerify.Proofs.Formula.Counting
import AnovaVerify.Math.Family
/-! A plan whose rows and columns ascend extends to a model of the formula of `query-matrix`. -/
namespace AnovaVerify.OneShot
open Formula
open List (range)

/-- `a` is not after `b` in dictionary order, on the first `width` places. -/
def NotAfter (width : Nat) (a b : Nat → Bool) : Prop :=
  ∀ j < width, (∀ k < j, a k = b k) → a j → b j

/-- `n` distinct usable points that identify the family. -/
structure Plan (F : Family) (allowed : Option (List Nat)) (errors n : Nat) (P : Rows) : Prop where
  usable : ∀ r < n, Usable F.d allowed (P r)
  distinct : ∀ r < n, ∀ s < n, P r = P s → r = s
  often : ∀ f, IsSum F f → 2 * errors < tally n (value f <| P ·)

theorem holds_ascending {M : Model W} (a b : Nat → Nat → Bool)
    (means : ∀ i < rows, ∀ j < width,
      M.val (A i j) = a i j ∧ M.val (B i j) = b i j ∧ agree M.solution i j = (a i j == b i j))
    (order : ∀ i < rows, NotAfter width (a i) (b i))
    (ends : ∀ i < rows, (∀ j < width, a i j = b i j) → M.val last) :
    M.Holds (ascending rows width A B last agree) := by
  refine keeps_freshTable.bind fun T hT => ?_
  have tied : ∀ i < rows, ∀ j ≤ width, (M.val (T i j) ↔ ∀ k < j, a i k = b i k) := by
    intro i hi j hj
    simp only [hT i hi j (by omega), List.all_eq_true, List.mem_range]
    exact forall_congr' fun k => forall_congr' fun hk => by simp [(means i hi k (by omega)).2.2]
  refine .andThen (holds_clauseFor fun i hi => by simp [tied i (List.mem_range.1 hi) 0]) ?_
  iterate 3
    refine .andThen (holds_clauseFor fun ⟨i, j⟩ h => ?_) ?_
    · simp only [mem_across, List.mem_range] at h
      have ⟨hA, hB, _⟩ := means i h.1 j h.2
      have now := tied i h.1 j (by omega)
      have later := tied i h.1 (j + 1) h.2
      have := order i h.1 j h.2
      rw [Nat.forall_lt_succ_right] at later
      simp only [List.any_cons, val_neg, hA, hB, ← now] at later this ⊢
      clear now means order ends tied hT
      grind
  refine holds_clauseFor fun i hi => ?_
  have := ends i (List.mem_range.1 hi) ∘ (tied i (List.mem_range.1 hi) width (Nat.le_refl _)).1
  cases tie : M.val (T i width) <;> simp_all only [List.any_cons, val_neg] <;> simp

variable {M : Model Rows} {X V : Nat → Nat → Lit}

theorem holds_amongListed (hX : ∀ r < n, ∀ i < d, M.val (X r i) = (M.solution r).testBit i)
    (among : ∀ r < n, M.solution r ∈ listed) : M.Holds (amongListed d n X listed) := by
  refine keeps_freshTable.bind fun C hC => .andThen (holds_clauseFor fun r hr => ?_)
    (holds_clauseFor fun ⟨⟨i, r⟩, p⟩ h => ?_)
  · have hr := List.mem_range.1 hr
    obtain ⟨p, hp, same⟩ := Array.getElem_of_mem (among r hr)
    exact List.any_eq_true.2 ⟨_, List.mem_map_of_mem (List.mem_range.2 hp), by simp [hC r hr p hp, hp, same]⟩
  · simp only [mem_across, List.mem_range] at h
    have := hX r h.1.2 i h.1.1
    simp only [List.any_cons, val_neg, hC r h.1.2 p h.2]
    clear hX hC among
    split <;> grind [val_neg]

/-- The literals of a sum are its values on the rows. -/
def Partial.Right (M : Model Rows) (n : Nat) (s : Partial) : Prop :=
  ∀ r < n, M.val (s.values r) = value s.terms (M.solution r)

theorem holds_oftenOne {sum : Nat → Partial} (right : ∀ D < size, (sum D).Right M n)
    (often : ∀ D < size, 2 * errors < tally n (value (sum D).terms <| M.solution ·)) :
    M.Holds (oftenOne n errors size sum) := by
  unfold oftenOne
  split
  · refine holds_clauseFor fun D hD => ?_
    have hD := List.mem_range.1 hD
    have := tally_congr (right D hD) ▸ Nat.zero_lt_of_lt (often D hD)
    simpa using List.countP_pos_iff.1 this
  refine keeps_freshTable.bind fun cells h => ?_
  have R : ∀ D < size, ∀ r ≤ n, ∀ c ≤ 2 * errors + 1, M.val (cells (D * (n + 1) + r) c) =
      decide (c ≤ tally r (value (sum D).terms <| M.solution ·)) := by
    intro D hD r hr c hc
    have ⟨inside, row, column⟩ := cell hD (Nat.lt_succ_of_le hr)
    rw [h _ inside c (by omega), row, column]
  refine .andThen (holds_clauseFor fun ⟨D, c⟩ h => ?_) ?_
  · simp only [mem_across, List.mem_range] at h
    simp only [List.any_cons, val_neg, R D h.1 0 (by omega) (c + 1) h.2]
    simp
  iterate 2
    refine .andThen (holds_clauseFor fun ⟨⟨D, r⟩, c⟩ h => ?_) ?_
    · simp only [mem_across, List.mem_range] at h
      have := R D h.1.1 r (by omega) (c + 1) h.2
      have := R D h.1.1 r (by omega) c (by omega)
      have := right D h.1.1 r h.1.2
      simp only [List.any_cons, val_neg, R D h.1.1 (r + 1) h.1.2 (c + 1) h.2, tally_succ, *]
      cases value (sum D).terms (M.solution r) <;> simp <;> omega
  refine holds_clauseFor fun D hD => ?_
  have hD := List.mem_range.1 hD
  simpa [R D hD n (Nat.le_refl _) _ (Nat.le_refl _)] using Nat.succ_le_of_lt (often D hD)

theorem holds_lengthen {terms : Array Nat} (plan : Plan F allowed errors n M.solution)
    (hV : ∀ m < terms.size, ∀ r < n, M.val (V m r) = covers (M.solution r) (terms.getD m 0))
    (right : ∀ s ∈ shorter, s.Right M n) : M.Holds (lengthen F n errors terms V more shorter) := by
  induction more generalizing shorter with
  | zero => exact keeps_pure trivial
  | succ more ih =>
    unfold lengthen
    extract_lets pairs pair
    have known : ∀ D < pairs.size, (pair D).1 ∈ shorter ∧ (pair D).2 < terms.size := by
      intro D hD
      have : pair D ∈ pairs := by simp [pair, hD]
      exact mem_across.1 (List.mem_filter.1 (List.mem_toArray.1 this)).1
    refine keeps_xor.bind fun z hz => ?_
    extract_lets sum
    have longer : ∀ D < pairs.size, (sum D).Right M n := by
      intro D hD r hr
      have ⟨inside, row, column⟩ := cell hD hr
      simp only [sum, hz _ inside, row, column, value_cons, right _ (known D hD).1 r hr,
        hV _ (known D hD).2 r hr, Bool.xor_comm]
    refine keeps_confirm.bind fun _ sums => .andThen (holds_oftenOne longer fun D hD => ?_)
      (ih (by simpa using longer))
    exact plan.often _ (of_decide_eq_true (List.all_eq_true.1 sums D (List.mem_range.2 hD)))

theorem holds_matrixFormula {terms : Array Nat} {swaps : Array (Nat × Nat)}
    (plan : Plan F allowed errors n M.solution) (small : ∀ m ∈ terms, m < 2 ^ F.d)
    (among : ∀ points ∈ listed, ∀ r < n, M.solution r ∈ points)
    (rows : ∀ r < n - 1, NotAfter F.d (M.solution r).testBit (M.solution (r + 1)).testBit)
    (columns : ∀ s ∈ swaps, s.1 < F.d ∧ s.2 < F.d ∧
      NotAfter n (fun r => (M.solution r).testBit s.1) fun r => (M.solution r).testBit s.2) :
    M.Holds (matrixFormula F listed errors n terms swaps) := by
  refine keeps_freshTable.bind fun X hX => ?_
  refine .andThen (holds_ascending _ _ (fun r hr i hi =>
    ⟨hX r (by omega) i hi, hX (r + 1) (by omega) i hi, rfl⟩) rows fun r hr same => ?_) ?_
  · have := plan.distinct r (by omega) (r + 1) (by omega)
      (eq_of_bits (plan.usable r (by omega)).1 (plan.usable (r + 1) (by omega)).1 same)
    omega
  have columns (s) (hs : s < swaps.size) := columns (swaps.getD s (0, 0)) (by simp [hs])
  refine .andThen (holds_ascending _ _ (fun s hs r hr => ⟨hX r hr _ (columns s hs).1,
    hX r hr _ (columns s hs).2.1, rfl⟩) (fun s hs => (columns s hs).2.2) (by simp)) ?_
  refine .andThen ?_ (keeps_freshTable.bind fun V hV => .andThen (holds_clauses ?_) ?_)
  · cases listed
    · exact keeps_pure trivial
    · exact holds_amongListed hX (by simpa using among)
  · simp only [List.mem_flatMap, List.mem_append, List.mem_map, List.mem_range, mem_across]
    rintro c ⟨m, hm, ⟨⟨i, r⟩, ⟨hi, hr⟩, rfl⟩ | ⟨r, hr, rfl⟩⟩
    · simp only [List.any_cons, val_neg, hV m hm r hr, hX r hr i (mem_variablesOf.1 hi).1]
      clear hV hX rows columns
      grind
    · simp only [List.any_cons, hV m hm r hr, List.any_map, Function.comp_def, val_neg]
      have := hX r hr
      clear hV hX rows columns
      grind [mem_variablesOf]
  refine holds_lengthen plan (fun m hm r hr => ?_) (by simp [Partial.Right, value])
  rw [hV m hm r hr, covers_eq_all (small _ (by simp [hm]))]

end AnovaVerify.OneShot
