import AnovaVerify.Rules.Codes.Clusters
import AnovaVerify.Proofs.Codes.Symmetry
/-! Some cluster always lies inside a lightest word, so the search meets one. -/
namespace AnovaVerify.Codes
open List
variable {S : Space} {G : Graph} {cluster : Cluster}

/-- `l` lists the ones of `x` in descending order. -/
def Lists (l : List Nat) (x : Nat) : Prop := l.Pairwise (· > ·) ∧ ∀ i, i ∈ l ↔ x.testBit i

theorem lists_support : Lists (support x) x := ⟨support_descending, fun _ => mem_support⟩

theorem Lists.toggle (ha : Lists a x) (hb : Lists b y) : Lists (toggle a b) (x ^^^ y) := by
  have key (ha : a.Pairwise (· > ·)) (hb : b.Pairwise (· > ·)) :
      (Codes.toggle a b).Pairwise (· > ·) ∧ ∀ i, i ∈ Codes.toggle a b ↔ ¬ (i ∈ a ↔ i ∈ b) := by
    clear ‹Lists a x› ‹Lists b y›
    fun_induction Codes.toggle a b <;> grind [pairwise_cons]
  have := key ha.1 hb.1
  exact ⟨this.1, fun i => by rw [this.2, ha.2, hb.2, Nat.testBit_xor]; grind⟩

theorem sketch_has (h : i ∈ l ∨ bits &&& (1 : UInt64) <<< i.toUInt64 ≠ 0) :
    sketch bits l &&& (1 : UInt64) <<< i.toUInt64 ≠ 0 := by
  have bit (k : UInt64) : (1 : UInt64) <<< k ≠ 0 := by
    have : 2 ^ (k.toNat % 64) < 2 ^ 64 := Nat.pow_lt_pow_right (by decide) (by omega)
    simp only [ne_eq, ← UInt64.toNat_inj, UInt64.toNat_shiftLeft, UInt64.toNat_one,
      Nat.one_shiftLeft, Nat.mod_eq_of_lt this]
    simp
  have distrib (a b c : UInt64) : (a ||| b) &&& c = a &&& c ||| b &&& c := by
    simp [← UInt64.toBitVec_inj, BitVec.and_or_distrib_right]
  induction l generalizing bits with
  | nil => simpa [sketch] using h
  | cons j l ih =>
    refine ih ?_
    rw [distrib, ne_eq, UInt64.or_eq_zero_iff]
    rcases h with h | h
    · rcases mem_cons.1 h with rfl | h
      · exact .inr fun zero => bit _ (UInt64.and_self.symm.trans zero.2)
      · exact .inl h
    · exact .inr fun zero => h zero.1

theorem atLeastFailed_le {a b : List Nat} :
    atLeastFailed (sketch 0 a) a.length 0 b ≤ (toggle a b).length := by
  have sketched : ∀ i ∈ a, (sketch 0 a &&& (1 : UInt64) <<< i.toUInt64 == 0) = false :=
    fun i hi => beq_false_of_ne (sketch_has (.inl hi))
  generalize sketch 0 a = bits at *
  generalize hm : (fun i : Nat => bits &&& (1 : UInt64) <<< i.toUInt64 == 0) = misses
  simp only [congrFun hm] at sketched
  have closed (gain loss) : atLeastFailed bits gain loss b =
      gain + 2 * b.countP misses - (loss + b.length) := by
    induction b generalizing gain loss with
    | nil => simp [atLeastFailed]
    | cons i b ih =>
      simp only [atLeastFailed, congrFun hm, ih, countP_cons, length_cons]; split <;> omega
  have merged : a.length + 2 * b.countP misses ≤ (toggle a b).length + b.length := by
    clear closed hm
    fun_induction toggle a b <;> grind [countP_le_length]
  rw [closed]; omega

theorem Graph.smallest_mem : G.smallest best l ∈ best :: l := by
  fun_induction Graph.smallest G best l <;> grind

theorem isListed_iff : isListed j l ↔ j ∈ l := by induction l <;> simp [isListed, *]

