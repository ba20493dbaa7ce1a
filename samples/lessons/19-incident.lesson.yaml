title: "An incident: triage, root cause, origin, and a proven fix"
steps:
  - start:
      machine: checkout.asl.json
      mocks: quotes.mocks.json
      case: Post
      stub: true
      runs:
        - {name: order-101, input: {goods: 40, speed: next-day}, case: Courier}
        - {name: order-102, input: {goods: 25, speed: normal}}
        - {name: order-103, input: {goods: 18, speed: next-day}, case: Courier}
        - {name: order-104, input: {goods: 60, speed: normal}, fail: "Charge,error=Bank.Down,cause=No reply"}
        - {name: order-105, input: {goods: 32, speed: normal}, fail: "Charge,error=Bank.Down,cause=No reply"}
        - {name: order-106, input: {goods: 75, speed: next-day}, case: Courier}
        - {name: order-107, input: {goods: 12, speed: normal}}
        - {name: order-108, input: {goods: 54, speed: next-day}, case: Courier}
        - {name: order-109, input: {goods: 90, speed: normal}}
        - {name: order-110, input: {goods: 21, speed: next-day}, case: Courier}
    say: >
      You are on call, and 7 of last night's 10 orders have failed. Two met a bank
      outage, and five ended in the Fail state Held. `E` lists them, as triage does.
    ask: How many are worth a redrive?
    choices: [2, 5, 7]
    answer: 2
    do: [E]
    check:
      dialog: Runs
      groups: {has: [{has: [5 futile, Get quote]}, {has: [2 useful, Bank.Down]}]}
    then: >
      Triage groups runs by root cause, and judges a redrive of each. It also sees
      what their inputs share: the five are all next-day orders, and no success is.

  - say: Open the first of the five, and ask for its root cause.
    do: [enter, O]
    check:
      error: Order.Held
      dialog: From the failure to its root cause
      rootCause: {has: [Get quote, "1200"]}
    then: >
      The run ended in Held, but that followed from a Choice, and the Choice from an
      answer. The root cause is a Task that succeeded: Get quote returned 1200.

  - prepare: [esc, ":state Postage sane?", "5"]
    say: "`O` works on any value too. Select `postage` in the Choice's input, and ask for its origin."
    do: [tab, G, O]
    check:
      dialog: Where this came from
      input Postage sane?: {has: {postage: 1200}}
    then: It is the quote's `price`, copied as it came. So the machine did not make it large.

  - prepare: [esc, esc]
    say: Look at the whole answer, at the event that brought it.
    do: ["3", ":event 5"]
    check:
      view: Events
      cursor: LambdaFunctionSucceeded
      selected: Get quote
      print $states.result: {price: 1200, unit: cents}
    then: >
      The next-day courier quotes in cents, and says so in `unit`. The others quote in
      dollars, which is what the machine takes every price to be.

  - prepare: [E, left, down, down, enter]
    say: First the easy ones. This order met the outage, and the bank is back. Redrive it.
    do: [R, enter, c]
    check:
      execution: order-104
      status: SUCCEEDED
      calls Get quote: 1
      effects Charge $.amount: [65]
    then: >
      Charged once, with no change to anything. The other five need a new definition,
      and so new executions: a redrive keeps the old one.

  - say: Charge postage in dollars, whether `unit` is `dollars` or `cents`. Each attempt reruns last night.
    fix:
      scenarios:
        - when: The 5 held orders go through, on their recorded answers
          rerun: [order-101, order-103, order-106, order-108, order-110]
          check: {status: SUCCEEDED, effects Charge $.amount: [30, 33, 52, 66, 87]}
        - when: The 3 that succeeded are charged as before
          rerun: [order-102, order-107, order-109]
          check: {status: SUCCEEDED, effects Charge $.amount: [17, 30, 95]}
        - when: A letter for 50 cents costs 50 cents
          input: {goods: 10, speed: normal}
          case: Letter
          check: {effects Charge $.amount: [10.5]}
        - when: Postage of 400 dollars is still held
          input: {goods: 10, speed: next-day}
          case: Freight
          check: {error: Order.Held, effects Charge: []}
      hints:
        - Mend the value where it comes in, in Get quote's `Output`.
        - "In JSONata: `$states.result.(unit = 'cents' ? price / 100 : price)`."
      solution: checkout.solution.asl.json
    then: >
      The fix is proven on the very runs that failed, and on those that did not.
      Lifting the limit would have let the five through too, at 1,200 dollars each.
advice: >
  `stepback triage FOLDER` or `triage MACHINE_ARN` groups a real night, and `replay`
  opens the same list. Redrive what is worth it. For the rest, prove your fix with
  `stepback rerun FOLDER --definition FIXED` before you deploy it.
