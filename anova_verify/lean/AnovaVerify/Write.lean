import AnovaVerify.Read.Statement
/-! A statement as JSON again, so that what is reported is what the theorem speaks of. -/
namespace AnovaVerify.Write

def text (value : String) : String :=
  let escape (c : Char) : String :=
    if c == '"' || c == '\\' || c < ' ' then
      "\\u" ++ String.ofList (Nat.toDigits 16 (0x10000 + c.toNat)).tail
    else c.toString
  value.foldl (· ++ escape ·) "\"" ++ "\""

def list (item : α → String) (items : List α) : String := s!"[{",".intercalate (items.map item)}]"

def object (fields : List (String × String)) : String :=
  "{" ++ ",".intercalate (fields.map fun (key, value) => s!"{text key}:{value}") ++ "}"

def orNull (item : α → String) (value : Option α) : String := value.elim "null" item

def flags (values : List Bool) : String :=
  text (String.ofList (values.map fun value => if value then '1' else '0'))

def bits (n x : Nat) : String := flags ((List.range n).map x.testBit)

def places (x : Nat) : String := list toString (support x).reverse

def family (F : Family) : String := object [
  ("d", toString F.d), ("degree", orNull toString F.degree),
  ("sparsity", orNull toString F.sparsity), ("monomials", orNull (list places) F.monomials)]

def words (length : Nat) : Words → List (String × String)
  | .nonzero => []
  | .outside rows => [("outside", list places rows)]
  | .observables rows => [("observables", list places rows)]
  | .syndrome values => [("syndrome", flags values)]
  | .coset vector => [("coset", bits length vector)]

def question (kind : String) (fields : List (String × String)) : String :=
  object (("kind", text kind) :: fields)

def minQueries (F : Family) (adaptive : Bool) (allowed : Option (List Nat)) (errors : Nat) :=
  question "min-queries" [("family", family F), ("adaptive", toString adaptive),
    ("allowed", orNull (list (bits F.d)) allowed), ("errors", toString errors)]

def table (T : Answers) : String := list (list toString ·.toList) T.rows.toList

def tableQueries (T : Answers) (adaptive : Bool) (errors : Nat) (repeats : Bool) :=
  question "table-queries" [("table", table T), ("adaptive", toString adaptive),
    ("errors", toString errors), ("repeats", toString repeats)]

def optimum : Optimum → String
  | .nullWeight c => question "null-weight" <|
    [("length", toString c.length), ("rows", list places c.rows),
     ("generator", toString c.generator)] ++ words c.length c.words
  | .cssDistance length hx hz => question "css-distance"
    [("length", toString length), ("hx", list places hx), ("hz", list places hz)]
  | .ballWeight d ball => question "ball-weight" [("d", toString d), ("ball", toString ball)]
  | .oddCover d sets => question "odd-cover" [("d", toString d), ("sets", list places sets)]
  | .worstOddCover d most => question "worst-odd-cover" [("d", toString d), ("sets", toString most)]
  | .oneShot F allowed errors => minQueries F false allowed errors
  | .adaptive F allowed => minQueries F true allowed 0
  | .tablePlan T errors repeats => tableQueries T false errors repeats
  | .tableAdaptive T errors => tableQueries T true errors true

def decision : Decision → String
  | .identifies F points errors => question "identifies"
    [("family", family F), ("points", list (bits F.d) points), ("errors", toString errors)]
  | .noCode n k distance dual => question "no-code" [("length", toString n),
    ("dimension", toString k), ("distance", toString distance),
      ("dual_distance", orNull toString dual)]
  | .tableIdentifies T asked errors => question "table-identifies"
    [("table", table T), ("queries", list toString asked), ("errors", toString errors)]
  | .noFunction c =>
    let range := orNull fun (least, most) => list toString [least, (most : Nat)]
    let parity (p : Parity) := object [("total", toString p.total.toNat),
      ("points", list (bits c.d) p.points), ("monomials", list places p.monomials)]
    question "no-function" [("d", toString c.d), ("degree", range c.degree),
      ("sparsity", range c.sparsity), ("weight", range c.weight),
      ("zeros", list (bits c.d) c.zeros), ("ones", list (bits c.d) c.ones),
      ("all_of", list parity c.allOf), ("any_of", list parity c.anyOf)]

def statement : Statement → List (String × String)
  | .between q lower upper =>
    [("question", optimum q), ("status", text (Reader.status lower upper)),
      ("lower", orNull toString lower), ("upper", orNull toString upper)]
  | .proved q => [("question", decision q), ("status", text "proved")]
  | .refuted q => [("question", decision q), ("status", text "refuted")]

deriving instance Repr for Family, Parity, Constraints, Words, Code, Answers
deriving instance Repr for Optimum, Decision, Statement

/-- With `terms`, a statement is also given in Lean's own syntax. -/
def verdict (terms : Bool) : Result Statement → String
  | .ok found => object <| ("verdict", text "verified") :: statement found ++
      if terms then [("term", text (reprStr found))] else []
  | .error (.rejected reason) => object [("verdict", text "rejected"), ("reason", text reason)]
  | .error (.lacks what name) =>
    object [("verdict", text "unsupported"), ("lacks", text what), ("name", text name)]

end AnovaVerify.Write
