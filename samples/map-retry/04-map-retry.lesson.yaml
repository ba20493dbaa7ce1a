title: A Retry on a Map runs every item again
steps:
  - start: {machine: retry-on-map.asl.json, stub: true, input: {cards: [ann, bob, cy]}}
    prepare: ["8"]
    say: >
      This Map charges three cards, one at a time, and has a Retry for `Bank.Busy`.
      Make the last card, item 2, fail once with that error.
    do: [":fail Charge,error=Bank.Busy,item=2,times=1"]
    check:
      faults: {has: [state=Charge, Bank.Busy, item=2, times=1]}
    then: The fault is set. Items 0 and 1 will be charged, and then item 2 will fail.

  - prepare: ["5"]
    say: Run up to that failure.
    do: [":break error", c]
    check:
      cursor: LambdaFunctionFailed
      selected: Charge[2]
      outcome Charge[0]: succeeded
      outcome Charge[1]: succeeded
    then: >
      Two cards are charged. Charge has no Retry of its own, so its error fails the
      iteration, and with it the Map. The Map's Retry comes next.

  - ask: By the end, how many times will item 0 have been charged?
    choices: [1, 2, 3]
    answer: 2
    fact: calls Charge[0]
    do: [c, "4"]
    check:
      view: Calls
      status: SUCCEEDED
      repeats: ["Charge[0]: Map retry", "Charge[1]: Map retry"]
    then: >
      A Retry runs its whole state again, and this state is the Map. Ann and Bob
      have paid twice (`↻`), and the execution says SUCCEEDED.

  - say: See how little the history makes of it, at the point where the Map retries.
    do: ["3", ":event 25"]
    check:
      view: Events
      cursor: MapStateStarted
      count MapStateEntered: 1
      count MapStateStarted: 2
      count MapStateFailed: 0
      count MapIterationStarted: 6
    then: >
      Item 2 fails, and there is no `MapStateFailed` event. The only sign of the
      retry is a second `MapStateStarted`, after which item 0 begins again.

  - start:
      machine: retry-on-task.asl.json
      stub: true
      input: {cards: [ann, bob, cy]}
      fail: Charge,error=Bank.Busy,item=2,times=1
    prepare: [s, "8"]
    say: The same cards and the same failure, but the Retry has moved to the Task inside.
    ask: How many times will item 0 be charged now?
    choices: [1, 2, 3]
    answer: 1
    fact: calls Charge[0]
    do: [c, "4"]
    check:
      view: Calls
      status: SUCCEEDED
      calls Charge[2]: 2
      count MapStateStarted: 1
      repeats: []
    then: >
      Only the call that failed was made again. The Map never saw the error, and
      nobody paid twice.
advice: >
  Put Retry on the Task that can fail. A Map's Retry or a second pass? That is a
  question of idempotency: retry the Map only if every call inside is idempotent,
  which is to say safe to repeat.
  `stepback explore` finds the calls that a single failure would repeat.
