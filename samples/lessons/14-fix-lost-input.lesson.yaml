title: "Exercise: a Catch that drops the input"
steps:
  - start:
      machine: lost-input.asl.json
      stub: true
      input: {customer: ann, amount: 30}
      fail: Charge,error=Card.Declined
    say: Ann's card will be declined. A Catch leads to Tell customer, which reads `$.customer`.
    ask: Is Ann told?
    choices: ["Yes", "No"]
    answer: "No"
    do: [c, ":print $"]
    check:
      message: {has: Card.Declined, lacks: customer}
      error: States.Runtime
      calls Tell customer: 0
      input Tell customer: {has: Error, lacks: customer}
    then: The handler itself has failed. Its input, on the line below, has only the error.

  - say: Have Tell customer called with the customer in `to` and the error's name in `reason`.
    fix:
      scenarios:
        - when: The charge goes through, and nobody is told
          fail: []
          check: {status: SUCCEEDED, effects Charge $.amount: [30], effects Tell customer: []}
        - when: Ann's card is declined
          check: {error: Order.NotPaid, effects Tell customer $.to: [ann], effects Tell customer $.reason: [Card.Declined]}
        - when: Bob's card has expired
          input: {customer: bob, amount: 12}
          fail: Charge,error=Card.Expired
          check: {error: Order.NotPaid, effects Tell customer $.to: [bob], effects Tell customer $.reason: [Card.Expired]}
      hints:
        - A catcher's output is the error alone, unless you say where to put it.
        - Give the catcher a `ResultPath`. Tell customer looks for the error at `$.problem`.
      solution: lost-input.solution.asl.json
    then: >
      A catcher's ResultPath is `$` by default, so the error replaces the input. Put it
      beside the input, or read what you need from a variable or `$$.Execution.Input`.
advice: >
  Handlers run rarely, so their mistakes are found in an outage. Fail each Task
  once before you deploy: `stepback explore` does that for you.
