"""Faults that need files, a command other than `check`, or a grammar of their own. tests/bad has the others."""

import oversized
import pytest

ONE = "segments p t a\nclass V = a\n"
WORDS = ONE + "data d\n  [pa]\n  [ta]\n"
TWO = ONE + "levels /i/ [o]\n"
MAP = TWO + "gen i -> o\n  change p -> t\nstructural\n  A: * p\n  B: * t\n"
LEARN = MAP + "data d\n  /pa/ [ta]\n"
CONFLICT = MAP + "data d\n  /p/ [t]\n  /pa/ [pa]\ntrain m\n  learner rcd\n"
THREE = ONE + 'levels "m" |u| [o]\nlexicon\n  "x" |pa|\n'
SCALE = 'levels "v" [o]\nscale o F = 1 to 9 step 1\ngen v -> o\n  any pair\ncue\n  each pair\ndata d\n  "a" [1]\n'
TYPED = 'tableaux t\n  "i" "x" 1 A=1\n  "i" "y"\n'
FLAT = 'tableaux t\n  "ab" A=1\n  "cd"\n'
PRAAT = '"ooTextFile"\n"OTGrammar 1"\n'
COLUMNS = '"ooTextFile"\n"Distributions"\n2 "a" "b"\n1\n"ta" 1 2\n'
FROM = 'data d from "f"\n'

