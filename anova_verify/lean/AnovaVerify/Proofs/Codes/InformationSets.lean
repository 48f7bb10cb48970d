import AnovaVerify.Rules.Codes.InformationSets
import AnovaVerify.Proofs.Codes.ColumnSums
import AnovaVerify.Proofs.Codes.Symmetry
namespace AnovaVerify.Codes
open List
variable {S : Space} {I : InformationSet}

theorem ones_outside (columns : List Nat) (place : Nat → Nat) (s : List Nat) :
    ones n (sum (fun j => if j ∈ columns then 0 else unit (place j)) s) +
      (s.filter (· ∈ columns)).length ≤ s.length := by
  induction s with
  | nil => simp
  | cons j s ih =>
    have :=
      @ones_xor n (unit (place j)) (sum (fun j => if j ∈ columns then 0 else unit (place j)) s)
    have := @ones_unit n (place j)
    by_cases h : j ∈ columns <;> simp [h] <;> grind

theorem InformationSet.scan_sound (ok : I.scan S t = .ok u) (word : S.Word s)
    (light : s.length ≤ t) :
    I.depth < (s.filter (· ∈ I.columns)).length := by
  simp only [scan, bind_ok, require_ok] at ok
  obtain ⟨_, ⟨nodup, cleared⟩, all⟩ := ok
  have few n := ones_outside (n := n) I.columns
    (fun j => ((range S.length).filter (· ∉ I.columns)).idxOf j) s
  have flipped := word.flips
  have outside {j} (hj : j ∈ s) (h : decide (j ∈ I.columns) = false) :=
    cleared j (by simpa [word.below j hj] using h)
  rw [← sum_clear (order := I.order) word.below word.passes,
    ← sum_filter fun j hj h => (outside hj h).1] at few
  rw [← sum_clear (order := I.order) word.below word.passes,
    ← sum_filter fun j hj h => (outside hj h).2] at flipped
  refine Nat.lt_of_not_le fun short => ?_
  obtain ⟨r, perm, tested⟩ := allSubsets_sound all (distinct_nodup nodup) (word.nodup.filter _)
    (fun j hj => by simpa using (mem_filter.1 hj).2) (fun none => flipped (by rw [none]; rfl)) short
  rw [← sum_perm perm, ← perm.length_eq] at few
  rw [← sum_perm perm] at flipped
  replace few n : ones n (sum ((clear S.length S.syndrome _ I.order)[·]!) r) + _ ≤ _ := few n
  replace flipped : sum ((clear S.length S.syndrome _ I.order)[·]!) r ≠ 0 := flipped
  rcases tested with quick | slow
  · have := few 64
    simp only [decide_eq_true_eq, UInt8.lt_iff_toNat_lt, UInt8.toNat_add, popcount_low,
      Nat.toUInt8_eq, UInt8.toNat_ofNat'] at quick
    omega
  · have := few ((range S.length).filter (· ∉ I.columns)).length
    simp only [Bool.or_eq_true, decide_eq_true_eq, beq_iff_eq, weight_eq] at slow
    omega

theorem sum_map_add (f g : α → Nat) (s : List α) :
    (s.map fun j => f j + g j).sum = (s.map f).sum + (s.map g).sum := by
  induction s <;> simp [*]; omega

theorem le_heaviestLoad {loads : Array Nat} (word : S.Word s) (light : s.length ≤ t) :
    (s.map (loads[·]!)).sum ≤ heaviestLoad S.length t loads := by
  unfold heaviestLoad
  generalize List.getD .. = level
  have split (r : List Nat) :
      (r.map (loads[·]!)).sum ≤ r.length * level + (r.map (loads[·]! - level)).sum := by
    induction r with
    | nil => simp
    | cons j r ih => simp only [map_cons, List.sum_cons, length_cons, Nat.add_mul]; omega
  have part (f : Nat → Nat) (l : List Nat) : ((l.filter (· ∈ s)).map f).sum ≤ (l.map f).sum := by
    induction l <;> grind
  have perm := filter_perm word.nodup nodup_range fun j hj => mem_range.2 (word.below j hj)
  exact Nat.le_trans (split s) (Nat.add_le_add (Nat.mul_le_mul_right _ light)
    ((perm.map _).sum_nat ▸ part _ _))

theorem map_tabulate (h : Below n s) : s.map ((tabulate n f)[·]!) = s.map f :=
  map_congr_left fun j hj => tabulate_get (h j hj)

theorem overloaded_sound (ok : overloaded S.length t rounds generators loads need)
    (kept : ∀ p ∈ generators, S.KeptBy p)
    (loaded : ∀ s, S.Word s → s.length ≤ t → need ≤ (s.map (loads[·]!)).sum) : S.NoWordUpTo t := by
  have enough {loads need} (over : heaviestLoad S.length t loads < need)
      (loaded : ∀ s, S.Word s → s.length ≤ t → need ≤ (s.map (loads[·]!)).sum) : S.NoWordUpTo t :=
    fun s word => Nat.lt_of_not_le fun light => by
      have := loaded s word light; have := le_heaviestLoad (loads := loads) word light; omega
  fun_induction overloaded S.length t rounds generators loads need with
  | case2 => exact enough (by simpa using ok) loaded
  | case1 rounds p rest loads need ih =>
    rcases (Bool.or_eq_true ..).mp ok with over | later
    · exact enough (by simpa using over) loaded
    obtain ⟨first, others⟩ := forall_mem_cons.1 kept
    have second : S.KeptBy (rest.headD p) := by cases rest <;> simp_all
    refine ih later (forall_mem_append.2 ⟨others, forall_mem_singleton.2 fun s word => ?_⟩)
      fun s word light => ?_
    · rw [map_tabulate word.below]
      simpa only [map_map, Function.comp_def] using first _ (second s word)
    · have own := loaded s word light
      have moved := loaded _ (first s word) (by simpa)
      simp only [map_map, Function.comp_def] at moved
      rw [map_tabulate word.below, sum_map_add, Nat.two_mul]
      exact Nat.add_le_add own moved

theorem forM_ok {f : α → Result Unit} {l : List α} (ok : l.forM f = .ok u) :
    ∀ a ∈ l, f a = .ok () := by
  induction l <;> simp_all

theorem load_of_sets {sets : List InformationSet} {s : List Nat}
    (deep : ∀ I ∈ sets, I.depth < (s.filter (· ∈ I.columns)).length) :
    (sets.map (·.depth + 1)).sum ≤ (s.map fun j => sets.countP (j ∈ ·.columns)).sum := by
  induction sets with
  | nil => simp
  | cons I sets ih =>
    obtain ⟨first, others⟩ := forall_mem_cons.1 deep
    have : (s.filter (· ∈ I.columns)).length = (s.map fun j =>
        if j ∈ I.columns then 1 else 0).sum := by
      clear ih deep first others; induction s <;> grind
    have := ih others
    simp only [countP_cons, sum_map_add (fun j => sets.countP (j ∈ ·.columns)), map_cons,
      List.sum_cons,
      decide_eq_true_eq]
    omega

theorem informationSets_sound : (informationSets c).Shows (IsLower (NullWeight c)) := by
  refine enumeration_sound fun S t proof _ ok => ?_
  simp only [bind_ok, require_ok, Bool.or_eq_true, any_eq_true, decide_eq_true_eq] at ok
  obtain ⟨sets, -, _, -, _, -, generators, read, _, enough, scanned⟩ := ok
  split at scanned
  · exact scanSums_sound scanned
  have deep {s} (word : S.Word s) light I hI :=
    InformationSet.scan_sound (forM_ok scanned I hI) word light
  rcases enough with ⟨I, hI, whole⟩ | over
  · refine fun s word => Nat.lt_of_not_le fun light => ?_
    have := deep word light I hI
    have := Nodup.length_le_of_subset (l₂ := I.columns) (word.nodup.filter (· ∈ I.columns))
      fun j hj => by simpa using (mem_filter.1 hj).2
    omega
  · refine overloaded_sound over (automorphisms_ok read) fun s word light => ?_
    rw [map_tabulate word.below]
    exact load_of_sets (deep word light)

end AnovaVerify.Codes
