title: "Exercise: a redrive that is futile by design"
steps:
  - start:
      machine: futile-redrive.asl.json
      stub: true
      input: {orderId: A-1}
      fail: Charge,error=Bank.Down
    prepare: [c]
    say: The bank was down, and this order failed. Now the bank is back.
    ask: Will a redrive ship the order?
    choices: ["Yes", "No"]
    answer: "No"
    do: [R]
    check:
      dialog: Redrive would
      plan: {has: [fail again Declined, futile]}
    then: The run stopped in a Fail state, and all that a redrive can do there is fail again.

  - say: Let a redrive finish an order after an outage. A declined card must still end in `Order.Declined`.
    fix:
      scenarios:
        - when: Nothing fails
          fail: []
          check: {status: SUCCEEDED, effects Reserve $.orderId: [A-1], effects Charge $.orderId: [A-1], effects Ship $.orderId: [A-1]}
        - when: The bank is down, and then you redrive
          redrive: true
          check: {status: SUCCEEDED, effects Reserve $.orderId: [A-1], effects Charge $.orderId: [A-1], effects Ship $.orderId: [A-1]}
        - when: Lambda is throttled, and then you redrive
          input: {orderId: B-2}
          fail: Charge,error=Lambda.TooManyRequestsException
          redrive: true
          check: {status: SUCCEEDED, effects Reserve $.orderId: [B-2], effects Charge $.orderId: [B-2], effects Ship $.orderId: [B-2]}
        - when: Charge throws Card.Declined
          fail: Charge,error=Card.Declined
          check: {error: Order.Declined, effects Ship: []}
      hints:
        - A redrive resumes the state that failed. A state whose error was caught has not failed.
        - Catch only `Card.Declined`, and let any other error fail the run in Charge.
      solution: futile-redrive.solution.asl.json
    then: >
      An error that time can mend now stops the run at the Task, where a redrive can
      try again. Only the one that it can't mend leads to the Fail state.
advice: >
  A Catch of `States.ALL` that leads to a Fail state gives up redrive for that Task.
  Catch the errors that are final, by name. To be told of the rest, use an alarm on
  failed executions.