# The message, the grammar, and what its file `f` holds.
GRAMMARS = [
    ("no form matches its pattern", ONE + "data d from all a # a"),
    ("too few rows for 3 blocks", WORDS + "report lists\n  blocks 3"),
    ("untrained grammar, which has no constraints", WORDS + "train m\nexpect\n  [pa] worse than [ta]"),
    ("what lengths are pooled", ONE + "normalize pooled\nstructural\n  * a weight 1\nexpect\n  [a] worse than [t]"),
    ("this is about two levels", ONE + "structural\n  * a on i -> o"),
    ("only `pooled` takes a range", ONE + "normalize length 1 to 2"),
    ("only `accuracy` takes limits", WORDS + "train m\n  select gain .1"),
    ("both a metric and a model", WORDS + "train neighbours\nreport correlation\n  metrics neighbours\n  models neighbours"),
    ("only `metrics` use a lexicon", WORDS + "report correlation\n  lexicon d"),
    ("have the lengths of those rows", WORDS + "report sample\n  among d\n  length 2"),
    ("no data to take lengths from", ONE + "report sample"),
    ("`V` is a class, where one segment", WORDS + "  replace p with V"),
    ("`induce` has no value", WORDS + "train m\n  induce"),
    ("`induce` takes one value", WORDS + "train m\n  induce 1 2"),
    ("a dash between numbers", WORDS + "report cooccurrence\n  classes V\n  positions 1-2"),
    ("indent this line if it belongs", WORDS + "train m\ninduce 5"),
    ("as a setting, indent it", WORDS + "train m\ndata d"),
    ("declares no segments", "features from ipa\nstructural\n  Agree(place)"),
    ("`Q` is not in the table of IPA", "segments a Q\nfeatures from ipa"),
    ("`OCP-Place` uses `₁` itself", ONE + "structural\n  OCP-Place(V_1)"),
    ("uses `α` itself", ONE + "features\n  f + a - p\ntemplate T(X)\n  * X [αf] [αf]\nstructural\n  T([alpha f])"),
    ("write `V V`", ONE + "structural\n  * VV"),
    ("did you mean `syllabic`", ONE + "features from ipa\nclass C = [-syl]"),
    ("write `Onset: * . V`", ONE + "structural\n  Onset"),
    ("`+` stands alone", ONE + "structural\n  * + a"),
    ("`∅` stands only on one side", ONE + "structural\n  * ∅"),
    ("have probability 0", WORDS + "structural\n  * [] prior 1e9 variance 1\ntrain m\n  normalize pooled"),
    # Word lists and charts
    ("cannot be read either", ONE + FROM, "\n".join("bcdefghijklmnoqrsuvwxyz")),
    ("invisible character, U+200B", ONE + FROM, "pa\np\u200ba"),
    ("could be `", "segments a aa aaa ab\n" + FROM, "a\naaab"),
    ("`f` is empty", ONE + FROM, ",,\n,,"),
    ("this is not plain text", ONE + FROM, "p\0a"),
    ("cannot be read: ", ONE + f'data d from "{"f" * 300}"'),
    ("no column of segments", 'segments from "f"', "f,g\n+,-\n-,+"),
    # Levels
    ("`levels` is given twice", "levels /a/\nlevels /a/ [b]"),
    ("a name of its own", "levels /a/ [a]"),
    ("each cue is declared once", SCALE + "scale o F = 1 to 2 step 1"),
    ("a scale runs upwards", 'levels "v" [o]\nscale o F = 9 to 1 step 1'),
    ("`±` stands only in data", SCALE + "report tableau\n  [5 ± 1]"),
    ("`±` stands only in data", SCALE + 'candidates "a"\n  [5 ± 1]'),
    ("a pattern needs strings", SCALE + ONE + "structural\n  * a"),
    ("on a level above the scale", SCALE + "report identification\n  level o"),
    ("takes no forms", SCALE + "report identification\n  [1]"),
    ("must be on different levels", MAP + "expect\n  /a/ -> /a/"),
    ("fit more than one level", ONE + "levels /i/ /o/\ndata d\n  /a/"),
    ("`normalize` is for phonotactics", MAP + "normalize length"),
    ("morphemes are joined with `-`", THREE + 'data d\n  "x"+"x"'),
    # Gen and constraints
    ("a lexicon needs a level in quotes", TWO + 'lexicon\n  "x" /a/'),
    ("the lexicon already gives", THREE + 'gen m -> u\n  pairs of d\ndata d\n  "x" |ta|'),
    ("`q` is not a declared segment", THREE + '  "y" |q|\ndata d\n  "y" [pa]'),
    ("no candidates are listed", TWO + "candidates /a/"),
    ("a candidate is one form", TWO + "candidates /a/\n  [a] [t]"),
    ("on the level just under", THREE + 'candidates "x"\n  [pa]'),
    ("listed twice", TWO + "candidates /a/\n  [a]\n  [a]"),
    ("`pairs of` finds no form", TWO + "gen i -> o\n  pairs of d\ndata d\n  /a/"),
    ("the data have no forms for `i`", TWO + "gen i -> o\n  any pair"),
    ("can be kept to some morphemes", THREE + "faithfulness\n  any difference in root"),
    ("can be kept to a tier", TWO + "faithfulness\n  Max([]) on V"),
    ("not on neighbouring levels", THREE + 'lexical\n  * "x" [pa]'),
    ("a context is in `u` or `o`", THREE + "faithfulness\n  * a -> ∅ / _ # in m"),
    ("sum over all candidates is infinite", TWO + "gen i -> o\n  insert []\ntheory maxent\nfaithfulness\n  Dep([]) weight 1\nreport tableau\n  /a/"),
    # Values, training and reports
    ('write `"*C#"`', MAP + "ranking *C# >> A"),
    ("evaluate with `noise`", MAP + "theory noisy-hg"),
    ("where `B` (g:8:3) has no weight", MAP + "theory hg\nvalues\n  A = 3\nreport tableau\n  /p/"),
    ("this constraint has no value", MAP + "values\n  A"),
    ("against the fixed ranking A >> B", MAP + "fixed A >> B\nranking B >> A"),
    ("this ranks nothing", MAP + "fixed A, B"),
    ("`A` is ranked twice", MAP + "ranking A >> B >> A"),
    ("does not say what data", MAP + "train m"),
    ("`m` has no constraints", LEARN + "train m\n  constraints none"),
    ("`e` is not a data set", LEARN + "train m\n  data e"),
    ("this is not a stage", LEARN + "train m\n  stage 5"),
    ("has no outputs to learn from", MAP + "data d\n  /pa/\ntrain m"),
    ("grow without bound", MAP + "data d\n  /p/ [t]\n  /p/ [p]\ntrain m\n  theory exponential-hg\n  plasticity 1e9\n  leak 1"),
    ("does not say which input", MAP + "data d\n  [ta]\ntrain m\n  learner rcd"),
    ("too few for 5 folds", LEARN + "train m\n  theory maxent\n  folds 5"),
    ("no outputs to argue from", MAP + "report ranking\n  /pa/"),
    ("`n` is not a model", MAP + "expect under n\n  A >> B"),
    ("a stratum is empty", LEARN + "train m\n  constraints A\nexpect under m\n  A >> others"),
    ("`m` does not use `B`", LEARN + "train m\n  constraints A\nexpect under m\n  A >> B"),
    ("`e` is not a data set", MAP + "report tableau\n  data e"),
    ("no forms to go on", MAP + "report tableau"),
    # Data on several levels
    ("already names the frequencies", TYPED + 'data t\n  "i" "x"'),
    ("a step for the data of a grammar with one level", LEARN + "  take 1"),
    ("rows, a file, or a join", MAP + "data d from all p a"),
    ("`d` has no rows", MAP + "data d"),
    ("`e` is not a data set", MAP + "data d from e"),
    ("is not read from one", LEARN + "  frequency n"),
    ("no column of this file holds forms", MAP + FROM + "  columns a, b", "pa,ta"),
    ("not clear which level", MAP + FROM, "pa,ta,ta"),
    ("more cells than the table has columns", MAP + FROM, "i,o\npa,ta,ta"),
    ("`many` is not a frequency", MAP + FROM, "i,o,frequency\npa,ta,many"),
    ("the point in `1.200` could mark", SCALE + 'data e from "f"', "v,F\na,2\na,1.200"),
    ("this row has no form", MAP + FROM, "i,o,frequency\n,,1"),
    ("no row has `y` as its `kind`", MAP + FROM + "  where kind = y", "i,o,kind\npa,ta,x"),
    ("a Praat file has no such columns", MAP + FROM + "  columns i, o", COLUMNS),
    ("has no column `c`", MAP + FROM + "  frequency c", COLUMNS),
    ("several distributions", MAP + FROM, COLUMNS),
    # Typed tableaux
    ("gives `A` its marks twice", 'tableaux t\n  "i" "x" A=1 A=2'),
    ("no input is `z`", TYPED + 'data d\n  "z"'),
    ("take no rows here", 'tableaux t from "f"\n  "i" "x"'),
    ("have no rows", "tableaux t"),
    ("have no constraints", 'tableaux t\n  "i" "x"'),
    ("a flat list of candidates cannot stand beside", TYPED + 'tableaux u\n  "x" A=1'),
    ("at most two forms", TYPED + 'data d\n  "i" "x" "y"'),
    ("does not list `A`", TYPED + "  constraints B"),
    ("every row has an input and a candidate", TYPED + '  "z"'),
    ("2 numbers here, for 1 constraint", TYPED + '  "i" "z" : 1 2'),
    ("no candidate holds both", FLAT + 'data d\n  "a" "d"'),
    *(
        (message, 'tableaux t from "f"', content)
        for message, content in [
            ("the point in `1.200` could mark", ",,,A\ni,x,1.200,0.5\n,y,300"),
            ("two constraints are called `A`", ",,,A,A\ni,x,1,1,1"),
            ("column 4 has no constraint's name", ",,,,A\ni,x,1,1,1"),
            ("no tableaux under this header", ",,,A"),
            ("the first candidate has no input", ",,,A\n,x,1,1"),
            ("not a decision strategy", PRAAT + "<Harmony>"),
            ("this cannot be the number of constraints", PRAAT + "<LinearOT> 0"),
            ("this cannot be the number of constraints", PRAAT + "<LinearOT> 1.5"),
            ("the file ends before", PRAAT + "<LinearOT> 1"),
            ("goes on past", PRAAT + '<LinearOT> 1 "A" 1 1 0 1 "i" 1 "x" 0 "y" 1'),
        ]
    ),
]  # fmt: skip

