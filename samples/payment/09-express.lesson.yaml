title: One crash under Standard, Express and synchronous Express
steps:
  - start: {sample: payment, name: order-1042}
    prepare: [s]
    say: A Standard execution has charged a card. Before it ships, the service crashes.
    ask: How many times will the card have been charged in the end?
    choices: [0, 1, 2]
    answer: 1
    fact: calls Charge
    do: [":crash", c, "4"]
    check:
      view: Calls
      status: SUCCEEDED
      notes crash: {has: {has: exactly once}}
      calls Ship: 1
    then: >
      Standard runs exactly once. Each step is in its history, so it carries on
      from where it stood.

  - say: This execution is named `order-1042`. A client that missed the reply starts it again.
    ask: What happens?
    choices: [It runs again, It is refused]
    answer: It is refused
    do: [":restart order-1042"]
    check:
      message: {has: [ExecutionAlreadyExists, 90 days]}
    then: >
      A Standard execution keeps its name for 90 days after it ends. Name it after
      the order, and for that long the order can't be run twice.

  - start: {sample: payment, name: order-1042}
    say: This time `order-1042` is still running when the client sends the same name and input.
    ask: What does the client get?
    choices: [A second execution, A refusal, The same answer]
    answer: The same answer
    do: [":restart order-1042"]
    check:
      message: {has: answers with that execution}
      forks: 1
    then: >
      It gets the first call's answer, and nothing new starts: StartExecution is
      idempotent while the execution runs. With another input it would be refused.

  - start: {sample: payment, type: express, name: order-1042}
    prepare: [s]
    say: The same machine and the same crash, as an asynchronous Express workflow.
    ask: How many times will the card have been charged?
    choices: [0, 1, 2]
    answer: 2
    fact: calls Charge
    do: [":crash", c, "4"]
    check:
      view: Calls
      status: SUCCEEDED
      restarts: 1
      calls Ship: 1
      requests Charge: [{key: A-1042}, {key: A-1042}]
    then: >
      Express runs at least once: it began again from the first state. Both calls
      sent the order's id as a key, so a bank that honours it takes the money once.

  - prepare: ["1"]
    say: Again the client starts `order-1042` a second time.
    ask: What happens under Express?
    choices: [It runs again, It is refused]
    answer: It runs again
    do: [":restart order-1042"]
    check:
      status: RUNNING
      selected: Charge
    then: Here is a new execution, about to charge. An Express name guards nothing.

  - start: {sample: payment, type: express-sync}
    prepare: [s]
    say: The same crash once more, in a synchronous Express execution.
    ask: Will the order be shipped?
    choices: ["Yes", "No"]
    answer: "No"
    do: [":crash"]
    check:
      status: {lacks: [RUNNING, SUCCEEDED]}
      calls Charge: 1
      calls Ship: 0
      refusal: {has: EXPRESS}
    then: >
      It runs at most once. The card is charged, nothing is shipped, and Express
      can't be redriven. It is for the caller to try again.
    inferred: AWS documents the three guarantees, but not the events that a crash leaves.

  - start: {sample: payment, type: express, slow: "Ship,seconds=600"}
    say: No crash this time, but shipping takes ten minutes. The workflow is Express.
    ask: How will it end?
    choices: [SUCCEEDED, FAILED, TIMED_OUT]
    answer: TIMED_OUT
    fact: status
    do: [c]
    check:
      seconds: 300
    then: An Express execution is stopped after five minutes, whatever it is doing.

  - start: {machine: standard-only.asl.json, stub: true, input: [1]}
    say: This machine has a `.sync` job, a callback, an activity and a Distributed Map.
    ask: Which of them can an Express workflow have?
    choices: [All, Only the Map, None]
    answer: None
    check:
      invalidAs express: {has: [{has: Distributed}, {has: .sync}, {has: .waitForTaskToken}, {has: ctivity}]}
    then: >
      AWS refuses to create it as Express, and `stepback validate --type express`
      names all four. Nor can a machine's type be changed once it is created: the
      other type takes a new machine.

  - start: {sample: payment, type: express, fail: "Ship,error=Depot.Closed"}
    prepare: [c, "3"]
    say: An Express execution has failed. You see its events here because it ran here.
    ask: Where would you find them on AWS?
    choices: [GetExecutionHistory, CloudWatch Logs]
    answer: CloudWatch Logs
    check:
      status: FAILED
      refusal: {has: EXPRESS}
    then: >
      Step Functions keeps no history of an Express execution. It exists only in
      CloudWatch Logs, if logging is on, and records may be late or missing.
      `stepback replay` reads them.

  - start: {sample: payment}
    say: Then why use Express? Standard bills each transition, Express by request and time.
    ask: For this short run, how much more does Standard cost?
    choices: [About the same, 5 times, Over 50 times]
    answer: Over 50 times
    do: [c, "9"]
    check:
      tab: Run
      status: SUCCEEDED
      transitions: 4
      cost standard: {above: 0.000099, below: 0.000101}
      cost express: {above: 0.000001, below: 0.0000015}
    then: >
      A million such runs cost $100 as Standard, and under $1.50 as Express. This
      is an estimate from list prices, without what the Tasks cost.
advice: >
  Use Standard, with a name taken from your data, for what must happen once or may
  take long. Use Express for short, frequent work whose every call is safe to
  repeat, with a key from the input and not from `States.UUID()`. Try yours with
  `--type express --crash-at STATE`.