def Graph.Fits (G : Graph) (S : Space) : Prop :=
  ∀ j < S.length, Lists G.checks[j]! (S.syndrome j) ∧ G.checks[j]!.length ≤ G.most ∧
    ∀ i ∈ G.checks[j]!, j ∈ G.members[i]!

theorem Graph.Fits.exists_column (fits : G.Fits S) (below : Below S.length r)
    (failed : (sum S.syndrome r).testBit i) : ∃ j ∈ r, i ∈ G.checks[j]! := by
  rw [testBit_sum] at failed
  obtain ⟨j, hj, bit⟩ := countP_pos_iff.1 (show 0 < r.countP fun j =>
    (S.syndrome j).testBit i by grind)
  exact ⟨j, hj, ((fits j (below j hj)).1.2 i).2 bit⟩

theorem Graph.Fits.few_failed (fits : G.Fits S) (below : Below S.length r)
    (lists : Lists failed (sum S.syndrome r)) : failed.length ≤ G.most * r.length := by
  refine Nat.le_trans (Nodup.length_le_of_subset (l₂ := r.flatMap (G.checks[·]!))
    (lists.1.imp Nat.ne_of_gt) fun i hi =>
      mem_flatMap.2 (fits.exists_column below ((lists.2 i).1 hi))) ?_
  clear lists
  induction r with
  | nil => simp
  | cons j r ih =>
    obtain ⟨first, others⟩ := forall_mem_cons.1 below
    have := ih others; have := (fits j first).2.1
    rw [flatMap_cons, length_append, length_cons, Nat.mul_succ]; omega

/-- The at most `left` free columns of `r` complete the cluster to a lightest word. -/
structure Completes (S : Space) (G : Graph) (left : Nat) (cluster : Cluster) (r : List Nat) :
    Prop where
  word : S.Word (cluster.chosen ++ r)
  lightest : ∀ s, S.Word s → cluster.chosen.length + r.length ≤ s.length
  started : 0 < cluster.chosen.length
  short : r.length ≤ left
  failed : Lists cluster.failed (sum S.syndrome cluster.chosen)
  free : ∀ j ∈ r, j ∉ cluster.banned ∧ cluster.start ≤ G.names[j]!

theorem Completes.below (h : Completes S G left cluster r) : Below S.length r :=
  (forall_mem_append.1 h.word.below).2

theorem Completes.balanced (h : Completes S G left cluster r) :
    sum S.syndrome cluster.chosen = sum S.syndrome r := by simpa using h.word.passes

theorem Completes.done (h : Completes S G left cluster r) (none : cluster.failed = []) :
    r = [] := by
  have passes : sum S.syndrome cluster.chosen = 0 :=
    Nat.eq_of_testBit_eq fun i => by simpa [none] using h.failed.2 i
  have nodup := nodup_append.1 h.word.nodup
  by_cases flips : sum S.flips cluster.chosen = 0
  · have := h.lightest r
      ⟨⟨h.below, h.balanced ▸ passes, by simpa [flips] using h.word.flips⟩, nodup.2.1⟩
    have := h.started; omega
  · have := h.lightest _ ⟨⟨(forall_mem_append.1 h.word.below).1, passes, flips⟩, nodup.1⟩
    exact eq_nil_of_length_eq_zero (by omega)

theorem Completes.step (fits : G.Fits S) (h : Completes S G (left + 1) cluster r) (hj : j ∈ r)
    (free : ∀ k ∈ r, k ∉ banned) : Completes S G left
      ⟨cluster.start, j :: cluster.chosen, toggle cluster.failed G.checks[j]!, j :: banned⟩ (r.erase j) := by
  have perm := perm_cons_erase hj
  have size : r.length = (r.erase j).length + 1 := perm.length_eq
  refine ⟨h.word.perm ((perm.append_left _).trans perm_middle),
    fun s word => ?_, by simp, ?_, ?_, ?_⟩
  · have := h.lightest s word; simp only [length_cons]; omega
  · have := h.short; omega
  · rw [sum_cons, Nat.xor_comm]; exact h.failed.toggle (fits j (h.below j hj)).1
  · intro k hk
    obtain ⟨other, hk⟩ := (nodup_append.1 h.word.nodup).2.1.mem_erase_iff.1 hk
    exact ⟨by simp [other, free k hk], (h.free k hk).2⟩

