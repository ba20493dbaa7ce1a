title: "Exercise: a Map that charges twice"
steps:
  - start:
      machine: double-charge.asl.json
      stub: true
      input: {payments: [{id: P-1, card: ann}, {id: P-2, card: bob}, {id: P-3, card: cy}]}
      fail: Charge,error=Bank.Busy,item=2,times=1
    say: Customers say that they were charged twice. In this run the bank is busy once, for Cy.
    ask: Who pays twice?
    choices: [Nobody, Cy, Ann and Bob]
    answer: Ann and Bob
    do: [c, "4"]
    check:
      view: Calls
      status: SUCCEEDED
      effects Charge $.card: [ann, ann, bob, bob, cy]
    then: The run succeeded, and two customers paid twice (`↻`). Next, you fix it.

  - say: Charge each card exactly once, and still ride out a busy bank. `e` edits the definition.
    fix:
      scenarios:
        - when: The bank is busy once, for the last card
          check: {status: SUCCEEDED, effects Charge $.card: [ann, bob, cy]}
        - when: The bank is busy twice, and Di has two payments
          input: {payments: [{id: P-4, card: di}, {id: P-5, card: ed}, {id: P-6, card: di}, {id: P-7, card: flo}]}
          fail: Charge,error=Bank.Busy,item=1,times=2
          check: {status: SUCCEEDED, effects Charge $.card: [di, di, ed, flo]}
        - when: The bank stays busy for Cy, and nobody may pay twice
          fail: Charge,error=Bank.Busy,item=2
          check:
            effects Charge $.card: {has: [ann, bob], lacks: [[ann, ann], [bob, bob]]}
        - when: The bank stays busy for all, so the run must fail
          fail: Charge,error=Bank.Busy
          check: {status: FAILED, cause: {lacks: history events}}
      hints:
        - A Retry runs its whole state again. Which state has this one?
        - Move the `Retry` from the Map to the Task inside it.
      solution: double-charge.solution.asl.json
    then: >
      Only the call that failed should be made again. A Retry on the Task does that,
      and so does a second pass. A Retry on the Map is safe only for idempotent
      calls: this bank would also have honoured an `idempotencyKey` in the request.
advice: >
  Look at each Retry on a Map or a Parallel, and ask whether every call inside is
  idempotent. `stepback explore` finds the calls that one failure would repeat.
