import AnovaVerify.Math.Family
/-! Adaptive learners, one query at a time. -/
namespace AnovaVerify

/-- With `n` queries at points of `U`, a learner can tell apart the polynomials of `S`. -/
inductive Learns (U : Nat → Prop) : Nat → (Poly → Prop) → Prop
  | done {n S} : (∀ f g, S f → S g → f = g) → Learns U n S
  | ask {n} {S : Poly → Prop} (x : Nat) :
    U x → (∀ v, Learns U n fun f => S f ∧ value f x = v) → Learns U (n + 1) S

variable {U V : Nat → Prop} {n k : Nat} {S T : Poly → Prop}

/-- A learner for `S` serves `T`, if `T` embeds in `S` and can simulate each query. -/
theorem Learns.simulate (h : Learns U n S) (embed : Poly → Poly) (point : Nat → Nat)
    (usable : ∀ x, U x → V (point x)) (into : ∀ f, T f → S (embed f))
    (injective : ∀ f g, T f → T g → embed f = embed g → f = g)
    (same : ∀ f x, T f → U x → value (embed f) x = value f (point x)) : Learns V n T := by
  induction h generalizing T with
  | done one => exact .done fun f g hf hg => injective f g hf hg (one _ _ (into f hf) (into g hg))
  | ask x hx _ ih =>
    exact .ask (point x) (usable x hx) fun v =>
      ih v (fun f hf => ⟨into f hf.1, (same f x hf.1 hx).trans hf.2⟩)
        (fun f g hf hg => injective f g hf.1 hg.1) fun f x hf => same f x hf.1

theorem Learns.subset (h : Learns U n S) (sub : ∀ f, T f → S f) : Learns U n T :=
  h.simulate id id (fun _ => id) sub (fun _ _ _ _ => id) fun _ _ _ _ => rfl

theorem Learns.widen (h : Learns U n S) (sub : ∀ x, U x → V x) : Learns V n S :=
  h.simulate id id sub (fun _ => id) (fun _ _ _ _ => id) fun _ _ _ _ => rfl

theorem Learns.mono (h : Learns U n S) (le : n ≤ k) : Learns U k S := by
  induction h generalizing k with
  | done one => exact .done one
  | ask x hx _ ih =>
    obtain _ | k := k; omega
    exact .ask x hx fun v => ih v (by omega)

/-- A learner may assume that there is something to learn. -/
theorem Learns.of_inhabited (h : ∀ f, S f → Learns U n S) : Learns U n S := by
  by_cases some : ∃ f, S f
  · exact some.elim h
  · exact .done fun f _ hf _ => (some ⟨f, hf⟩).elim

/-- Ask a list of points, and then learn what remains. -/
theorem Learns.after (points : List Nat) (usable : ∀ x ∈ points, U x)
    (rest : ∀ c, S c → Learns U n fun f => S f ∧ ∀ x ∈ points, value f x = value c x) :
    Learns U (n + points.length) S := by
  induction points generalizing S with
  | nil => exact .of_inhabited fun c hc => (rest c hc).subset (by simp)
  | cons x points ih =>
    refine .ask x (usable x (by simp)) fun v => ih (by grind) fun c hc => (rest c hc.1).subset ?_
    grind

theorem learns_of_tree (tree : Tree) (h : ∀ f, S f → (tree.asks f).length ≤ n ∧
    (∀ x ∈ tree.asks f, U x) ∧ ∀ g, S g → (∀ x ∈ tree.asks f, value g x = value f x) → g = f) :
    Learns U n S := by
  induction tree generalizing n S with
  | leaf => exact .done fun f g hf hg => (h g hg).2.2 f hf (by simp [Tree.asks])
  | ask x next ih =>
    refine .of_inhabited fun c hc => ?_
    simp only [Tree.asks, List.length_cons, List.forall_mem_cons] at h
    obtain ⟨short, usable, _⟩ := h c hc
    obtain _ | n := n; omega
    refine .ask x usable.1 fun v => ih v ?_
    rintro f ⟨hf, rfl⟩
    obtain ⟨short, usable, alone⟩ := h f hf
    exact ⟨by omega, usable.2, fun g hg same => alone g hg.1 ⟨hg.2, same⟩⟩

