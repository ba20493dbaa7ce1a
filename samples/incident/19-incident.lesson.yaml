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
        - {name: order-104, input: {goods: 60, speed: normal}, fail: "Charge,error=Bank.Down"}
        - {name: order-105, input: {goods: 32, speed: normal}, fail: "Charge,error=Bank.Down"}
        - {name: order-106, input: {goods: 75, speed: next-day}, case: Courier}
        - {name: order-107, input: {goods: 12, speed: normal}}
        - {name: order-108, input: {goods: 54, speed: next-day}, case: Courier}
        - {name: order-109, input: {goods: 90, speed: normal}}
        - {name: order-110, input: {goods: 21, speed: next-day}, case: Courier}
    say: You are on call. Of last night's 10 orders, 7 failed, and all of those in Charge.
    ask: Is that one problem, or more?
    choices: [One, Two, Seven]
    answer: Two
    do: [V]
    check:
      dialog: runs
      groups: [x]
      rootCause: x
    then: >
      Triage groups runs by root cause, not by where they ended. Two met a bank
      outage, and are worth a redrive. For the other five a redrive is futile.