# The message, the command line, and what `g` and `f` hold.
COMMANDS = [
    ("only a one-level grammar gives", "score g g", MAP),
    ("a one-level grammar has no tableaux", "eval g pa", ONE),
    ("no ranking fits the data of `m`", "eval g /p/ --under m", CONFLICT),
    ("no shipped grammar has this name", "examples klingon", ""),
    ("has no `train` to set this in", "run g --set induce=1", ONE),
    ("no learner that this reaches has the setting `noise`", "run g --set noise=1", LEARN + "train m\n  learner rcd"),
    ("differ only in letter case", "run g --out out", WORDS + "train m\ntrain M"),
    ("not a folder that can be written to", "run g --out g/out", WORDS + "train m"),
    ("cannot be written", "run g --out out", WORDS + f"train {'m' * 300}"),
    ("cannot hold this kind of grammar", "export g --to praat --out out", ONE),
    ("no ranking fits", "export g --to praat --under m --out out", CONFLICT),
    ("names no inputs", "export g --to praat --out out", MAP),
    ("cannot hold several levels", "export g --to otsoft --out out", FLAT),
    ("has no constraints to export", "export g --to ucla --under m --out out", WORDS + "train m\n  model ngram"),
    ("only small whole numbers", "export g --to praat --out out", 'tableaux t\n  "i" "x" A=0.5'),
    ("`gen` cannot produce", "export g --to praat --out out", MAP + "gen i -> o\n  never a\ndata d\n  /a/"),
    ("import them apart", "import g f", ",,,A\ni,x,1,1", "p a\nt a"),
    ("spread must be above 0", "import g --priors maxent-tool", "A,0,0\nB,0,1"),
    ("no tableaux here have a constraint `B`", "import g f --priors maxent.ot", ",,,A\ni,x,1,1", "A,0,1\nB,0,1"),
    ("no kind of file that can be imported", "import g", "Abracadabra"),
    ("not a constraint with its weight", "import g", "*[+nasal]\theavy"),
    ("not a list of feature values", "import g", "*[nasal]\t1"),
]

