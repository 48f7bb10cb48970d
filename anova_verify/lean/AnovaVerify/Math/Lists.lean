/-! Facts about lists that Lean's library lacks. -/
namespace AnovaVerify

theorem nodup_of_rising {l : List Nat} (h : l.Pairwise (· < ·)) : l.Nodup :=
  h.imp Nat.ne_of_lt

/-- A rising list is determined by its elements. -/
theorem rising_ext {a b : List Nat} (ha : a.Pairwise (· < ·)) (hb : b.Pairwise (· < ·))
    (h : ∀ m, m ∈ a ↔ m ∈ b) : a = b :=
  List.Perm.eq_of_pairwise (le := (· < ·)) (fun _ _ _ _ _ _ => by omega) ha hb
    ((List.perm_ext_iff_of_nodup (nodup_of_rising ha) (nodup_of_rising hb)).2 h)

theorem eq_filter_of_rising {a b : List Nat} (ha : a.Pairwise (· < ·)) (hb : b.Pairwise (· < ·))
    (h : ∀ m ∈ a, m ∈ b) : a = b.filter (· ∈ a) :=
  rising_ext ha (hb.filter _) fun m => by simpa using h m

theorem sublist_of_rising {a b : List Nat} (ha : a.Pairwise (· < ·)) (hb : b.Pairwise (· < ·))
    (h : ∀ m ∈ a, m ∈ b) : a.Sublist b :=
  eq_filter_of_rising ha hb h ▸ List.filter_sublist

theorem countP_le_of_subset {α} {p q : α → Bool} {a b : List α} (ha : a.Nodup)
    (h : ∀ x ∈ a, p x → x ∈ b ∧ q x) : a.countP p ≤ b.countP q := by
  classical
  rw [List.countP_eq_length_filter, List.countP_eq_length_filter]
  exact List.Nodup.length_le_of_subset (ha.filter _) fun x hx => by
    rw [List.mem_filter] at hx ⊢; exact h x hx.1 hx.2

theorem nodup_map {α β} {f : α → β} {l : List α} (hl : l.Nodup)
    (hf : ∀ a ∈ l, ∀ b ∈ l, f a = f b → a = b) : (l.map f).Nodup :=
  List.pairwise_map.2 (hl.imp_of_mem fun ha hb ne eq => ne (hf _ ha _ hb eq))

theorem length_filter_add {α} (p : α → Bool) (l : List α) :
    (l.filter (p · = false)).length + (l.filter (p · = true)).length = l.length := by
  induction l with
  | nil => rfl
  | cons a l ih => cases h : p a <;> simp_all <;> omega

/-- Among the things with a property, one has the least size. -/
theorem exists_least {α} (size : α → Nat) {P : α → Prop} {a : α} (h : P a) :
    ∃ b, P b ∧ ∀ c, P c → size b ≤ size c := by
  induction hn : size a using Nat.strongRecOn generalizing a with
  | _ n ih =>
    by_cases smaller : ∃ c, P c ∧ size c < size a
    · obtain ⟨c, hc, lt⟩ := smaller
      exact ih _ (hn ▸ lt) hc rfl
    · exact ⟨a, h, fun c hc => Nat.le_of_not_lt fun lt => smaller ⟨c, hc, lt⟩⟩

end AnovaVerify
