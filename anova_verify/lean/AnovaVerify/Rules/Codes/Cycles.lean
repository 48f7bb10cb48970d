import Std.Data.HashSet.Basic
import AnovaVerify.Rules.Codes.Space
/-! The rule `cycles`: where each column is an edge, label the vertices breadth first. -/
namespace AnovaVerify.Codes

/-- Vertex 0 is the boundary, and vertex `i + 1` is check `i`. -/
structure Network where
  /-- The two ends of each column. -/
  ends : Array (Nat × Nat)
  /-- The columns at each vertex. -/
  edges : Array (List Nat)

def Network.border (N : Network) (j : Nat) : Nat := unit N.ends[j]!.1 ^^^ unit N.ends[j]!.2

/-- The vertices at which columns with this syndrome end an odd number of times. -/
def oddVertices : Nat → Nat := image fun i => unit (i + 1) ^^^ unit 0

def Network.of (S : Space) : Network :=
  let ends := Array.ofFn (n := S.length) fun j =>
    let vertices := (support (S.syndrome j)).map (· + 1)
    (vertices.getD 0 0, vertices.getD 1 0)
  let edges := ends.zipIdx.foldl (init := .replicate (height S.length S.syndrome + 1) [])
    fun edges ((u, v), j) => (edges.modify u (j :: ·)).modify v (j :: ·)
  ⟨ends, edges⟩

/-- The length and the flips of a vertex's path from the root. -/
structure Label where
  depth : Nat
  flips : Nat
  deriving DecidableEq

abbrev Labels := Std.HashMap Nat Label

/-- Label the vertices up to so many steps past a layer. Nothing is proved of this. -/
def Network.spread (N : Network) (flips : Nat → Nat) : Nat → List Nat → Labels → Labels
  | 0, _, labels | _, [], labels => labels
  | steps + 1, layer, labels =>
    let (next, labels) := layer.foldl (init := ([], labels)) fun found near =>
      let own := found.2.getD near ⟨0, 0⟩
      N.edges[near]!.foldl (init := found) fun (next, labels) j =>
        let far := N.ends[j]!.1 + N.ends[j]!.2 - near
        if labels.contains far then (next, labels)
        else (far :: next, labels.insert far ⟨own.depth + 1, own.flips ^^^ flips j⟩)
    N.spread flips steps next labels

/-- A spanning forest, in which the boundary stands alone. -/
def Network.forest (N : Network) (flips : Nat → Nat) : Labels :=
  N.edges.size.fold (init := {(0, ⟨0, 0⟩)}) fun root _ labels =>
    if labels.contains root then labels
    else N.spread flips N.edges.size [root] (labels.insert root ⟨0, 0⟩)

/-- The column has an end at a start, or its flips are the difference of its ends' potentials. -/
abbrev Network.Covered (N : Network) (flips potential : Nat → Nat) (starts : Std.HashSet Nat)
    (j : Nat) : Prop :=
  N.ends[j]!.1 ∈ starts ∨ N.ends[j]!.2 ∈ starts ∨
    flips j = potential N.ends[j]!.1 ^^^ potential N.ends[j]!.2

/-- An edge with these flips makes no shortcut between its ends, and no word of weight up to `t`. -/
abbrev Label.Fits (t flips : Nat) (a b : Label) : Prop :=
  a.depth ≤ b.depth + 1 ∧ b.depth ≤ a.depth + 1 ∧
    (t ≤ a.depth + b.depth ∧ a.depth + b.depth ≤ t + 2 ∨ a.flips ^^^ flips = b.flips)

/-- Whether the labels around the root show that no cycle of up to `t` edges on it is a word. -/
def Network.clears (N : Network) (flips : Nat → Nat) (t root : Nat) : Bool :=
  let labels := N.spread flips ((t + 1) / 2) [root] {(root, ⟨0, 0⟩)}
  let label (v : Nat) : Label := labels.getD v ⟨(t + 1) / 2, 0⟩
  label root = ⟨0, 0⟩ && labels.keys.all fun v => N.edges[v]!.all fun j =>
    (label N.ends[j]!.1).Fits t (flips j) (label N.ends[j]!.2)

def cycles (c : Code) : Rule Bound := enumeration c 0 fun S t _ => do
  require (!c.generator) "this rule needs checks, not generators"
  let N := Network.of S
  let columns := List.range S.length
  require (∀ j ∈ columns, N.border j = oddVertices (S.syndrome j))
    "a column has more than two ones"
  require (∀ j ∈ columns, j ∈ N.edges[N.ends[j]!.1]! ∧ j ∈ N.edges[N.ends[j]!.2]!)
    "the graph is wrong"
  let forest := N.forest S.flips
  let potential (v : Nat) : Nat := (forest.getD v ⟨0, 0⟩).flips
  let starts : Std.HashSet Nat := columns.foldl (init := {0}) fun starts j =>
    if N.Covered S.flips potential starts j then starts else starts.insert N.ends[j]!.1
  require (∀ j ∈ columns, N.Covered S.flips potential starts j) "the starts are wrong"
  require (starts.toList.all (N.clears S.flips t)) s!"a word weighs at most {t}"

end AnovaVerify.Codes
