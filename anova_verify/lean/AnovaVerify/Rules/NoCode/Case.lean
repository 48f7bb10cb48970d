import AnovaVerify.Rules.NoCode.Maps
import Std.Data.HashSet.Basic
/-! A case of `classification`: the columns so far, and the vectors that may still join them. -/
namespace AnovaVerify.NoCode

structure Case where
  /-- The newest comes first. -/
  columns : List Nat
  live : List Nat
  /-- For each vector, the fewest columns that sum to it, or `distance` if that is less. -/
  fewest : Array Nat
  maps : List Map := []

/-- Whether fewer than `count` columns sum to `x`. -/
@[inline] def near (fewest : Array Nat) (count x : Nat) : Bool := fewest[x]?.any (· < count)

def withColumn (distance : Nat) (v : Nat) (fewest : Array Nat) : Array Nat :=
  fewest.mapIdx fun x count => min count (fewest[x ^^^ v]?.getD distance + 1)

/-- Once the columns have all the inner vectors of a matrix, only outer ones are live. -/
def Shape.capped (S : Shape) (columns live : List Nat) : List Nat :=
  if S.n - S.j ≤ (rising columns).countP (!S.outer ·) then live.filter S.outer else live

def Shape.units (S : Shape) : List Nat := ((List.range S.r).map (2 ^ ·)).reverse

def Shape.first (S : Shape) : Case :=
  let fewest := S.units.foldr (withColumn S.distance) ((Array.replicate (2 ^ S.r) S.distance).set! 0 0)
  let live := (List.range (2 ^ S.r)).filter fun v => !near fewest (S.distance - 1) v && S.odd v
  { columns := S.units, live := S.capped S.units live, fewest }

def Case.fit (S : Shape) (case : Case) (u v : Nat) : Bool := !near case.fewest (S.distance - 2) (u ^^^ v)

def Case.add (S : Shape) (case : Case) (v : Nat) : Case where
  columns := v :: case.columns
  live := S.capped (v :: case.columns) (case.live.filter (case.fit S · v))
  fewest := withColumn S.distance v case.fewest

/-- Drops vectors, all at once, until none is dropped. -/
@[specialize] def settle (keep : List Nat → List Nat) : (rounds : Nat) → (live : List Nat) → List Nat
  | 0, live => live
  | rounds + 1, live =>
    let kept := keep live
    if kept.length = live.length then live else settle keep rounds kept

/-- Adds to `found` the orbits of the vectors that are `waiting`. -/
def orbits (maps : List Map) : (steps : Nat) → (waiting : List Nat) → Std.HashSet Nat → Std.HashSet Nat
  | steps + 1, u :: waiting, found =>
    if found.contains u then orbits maps steps waiting found else
    let next := maps.filterMap fun map => (some (linearMap map.there u)).filter (linearMap map.back · = u)
    orbits maps steps (next ++ waiting) (found.insert u)
  | _, _, found => found

/-- Drops the orbits of these vectors. -/
def Case.strike (case : Case) (struck : List Nat) : Case :=
  let dropped := orbits case.maps (struck.length + case.maps.length * case.fewest.size) struck {}
  { case with live := case.live.filter (!dropped.contains ·) }

/-- The live vectors that some map takes to one that is not live. -/
def Case.leaving (case : Case) : List Nat :=
  let live := Std.HashSet.ofList case.live
  case.live.filter fun u => case.maps.any fun map => !live.contains (linearMap map.back u)

def Case.thin (S : Shape) (case : Case) : Case :=
  let others := S.n - case.columns.length - 1
  let keep (live : List Nat) := live.filter fun u => others ≤ live.countP (case.fit S u)
  { case with live := settle keep case.live.length case.live }

def Case.tooFew (S : Shape) (case : Case) : Bool :=
  let all := case.columns ++ case.live
  all.countP (!S.outer ·) < S.n - S.j || all.countP S.outer < S.j

end AnovaVerify.NoCode
