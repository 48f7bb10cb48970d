import AnovaVerify.Read.Packed
import AnovaVerify.Rules.Tables.Game
namespace AnovaVerify.Tables

/-- The most queries from `node` to the leaf, where no two members may arrive together. Node `i + 1`
asks `nodes[i]`, and its successors follow at steps of `n`. -/
def runTree (T : Answers) (S : Symbols) (nodes : Array Nat) (n room node : Nat) (state : State) :
    Result Nat :=
  if node = 0 ∨ state = [] then do
    require (state.length ≤ 1) "two members give the same answers"
    return 0
  else match room with
    | 0 => reject "a run is too long"
    | room + 1 => do
      let q := nodes[node - 1]!
      require (q < T.queries) "a node asks no query"
      let depths ← S.given[q]!.zipIdx.mapM fun (symbol, v) =>
        runTree T S nodes n room nodes[(v + 1) * n + node - 1]! (state.after T q symbol)
      return depths.foldr max 0 + 1

def decisionTree (T : Answers) (errors : Nat) : Rule Nat := fun proof => do
  limit "wrong answers" errors 100
  let S ← Symbols.of T
  let nodes ← proof.get "nodes" .packedNats
  let n := nodes.size / (S.arity + 1)
  require (nodes.size = n * (S.arity + 1) ∧
    nodes.size.all fun i _ => if i < n then nodes[i]! < T.queries else nodes[i]! ≤ i % n)
    "the nodes are no tree on the queries"
  runTree T S nodes n ((2 * errors + 1) * ((T.queries + 7) / 8 * 8)) n (start T errors)

end AnovaVerify.Tables