theorem Completes.tryEach (fits : G.Fits S) (h : Completes S G (left + 1) cluster r)
    (free : ∀ k ∈ r, k ∉ banned) (meets : ∃ j ∈ r, j ∈ columns) :
    ∃ child ∈ G.tryEach cluster (sketch 0 cluster.failed) cluster.failed.length (G.most * left)
      banned columns, ∃ r, Completes S G left child r := by
  induction columns generalizing banned with
  | nil => simp at meets
  | cons j columns ih =>
    by_cases hj : j ∈ r
    · have next := h.step fits hj free
      have few := Nat.le_trans (fits.few_failed next.below (next.balanced ▸ next.failed))
        (Nat.mul_le_mul_left _ next.short)
      have quick := Nat.le_trans atLeastFailed_le few
      refine ⟨_, ?_, _, next⟩
      simp only [Graph.tryEach, Nat.not_lt.2 (h.free j hj).2, Nat.not_lt.2 few, Nat.not_lt.2 quick]
      simp [isListed_iff, free j hj]
    · have meets : ∃ k ∈ r, k ∈ columns := by grind
      have kept := ih free meets
      have banning := ih (banned := j :: banned) (by grind) meets
      simp only [Graph.tryEach]
      repeat' split
      any_goals assumption
      exact banning.imp fun _ => And.imp_left (mem_cons_of_mem _)

theorem Completes.grow (fits : G.Fits S) (h : Completes S G (left + 1) cluster r) :
    ∃ child ∈ G.grow left cluster, ∃ r, Completes S G left child r := by
  unfold Graph.grow
  split
  next none => exact ⟨cluster, by simp, r, { h with short := by simp [h.done none] }⟩
  next i rest failed =>
    obtain ⟨j, hj, check⟩ := fits.exists_column h.below
      (h.balanced ▸ (h.failed.2 (G.smallest i rest)).1 (failed ▸ Graph.smallest_mem))
    exact h.tryEach fits (fun k hk => (h.free k hk).1) ⟨j, hj, (fits j (h.below j hj)).2.2 _ check⟩

theorem Completes.search (fits : G.Fits S) (h : Completes S G left cluster r) :
    G.search S.flips left cluster = false := by
  induction left generalizing cluster r with
  | zero =>
    obtain rfl := eq_nil_of_length_eq_zero (Nat.le_zero.1 h.short)
    have none : cluster.failed = [] :=
      eq_nil_iff_forall_not_mem.2 fun i => by simp [h.failed.2, h.balanced]
    simpa [Graph.search, none] using h.word.flips
  | succ left ih =>
    rw [Graph.search]; split
    next none => simpa [h.done (isEmpty_iff.1 none)] using h.word.flips
    next =>
      obtain ⟨child, member, _, next⟩ := h.grow fits
      exact all_eq_false.2 ⟨child, member, by simp [ih next]⟩

theorem Completes.searchAll (fits : G.Fits S) (h : Completes S G left cluster r)
    (member : cluster ∈ grown) : G.searchAll S.flips left grown = false := by
  induction left generalizing cluster r grown with
  | zero => exact all_eq_false.2 ⟨cluster, member, by simp [h.search fits]⟩
  | succ left ih =>
    rw [Graph.searchAll]; split
    · obtain ⟨child, made, _, next⟩ := h.grow fits
      exact ih next (mem_flatMap.2 ⟨cluster, member, made⟩)
    · obtain ⟨k, hk⟩ := mem_iff_getElem?.1 member
      have copy : G.copy = G := by simp [Graph.copy]
      rw [allAtOnce_eq]
      refine all_eq_false.2 ⟨k % 64, mem_range.2 (by omega), ne_true_of_eq_false ?_⟩
      exact all_eq_false.2 ⟨(cluster, k),
        mem_zipIdx_iff_getElem?.2 hk, by simp [copy, h.search fits]⟩

