"""What is printed reads back as itself."""

import alignments
import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st


@settings(max_examples=60)
@given(alignments.grammars(), st.data())
def test_the_name_that_a_constraint_gets_from_its_text_reads_as_the_same_constraint(grammar, data):
    labelled = grammar.text([1] * len(grammar.constraints))
    n = data.draw(st.integers(0, len(grammar.constraints) - 1))
    first = strategies.loaded(labelled.replace(f"C{n}: ", "")).grammar.system.constraints[n]
    assume(first.name.startswith("* "))
    again = strategies.loaded(labelled.replace(f"C{n}: {grammar.constraints[n].text}", first.name))
    assert (again.grammar.system.constraints[n].name, again.grammar.system.constraints[n].body) == (
        first.name,
        first.body,
    )


@settings(max_examples=30)
@given(alignments.grammars(longest=2), st.sampled_from(["ot", "hg", "maxent"]))
def test_a_saved_model_with_several_levels_gives_the_same_tableaux(grammar, theory):
    inputs = [f"/{' '.join(upper) or '∅'}/" for upper in grammar.inputs if grammar.tableau(upper)]
    assume(inputs)
    (output, _), *_ = next(filter(None, map(grammar.tableau, grammar.inputs)))
    more = f"data d\n  {inputs[0]} [{output}]\ntrain model\n  theory {theory}\n  learner gla\n  samples 20\n"
    program = strategies.loaded(grammar.text([2] * len(grammar.constraints), more))
    saved = strategies.loaded(program.run().saved["model"])
    assert saved.evaluate(inputs).tables["tableau"] == program.evaluate(inputs, ["model"]).tables["tableau"]
