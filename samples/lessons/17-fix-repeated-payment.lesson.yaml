title: "Exercise: a payment that an Express restart repeats"
steps:
  - start:
      machine: repeated-payment.asl.json
      stub: true
      type: express
      input: {orderId: A-1, card: ann, amount: 30}
    prepare: [s]
    say: >
      This bank ignores a request whose `idempotencyKey` it has seen, and Charge sends
      one. The workflow is Express, and the service is about to crash.
    ask: How many times does Ann pay?
    choices: [1, 2]
    answer: 2
    do: [":crash", c, "4"]
    check:
      view: Calls
      restarts: 1
      effects Charge $.amount: [30, 30]
    then: Express began again from the first state, and the second call had another key.

  - say: Have each order paid exactly once. The workflow stays Express.
    fix:
      scenarios:
        - when: Nothing fails
          check: {status: SUCCEEDED, effects Charge $.amount: [30], effects Charge $.card: [ann], effects Send receipt $.orderId: [A-1]}
        - when: The service crashes after Charge
          crash: Charge
          check: {status: SUCCEEDED, effects Charge $.amount: [30]}
        - when: Bob's order meets the same crash
          input: {orderId: B-7, card: bob, amount: 12}
          crash: Charge
          check: {status: SUCCEEDED, effects Charge $.amount: [12], effects Charge $.card: [bob]}
        - when: Ann orders the same again, and must pay for both
          earlier: [{orderId: A-1, card: ann, amount: 30}]
          input: {orderId: A-2, card: ann, amount: 30}
          check: {status: SUCCEEDED, effects Charge $.amount: [30, 30]}
      hints:
        - The key must be the same when the run starts over, and differ between orders.
        - "`States.UUID()` is drawn anew each time. The input has `$.orderId`."
      solution: repeated-payment.solution.asl.json
    then: >
      Express runs at least once, so no definition can keep the call from being
      repeated. A key that names the order makes the repeat harmless.
    inferred: AWS documents that an execution may repeat, but not the events that it leaves, nor that it keeps its id.
advice: >
  In an Express workflow every call must be idempotent. Take each key from the
  input, and try it: `stepback run --type express --crash-at STATE`.