theorem exists_least (size : α → Nat) {P : α → Prop} (h : P a) :
    ∃ b, P b ∧ ∀ c, P c → size b ≤ size c := by
  induction hn : size a using Nat.strongRecOn generalizing a with
  | _ n ih =>
    by_cases least : ∀ c, P c → size a ≤ size c
    · exact ⟨a, h, least⟩
    · obtain ⟨c, hc, smaller⟩ : ∃ c, P c ∧ size c < size a := by simpa using least
      exact ih _ (hn ▸ smaller) hc rfl

/-- Some image of a word holds the name of its first orbit. -/
theorem exists_start {names steps : Array Nat} {generators : List (Array Nat)}
    (kept : ∀ p ∈ generators, S.KeptBy p)
    (orbits : ∀ j < S.length, (∀ p ∈ generators, names[p[j]!]! = names[j]!) ∧
      if names[j]! < S.length then names[j]! = j ∨ ∃ p ∈ generators, steps[p[j]!]! < steps[j]!
      else S.flips j = 0) (word : S.Word s) :
    ∃ j r, S.Word (j :: r) ∧ r.length + 1 = s.length ∧ names[j]! = j ∧ ∀ k ∈ r, j ≤ names[k]! := by
  obtain ⟨k, hk, flips⟩ : ∃ k ∈ s, S.flips k ≠ 0 := by simpa using mt sum_zero word.flips
  obtain ⟨j, hj, first⟩ := exists_least (names[·]!) (P := (· ∈ s)) hk
  have named : names[j]! < S.length := by
    have := orbits k (word.below k hk); have := first k hk; grind
  clear hk flips k
  induction hn : steps[j]! using Nat.strongRecOn generalizing j s with
  | _ n ih =>
    have tree := (orbits j (word.below j hj)).2
    rcases if_pos named ▸ tree with root | ⟨p, hp, nearer⟩
    · have perm := perm_cons_erase hj
      exact ⟨j, s.erase j, word.perm perm, perm.length_eq.symm, root,
        fun k hk => root ▸ first k (mem_of_mem_erase hk)⟩
    · have same k hk := (orbits k (word.below k hk)).1 p hp
      simpa using ih _ (hn ▸ nearer) (kept p hp s word) p[j]! (mem_map_of_mem hj)
        (forall_mem_map.2 fun k hk => by rw [same j hj, same k hk]; exact first k hk)
        (by rwa [same j hj]) rfl

theorem clusters_sound : (clusters c).Shows (IsLower (NullWeight c)) := by
  refine enumeration_sound fun S t proof _ ok s word => ?_
  obtain ⟨_, -, ok⟩ := bind_ok.1 ok
  obtain _ | left := t
  · exact word.length_pos
  simp only [bind_ok, require_ok, mem_range] at ok
  obtain ⟨_, -, generators, read, _, orbits, _, graph, searched⟩ := ok
  generalize Codes.orbits .. = found at orbits graph searched
  have fits : (Graph.of S found.1).Fits S := fun j hj =>
    ⟨by simpa [Graph.of, hj] using lists_support, graph j hj⟩
  obtain ⟨least, lightWord, lightest⟩ := exists_least List.length word
  obtain ⟨j, r, start, size, root, later⟩ := exists_start (automorphisms_ok read) orbits lightWord
  have hj := start.below j mem_cons_self
  refine Nat.lt_of_not_le fun light => ?_
  have := lightest s word
  have good : Completes S (Graph.of S found.1) left ⟨j, [j], (Graph.of S found.1).checks[j]!, [j]⟩
      r :=
    ⟨start, fun s
      word => by have := lightest s word; simp only [length_singleton]; omega, by simp, by omega,
      by simpa using (fits j hj).1,
      fun k hk => ⟨by have := nodup_cons.1 start.nodup; grind, later k hk⟩⟩
  rw [good.searchAll fits (mem_map.2 ⟨j, by simp [hj, root], rfl⟩)] at searched
  cases searched

end AnovaVerify.Codes
