import AnovaVerify.Check
import AnovaVerify.Write
/-!
`checker [--terms] FILE…` prints a line of JSON for each file, in order. With `-` it takes the names
from a line of standard input, as a JSON list, and stops if that input is closed. It exits with 1 if
any is rejected, else with 3 if any has no verdict.
-/
open AnovaVerify

def checkFile (path : String) : IO (Result Statement) := do
  match ← (IO.FS.readBinFile path).toBaseIO with
  | .ok file => return check file
  | .error error => return reject (toString error)

def main (arguments : List String) : IO Unit := do
  let mut paths := arguments.erase "--terms"
  if paths == ["-"] then
    let input ← IO.getStdin
    paths := (Json.parse (← input.getLine).toUTF8 >>= Reader.listOf .text).toOption.getD []
    discard <| IO.asTask (prio := .dedicated) (input.readBinToEnd *> IO.Process.exit 3 : IO Unit)
  if paths.isEmpty then
    IO.eprintln "usage: checker [--terms] FILE…"
    IO.Process.exit 2
  let output ← IO.getStdout
  let mut code : UInt8 := 0
  -- The runtime runs as many tasks at once as there are cores, or as LEAN_NUM_THREADS says.
  for task in ← paths.mapM fun path => IO.asTask (checkFile path) do
    let result ← IO.ofExcept task.get
    output.putStrLn (Write.verdict (arguments.contains "--terms") result)
    output.flush
    match result with
    | .ok _ => pure ()
    | .error (.rejected _) => code := 1
    | .error (.lacks ..) => if code == 0 then code := 3
  IO.Process.exit code