WARNINGS = [
    ("`gen` offers no such pair of forms", THREE + 'lexical\n  * "x" |ta|'),
    ("the numbers under `often` are not read", MAP + FROM, "i,o,often\npa,ta,3\npa,pa,NA"),
    ("`count` is not read as the frequency", ONE + FROM, "form,count\npa,70"),
    ("`p` and `d` differ in `coronal`", "segments p d\nfeatures from ipa\nlevels /i/ [o]\ngen i -> o\n  change voice"),
    ("optimal in comprehension", MAP + "faithfulness\n  any difference\ndata d\n  /p/ [t]\ntrain m\n  direction both"),
]


def ids(cases):
    return [case[0] for case in cases]


def lay_out(desk, grammar, content=""):
    desk.write("g", grammar.encode())
    desk.write("f", content.encode())


@pytest.mark.parametrize("case", GRAMMARS, ids=ids(GRAMMARS))
def test_a_faulty_grammar_is_refused(desk, case):
    lay_out(desk, *case[1:])
    assert case[0] in desk.refuses("run", "g")


@pytest.mark.parametrize("case", COMMANDS, ids=ids(COMMANDS))
def test_a_command_that_cannot_be_done_is_refused(desk, case):
    lay_out(desk, *case[2:])
    assert case[0] in desk.refuses(*case[1].split())


@pytest.mark.parametrize("case", WARNINGS, ids=ids(WARNINGS))
def test_a_likely_slip_gets_a_warning(desk, case):
    lay_out(desk, *case[1:])
    result = desk("check", "g")
    assert (result.exit_code, case[0] in result.stderr) == (0, True), result.stderr


@pytest.mark.parametrize("case", oversized.CASES)
def test_input_past_a_limit_is_refused(desk, tmp_path, case):
    grammar, message = oversized.write(case, tmp_path)
    assert message in desk.refuses("run", grammar.name)
