import AnovaVerify.Rules.Codes.Symmetry
/-! The rule `clusters`: grow sets of columns along the checks that they fail. -/
namespace AnovaVerify.Codes

structure Graph where
  /-- The checks of each column, in descending order. -/
  checks : Array (List Nat)
  /-- The columns of each check, and how many they are. -/
  members : Array (List Nat)
  sizes : Array Nat
  /-- The name of each column's orbit. -/
  names : Array Nat
  /-- The most checks of any column. -/
  most : Nat

/-- The same graph in memory of its own, so that cores do not fight over reference counts. -/
@[noinline] def Graph.copy (G : Graph) : Graph :=
  ⟨G.checks.map (·.map id), G.members.map (·.map id), G.sizes.map (· + 0), G.names.map (· + 0),
    G.most⟩

structure Cluster where
  /-- No column of an orbit with a smaller name is added. -/
  start : Nat
  chosen : List Nat
  /-- The checks that it fails, in descending order. -/
  failed : List Nat
  banned : List Nat

/-- The symmetric difference of two descending lists. -/
def toggle : List Nat → List Nat → List Nat
  | [], others => others
  | failed, [] => failed
  | i :: failed, j :: others =>
    if j < i then i :: toggle failed (j :: others)
    else if i < j then j :: toggle (i :: failed) others
    else toggle failed others

/-- A bit for each check, modulo 64. -/
def sketch (bits : UInt64) : List Nat → UInt64
  | [] => bits
  | i :: rest => sketch (bits ||| (1 : UInt64) <<< i.toUInt64) rest

/-- Add 2 for each check that is surely not in the sketch, and take 1 for every check. -/
def atLeastFailed (bits : UInt64) (gain loss : Nat) : List Nat → Nat
  | [] => gain - loss
  | i :: rest =>
    if bits &&& (1 : UInt64) <<< i.toUInt64 == 0 then atLeastFailed bits (gain + 1) loss rest
    else atLeastFailed bits gain (loss + 1) rest

def Graph.smallest (G : Graph) (best : Nat) : List Nat → Nat
  | [] => best
  | i :: rest => G.smallest (if G.sizes[i]! < G.sizes[best]! then i else best) rest

def isListed (j : Nat) : List Nat → Bool
  | [] => false
  | k :: rest => j == k || isListed j rest

/-- The cluster with each of these columns more, where at most `room` checks then fail. -/
def Graph.tryEach (G : Graph) (parent : Cluster) (bits : UInt64) (count room : Nat)
    (banned : List Nat) : List Nat → List Cluster
  | [] => []
  | j :: rest =>
    if G.names[j]! < parent.start then G.tryEach parent bits count room banned rest
    else if room < atLeastFailed bits count 0 G.checks[j]! || isListed j banned then
      G.tryEach parent bits count room (j :: banned) rest
    else
      let failed := toggle parent.failed G.checks[j]!
      let later := G.tryEach parent bits count room (j :: banned) rest
      if room < failed.length then later
      else ⟨parent.start, j :: parent.chosen, failed, j :: banned⟩ :: later

/-- The clusters with one column more that `left` further columns might complete. -/
def Graph.grow (G : Graph) (left : Nat) (cluster : Cluster) : List Cluster :=
  match cluster.failed with
  | [] => [cluster]
  | i :: rest => G.tryEach cluster (sketch 0 cluster.failed) cluster.failed.length (G.most * left)
      cluster.banned G.members[G.smallest i rest]!

/-- Whether no word is met with up to `left` columns more. -/
def Graph.search (G : Graph) (flips : Nat → Nat) (left : Nat) (cluster : Cluster) : Bool :=
  if cluster.failed.isEmpty then sum flips cluster.chosen == 0
  else match left with
    | 0 => true
    | left + 1 => (G.grow left cluster).all (G.search flips left)

/-- Grow all the clusters until there are enough to deal out to 64 tasks. -/
def Graph.searchAll (G : Graph) (flips : Nat → Nat) : Nat → List Cluster → Bool
  | 0, clusters => clusters.all (G.search flips 0)
  | left + 1, clusters =>
    if clusters.length < 1000 then G.searchAll flips left (clusters.flatMap (G.grow left))
    else allAtOnce (List.range 64) fun part =>
      let own := G.copy
      clusters.zipIdx.all fun (cluster, k) => k % 64 != part || own.search flips (left + 1) cluster

def Graph.of (S : Space) (names : Array Nat) : Graph :=
  let columns := (List.range S.length).map S.syndrome
  let checks := (columns.map support).toArray
  let members := (transpose (height S.length S.syndrome) columns).map support
  { checks, members, sizes := members.map (·.length), names
    most := checks.foldl (max · ·.length) 0 }

def clusters (c : Code) : Rule Bound := enumeration c 4096 fun S t proof => do
  require (!c.generator) "this rule needs checks, not generators"
  let left + 1 := t | return
  limit "columns in a cluster" t 64
  let generators ← automorphisms S proof
  let (names, steps) := orbits S.length (S.flips · != 0) generators
  let G := Graph.of S names
  let columns := List.range S.length
  require (∀ j ∈ columns, (∀ p ∈ generators, names[p[j]!]! = names[j]!) ∧
      (if names[j]! < S.length then names[j]! = j ∨ ∃ p ∈ generators, steps[p[j]!]! < steps[j]!
        else S.flips j = 0)) "the orbits are wrong"
  require (∀ j ∈ columns, G.checks[j]!.length ≤ G.most ∧ ∀ i ∈ G.checks[j]!, j ∈ G.members[i]!)
    "the graph is wrong"
  let starts := columns.filter fun j => names[j]! == j
  require (G.searchAll S.flips left (starts.map fun j => ⟨j, [j], G.checks[j]!, [j]⟩))
    s!"a word weighs at most {t}"

end AnovaVerify.Codes