theorem Learns.tree (h : Learns U n S) : ∃ tree : Tree, ∀ f, S f → (tree.asks f).length ≤ n ∧
    (∀ x ∈ tree.asks f, U x) ∧ ∀ g, S g → (∀ x ∈ tree.asks f, value g x = value f x) → g = f := by
  induction h with
  | done one => exact ⟨.leaf, fun f hf => by simpa [Tree.asks] using fun g hg => one g f hg hf⟩
  | ask x hx _ ih =>
    obtain ⟨next, works⟩ := Classical.skolem.1 ih
    refine ⟨.ask x next, fun f hf => ?_⟩
    obtain ⟨short, usable, alone⟩ := works _ f ⟨hf, rfl⟩
    simp only [Tree.asks, List.length_cons, List.forall_mem_cons]
    exact ⟨by omega, ⟨hx, usable⟩, fun g hg same => alone g ⟨hg, same.1⟩ same.2⟩

variable {F : Family} {allowed : Option (List Nat)}

theorem adaptive_iff : Adaptive F allowed n ↔ Learns (Usable F.d allowed) n F.Member :=
  ⟨fun ⟨tree, h⟩ => learns_of_tree tree h, Learns.tree⟩

/-- A one-shot plan can be asked one point after another. -/
theorem OneShot.adaptive {errors : Nat} (h : OneShot F allowed errors n) : Adaptive F allowed n := by
  obtain ⟨points, _, usable, rfl, identifies⟩ := h
  rw [adaptive_iff, ← Nat.zero_add points.length]
  refine .after points usable fun c _ => .done fun f g hf hg => Classical.byContradiction fun ne => ?_
  obtain ⟨x, hx, differ⟩ := List.countP_pos_iff.1 (Nat.zero_lt_of_lt (identifies f g hf.1 hg.1 ne))
  simp [hf.2 x hx, hg.2 x hx] at differ

/-- A tree of depth `n` has at most `2 ^ n` leaves. -/
theorem Learns.length_le (h : Learns U n S) {l : List Poly} (nodup : l.Nodup) (sub : ∀ f ∈ l, S f) :
    l.length ≤ 2 ^ n := by
  induction h generalizing l with
  | @done n _ one =>
    have := Nat.two_pow_pos n
    match l with
    | [] | [_] => simp <;> omega
    | f :: g :: _ => simp [one f g (sub f (by simp)) (sub g (by simp))] at nodup
  | ask x _ _ ih =>
    have half (v) := ih v (nodup.filter (value · x = v)) (by grind)
    have := half false; have := half true; have := length_filter_add (value · x) l
    omega

theorem Adaptive.memberCount_le (h : Adaptive F allowed n) : F.memberCount ≤ 2 ^ n :=
  F.length_members ▸ (adaptive_iff.1 h).length_le F.nodup_members fun _ => Family.mem_members.1

/-- Some usable point parts each two polynomials that can be learned. -/
theorem Learns.parts (h : Learns U n S) {f g : Poly} (hf : S f) (hg : S g)
    (same : ∀ x, U x → value f x = value g x) : f = g := by
  induction h with
  | done one => exact one f g hf hg
  | ask x hx _ ih => exact ih _ ⟨hf, same x hx⟩ ⟨hg, rfl⟩

/-- Given `c`, a learner must ask a point of each of the disjoint sets where others differ from it. -/
theorem Learns.disjoint_le (h : Learns U n S) {c : Poly} (hc : S c) {others : List Poly}
    (sub : ∀ f ∈ others, S f ∧ f ≠ c)
    (disjoint : others.Pairwise fun f g => ∀ x, U x → value f x = value c x ∨ value g x = value c x) :
    others.length ≤ n := by
  induction h generalizing others with
  | done one =>
    obtain _ | ⟨f, _⟩ := others; simp
    exact ((sub f (by simp)).2 (one f c (sub f (by simp)).1 hc)).elim
  | ask x hx _ ih =>
    have kept := ih (value c x) ⟨hc, rfl⟩ (others := others.filter (value · x = value c x))
      (by grind) (disjoint.filter _)
    suffices others.length ≤ (others.filter (value · x = value c x)).length + 1 by omega
    clear kept ih sub
    induction disjoint with
    | nil => simp
    | @cons f rest apart _ ih =>
      by_cases same : value f x = value c x
      · simpa [same] using ih
      · rw [List.filter_cons_of_neg (by simpa), List.filter_eq_self.2 (by grind)]; simp

end AnovaVerify
