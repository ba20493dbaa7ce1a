title: What a redrive keeps, and what it resets
steps:
  - start: {sample: orders, fail: "Reserve stock,error=Stock.Locked,item=1"}
    say: >
      The second of this order's three lines is locked in the warehouse. Reserve
      stock will retry twice and give up. Run it.
    do: [c]
    check:
      status: FAILED
      calls Reserve stock[1]: 3
      outcome Reserve stock[0]: succeeded
      outcome Reserve stock[2]: succeeded
    then: "Items 0 and 2 are reserved. Item 1 has used up its retries and failed the run."

  - ask: Which items will a redrive run?
    choices: [All three, Item 1, Items 1 and 2]
    answer: Item 1
    do: [R]
    check:
      dialog: Redrive would
      plan: {has: [keep Load cart, "keep #0, #2", "resume #1 at Reserve stock"]}
    then: A redrive keeps finished states and iterations, with their results.

  - prepare: [enter, ":fail Reserve stock,error=Stock.Locked,item=1"]
    say: >
      The plan took the outage to be over. Suppose it was not: the run is redriven,
      and the lesson has injected the lock again. Item 1 had used up its retries.
    ask: How many more calls will item 1 get?
    choices: [0, 1, 3]
    answer: 3
    do: [c, "4"]
    check:
      view: Calls
      status: FAILED
      redrives: 1
      calls Reserve stock[1]: 6
      calls Reserve stock[0]: 1
    then: A redrive resets the retry counts, so the Task has a call and two retries again.

  - prepare: ["1"]
    say: Now the lock is gone for good. Redrive once more, and find that redrive in the history.
    do: [R, enter, c, "3", ":event 54"]
    check:
      view: Events
      cursor: ExecutionRedriven
      status: SUCCEEDED
      redrives: {above: 1}
      calls Load cart: 1
      count ExecutionStarted: 1
      count ExecutionFailed: {above: 1}
      visits Reserve stock[1]: 1
    then: >
      It has succeeded, as one execution with one history: `ExecutionFailed` stays,
      and `ExecutionRedriven` follows it. The resumed Task is then scheduled again,
      but not entered again.

  - start: {sample: orders, fail: "Charge card,error=Bank.Down"}
    prepare: [c]
    say: This order has failed, and nobody looks at it for 15 days.
    ask: Can it still be redriven?
    choices: ["Yes", "No"]
    answer: "No"
    do: [":wait 15d", R]
    check:
      refusal: Execution redrivable period exceeded
      message: {has: refuse}
    then: An execution can be redriven for 14 days after it ends.

  - start: {sample: map-retry, seed: 1}
    say: >
      Now a Map with a Retry of its own, MaxAttempts 1. Item 0 always passes. Item 1
      goes to a Fail state unless a die shows 5. Run it.
    do: [c, "4"]
    check:
      view: Calls
      status: FAILED
      selected: Unlucky[1]
      calls Charge[0]: 2
    then: >
      Item 1 was unlucky twice, and the Map's Retry has charged item 0 twice. That
      Retry is now used up.

  - prepare: ["1"]
    say: A redrive resumes only the iteration that failed.
    ask: So will item 0 be charged a third time?
    choices: ["Yes", "No"]
    answer: "Yes"
    do: [R, enter, c, "4"]
    check:
      view: Calls
      status: {lacks: RUNNING}
      calls Charge[0]: 3
      events after ExecutionRedriven: {has: [MapIterationFailed, MapStateStarted, LambdaFunctionScheduled]}
    then: >
      Item 1 resumed in its Fail state and failed again. The redrive had reset the
      Map's retry count too, so the Map ran every item anew.
    inferred: AWS documents each of these rules. That they combine so is deduced, with no recording to confirm it.
advice: >
  Read the plan first: `stepback redrive HISTORY --dry-run` lists what is kept and
  warns of calls that would be repeated. Redrive when the outside world is mended.
  On AWS a redrive keeps the old input and definition, so a fix to either needs a
  new execution.
