title: How data flows through a state, in JSONPath and JSONata
steps:
  - start: {sample: data-flow}
    say: >
      In JSONPath a Task's input passes five fields in turn: InputPath, Parameters,
      then after the call ResultSelector, ResultPath and OutputPath. Quote's input
      is on the right. Look at its definition.
    do: ["8"]
    check:
      tab: Definition
      input Quote: {order: {id: A-7, grams: 1200}, trace: t-1}
    then: >
      InputPath narrows the input to `$.order`. Parameters builds the request from
      what is left, so its `$.grams` means `$.order.grams`.

  - say: Quote's InputPath leaves out `trace`. Its ResultPath is `$.postage`.
    ask: Will Quote's output still have `trace`?
    choices: ["Yes", "No"]
    answer: "Yes"
    do: [s, ":state Quote", "5"]
    check:
      selected: Quote
      tab: Data
      output Quote: {order: {id: A-7, grams: 1200}, trace: t-1, postage: {cents: 570}}
    then: >
      ResultPath puts the result into the state's original input, not into what
      InputPath left of it. InputPath only narrows what the call sees.

  - say: The Why tab shows the payload after each stage. `z` gives it the whole width.
    do: [w, tab, z]
    check:
      tab: Why
      zoomed: true
      stage InputPath: {id: A-7, grams: 1200}
      stage Parameters: {FunctionName: quote, Payload: 1200}
      stage ResultSelector: {cents: 570}
    then: >
      Scroll with `j` and `k`. Lambda wraps its answer in `Payload` and
      `StatusCode`, and ResultSelector keeps only the cents.

  - prepare: [z, tab, "5", ":state Book"]
    say: Book has no ResultPath, and its OutputPath is `$.Payload`.
    ask: What will the execution's output hold?
    choices: [The order and the label, Only the label]
    answer: Only the label
    do: [c]
    check:
      output: {label: L-31}
    then: >
      ResultPath defaults to `$`, so the result replaces the whole input. A later
      state that needed the order would find nothing there.

  - start: {sample: jsonata}
    say: >
      JSONata has two fields in place of five, Arguments and Output, and variables
      carry the rest. Remember assigns `$customer`, and outputs only the basket.
    ask: Can the next state still read the customer?
    choices: ["Yes", "No"]
    answer: "Yes"
    do: [s, "7"]
    check:
      tab: Variables
      selected: Get tier
      print $customer: c-7
      print $type($states.input): array
    then: >
      Its input is the bare basket, but a variable lasts beyond the state that set
      it. This tab shows each variable at the cursor, and who set it.

  - say: >
      Get tier assigns `$tier` from `$states.result`, and passes its input on. The
      Choice's rule for gold sets `$discount` to 0.1. Step into the Map.
    ask: What is `$discount` inside an iteration?
    choices: [0, 0.1, Undefined]
    answer: 0.1
    fact: print $discount
    do: [s, s, s]
    check:
      selected: Price[0]
      print $tier: gold
    then: >
      An iteration reads the variables of the scope around it, with no need to
      thread them through each item.

  - say: The Map adds up its results in `$total`. Run to the end.
    do: [c, "5"]
    check:
      tab: Data
      output: {customer: c-7, tier: gold, lines: [35.55, 21.6], total: 57.15}
    then: The invoice has the customer, the tier and the total, all from variables.

  - start:
      machine:
        QueryLanguage: JSONata
        StartAt: Set price
        States:
          Set price: {Type: Pass, Assign: {price: 10}, Next: Double}
          Double:
            Type: Pass
            Assign: {price: "{% $price * 2 %}"}
            Output: "{% $price %}"
            End: true
    prepare: [s, "8"]
    say: One trap. `$price` is 10. This state doubles it in Assign, and outputs `$price`.
    ask: What is the output?
    choices: [10, 20]
    answer: 10
    fact: output
    do: [c, "7"]
    check:
      tab: Variables
      print $price: 20
    then: >
      Every expression in a state sees the variables as they were on entry. The new
      value, 20, is for the states that follow.
advice: >
  In JSONPath, give each Task a ResultPath unless you mean to drop its input. In
  JSONata, keep what later states need in variables, and payloads small. When a
  path fails, `w` shows the data that it was applied to.
